# shellcheck shell=bash
# Tests Python as the host, with wheels that are installed away from the checkout. For matrix.sh to source.

wheel_platform=linux-$(uname -m)

# install_wheel VERSION PYTHON: makes the environment $wheel_scratch/VERSION.
install_wheel() {
  "$2" -m venv "$wheel_scratch/$1" && "$wheel_scratch/$1/bin/pip" install --quiet --disable-pip-version-check \
    pytest java/core/build/wheels/"$1-$wheel_platform"/*.whl
}

# wheel_pytest VERSION JDK ARGUMENT...
wheel_pytest() {
  JAVA_HOME=$(find_jdk "$2") JYNX_TEST_GATHERED=$PWD/tests/wheel/build/gathered \
    "$wheel_scratch/$1/bin/python" -m pytest -q -rs -p no:cacheprovider "${@:3}"
}

test_wheel() {
  local jdk failed=0
  install_wheel "$@" || return
  for jdk in ${jdks//,/ }; do
    check "  Python $1, JDK $jdk" wheel_pytest "$1" "$jdk" tests/wheel || failed=1
  done
  return "$failed"
}

# The server listens on loopback only. It refuses to run as root, so root gives it a user namespace.
on_postgresql() {
  local data=$wheel_scratch/postgresql port failed=0
  local as_user=(env "PATH=$tool_cache/postgresql/bin:$PATH")
  port=$(python3 -c 'import socket; print(socket.create_server(("127.0.0.1", 0)).getsockname()[1])')
  ((EUID != 0)) || as_user=(unshare --user --map-user=nobody "${as_user[@]}")
  conda_forge_install postgresql postgresql &&
    "$wheel_scratch/$1/bin/pip" install --quiet --disable-pip-version-check pandas &&
    "${as_user[@]}" initdb --username=test --encoding=UTF8 --auth=trust "$data" >/dev/null &&
    "${as_user[@]}" pg_ctl start --pgdata="$data" --log="$data/log" --options="-h 127.0.0.1 -p $port -k ''" || return
  JYNX_TEST_POSTGRESQL="jdbc:postgresql://127.0.0.1:$port/postgres?user=test" \
    wheel_pytest "$1" "${jdks%%,*}" tests/wheel/test_dbapi.py -k postgresql || failed=1
  "${as_user[@]}" pg_ctl stop --pgdata="$data" || failed=1
  return "$failed"
}

# The integration tests of Java from Python, in a JVM that the wheel has started. Python goes on
# ignoring two signals there, as the JVM's own handlers would.
junit_in_wheel() {
  local gathered=tests/integration/build/gathered
  JAVA_HOME=$(find_jdk "${jdks%%,*}") PYTHONPATH=$PWD/tests/wheel/build/site \
    python3 gradle/scripts/run_on_rig.py --gathered "$gathered" --python "$1" --tests 'upcalls.*' \
    --ignored-signals SIGPIPE SIGXFSZ \
    --fixtures tests/integration/build/fixtures --results build/wheel-results -- "$1" "$PWD/tests/wheel/as_java.py"
}

# pip_builds SOURCE
pip_builds() {
  local venv
  venv=$(mktemp --directory --tmpdir="$wheel_scratch") &&
    install_venv "$venv" "$1" && (cd "$venv" && bin/python -m jynx doctor)
}

wheel() {
  local version targets=() failed=0
  for version in ${pythons//,/ }; do
    targets+=(":core:wheel$version-$wheel_platform")
  done
  gradle "-Pplatforms=$wheel_platform" "-Pcores=$pythons" "${targets[@]}" :wheel:gatherLibraries &&
    gradle :wheel:install :integration:gatherTests :integration:compileFixtures || return
  wheel_scratch=$(mktemp --directory)
  each_python test_wheel || failed=1
  check "  jynx.dbapi on PostgreSQL" on_postgresql "${pythons%%,*}" || failed=1
  check "  the tests of Java from Python" junit_in_wheel "$(<tests/wheel/build/python.txt)" || failed=1
  check "  pip installs the clone" pip_builds "$PWD" || failed=1
  check "  pip installs a git URL" pip_builds "git+file://$PWD" || failed=1
  rm -rf "$wheel_scratch"
  return "$failed"
}
