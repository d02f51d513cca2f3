#!/bin/sh
# Starts the application. Java is that of JAVA_HOME, else the one on PATH. It takes JAVA_OPTS.
script=$0
while [ -h "$script" ]; do
    target=$(readlink "$script")
    case $target in /*) script=$target ;; *) script=${script%/*}/$target ;; esac
done
case $script in */*) ;; *) script=./$script ;; esac
APP_HOME=$(CDPATH='' cd -P "${script%/*}/.." && pwd) || exit
DEFAULT_JVM_OPTS=

set -f
if [ -z "$jynx_main" ]; then
    set -- -jar "$APP_HOME/lib/$jynx_jars" "$@"
else
    path=
    IFS=:
    for jar in $jynx_jars; do path=${path:+$path:}$APP_HOME/lib/$jar; done
    unset IFS
    set -- -cp "$path" "$jynx_main" "$@"
fi
exec "${JAVA_HOME:+$JAVA_HOME/bin/}java" $DEFAULT_JVM_OPTS $JAVA_OPTS "$@"
