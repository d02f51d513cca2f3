#!/usr/bin/env bash
# jre-root.sh JDK FOLDER PROGRAM: runs a distribution's start script in a root of its own.
# That has a JRE, glibc, a shell with the few tools that Gradle's script calls, and an empty /tmp.
# The distribution is read-only there, and in another place.
set -euo pipefail

root=$(mktemp -d)
trap 'rm -rf "$root"' EXIT
"$1/bin/jlink" --add-modules java.se,jdk.unsupported,jdk.management --output "$root/jre"
mkdir "$root"/{bin,dev,proc,tmp} && mkdir -p "$root/opt/moved app" && touch "$root/dev/null"
for tool in sh uname xargs echo sed tr; do
  cp "$(type -P "$tool")" "$root/bin"
done
libc=$(ldd "$root/bin/sh" | awk '/libc\.so/ { print $3 }')
{
  ldd "$root"/bin/* "$root"/jre/lib/{libzip.so,server/libjvm.so} | grep -o '\s/[^ ]*' | grep -vF "$root"
  printf '%s\n' "${libc%/*}"/lib{dl.so.2,pthread.so.0,rt.so.1,util.so.1}
} | sort -u | xargs cp --dereference --parents --update -t "$root"

# shellcheck disable=SC2016
unshare --map-root-user --mount sh -ec '
  mount --bind -o ro "$2" "$1/opt/moved app"
  mount --rbind /proc "$1/proc"
  mount --bind /dev/null "$1/dev/null"
  exec env -i PATH=/bin JAVA_HOME=/jre "$(command -v chroot)" "$1" "/opt/moved app/$3"
' sh "$root" "$2" "$3"
