# Jynx: find a Python of the version that the packages in $APP_HOME/python were installed for.
jynx_included=$APP_HOME/python/runtime
if [ -z "${JYNX_PYTHON:-}" ] && [ -d "$jynx_included" ]; then
    JYNX_PYTHON=$jynx_included/bin/python3
    # It would look for these where the build had them.
    export SSL_CERT_FILE="${SSL_CERT_FILE:-$jynx_included/ssl/cacert.pem}"
    export PYTHONTZPATH="${PYTHONTZPATH:-$jynx_included/share/zoneinfo}"
elif [ -z "${JYNX_PYTHON:-}" ]; then
    JYNX_PYTHON=python$jynx_abi
    [ -x "$jynx_built_with" ] && JYNX_PYTHON=$jynx_built_with
elif [ -x "$JYNX_PYTHON/bin/python3" ]; then
    JYNX_PYTHON=$JYNX_PYTHON/bin/python3
fi
jynx_found=$("$JYNX_PYTHON" -E -S "$APP_HOME/python/describe.py" "$jynx_abi" "$jynx_platform")
if [ ! -x "$jynx_found" ]; then
    echo "This application needs Python $jynx_abi, which" \
        "$JYNX_PYTHON is not. Install it, or set JYNX_PYTHON to its executable." >&2
    exit 1
fi
# The installation itself, because a virtual environment would ignore PYTHONUSERBASE.
JYNX_PYTHON=$jynx_found
PYTHONUSERBASE=$APP_HOME/python
export JYNX_PYTHON PYTHONUSERBASE
unset PYTHONNOUSERSITE
DEFAULT_JVM_OPTS="$DEFAULT_JVM_OPTS $jynx_option"
