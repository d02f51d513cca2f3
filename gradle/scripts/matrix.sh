#!/usr/bin/env bash
# The long checks, in stages. It goes on after a failure, and ends with one line for each check.
set -euo pipefail
cd "$(dirname "$0")/../.."
source gradle/scripts/toolchains.sh
source gradle/scripts/asan.sh
source gradle/scripts/libraries.sh
source gradle/scripts/old-glibc.sh
source gradle/scripts/wheel.sh

# A stage is a line: its name, what it checks, and its command. `gradle` takes the -P options.
stages() {
  "$1" pythons "the integration and plugin tests, on each Python and JDK" each_python test_python
  "$1" workers "the tests in workers, on each Python and JDK; two versions at once; a soak; the service" workers
  "$1" wheel "Python as the host, on each Python and JDK, PostgreSQL and pip" wheel
  "$1" windows "the demo and the tests, under Wine" rig windows
  "$1" arm64 "the demo and the tests, under qemu" rig arm64
  "$1" old-glibc "the demo on glibc 2.17, and the error if that is too old" old_glibc
  "$1" libraries "each platform's libraries, against its Pythons; all there is for macOS" libraries
  "$1" lint "clippy for each platform, and the GitHub workflow" lint
  "$1" cpython "CPython's tests of signals, threads and processes, beside python" cpython
  "$1" conda "conda-forge's PyTorch and SciPy, on each JDK" conda_stack
  "$1" dist "./dev dist, used away from the checkout" gradle dist :integration:longTest --tests '*.DistributionTest'
  "$1" shipping "both plugins with no Python installed: pytest, libraries and distributions" gradle dist :gradle-plugin:longTest :maven-plugin:longTest
  "$1" soak "ten minutes of random work on 8 threads, on 3.11 and 3.14t" soak
  "$1" fuzz "five minutes of arbitrary messages for the decoder" fuzz
  "$1" asan "the integration tests under AddressSanitizer, with no second stack" asan
  "$1" spark "a standalone Spark cluster that loses an executor" gradle :spark:longTest
  "$1" hosts "Jynx in Spring Boot, Flowable and Spark 3" gradle :hosts:longTest
  "$1" versions "the modules' tests on other releases of pyarrow, Spark and Gradle" gradle otherVersionsTest --continue
  "$1" rust-host "a Rust program that starts the JVM" gradle rustHostTest
}

pythons=3.10,3.11,3.12,3.13,3.14,3.14t,3.15
jdks=17,25
# The manual calls these untested. Any other Python that has no shared libpython is a failure.
may_lack_libpython=3.15
properties=()
filters=()
chosen=()
summary=()

usage() {
  cat <<TEXT
Usage: ./dev matrix [STAGE...] [--python LIST] [--jdk LIST] [--tests PATTERN] [-PNAME=VALUE]

Stages (default all):
$(stages describe_stage)

  --python LIST    Pythons, which come from conda-forge (default $pythons)
  --jdk LIST       JDKs: an installed one of that version, else conda-forge's (default $jdks)
  --tests PATTERN  the tests that the stages pythons, workers, windows, arm64 and asan run

Example: ./dev matrix pythons --python 3.13,3.14t --jdk 25 --tests '*Tuple*'
TEXT
}

describe_stage() { printf '  %-16s %s\n' "$1" "$2"; }

name_stage() { echo "$1"; }

gradle() { gradle/scripts/gradle.sh "$@" "${properties[@]}"; }

# check LABEL COMMAND...: runs the command, and records how it went.
check() {
  local outcome=passed
  echo "== $1"
  "${@:2}" || outcome=FAILED
  summary+=("$outcome  $1")
  [[ $outcome == passed ]]
}

run_stage() {
  if ((${#chosen[@]} == 0)) || [[ " ${chosen[*]} " == *" $1 "* ]]; then
    check "$1: $2" "${@:3}" || status=1
  fi
}

# each_python FUNCTION: calls it with each version and its executable.
each_python() {
  local version executable failed=0
  for version in ${pythons//,/ }; do
    if executable=$(find_python "$version"); then
      "$1" "$version" "$executable" || failed=1
    else
      check "  Python $version installs" false || failed=1
    fi
  done
  return "$failed"
}

rig() { gradle/scripts/rig.sh "$1" "${filters[@]}" "${properties[@]}"; }

lint() {
  gradle clippyPlatforms && conda_forge_install actionlint actionlint shellcheck &&
    PATH=$tool_cache/actionlint/bin:$PATH actionlint .github/workflows/*.yml
}

test_python() {
  local jdk failed=0
  if find_libpython "$2" >/dev/null; then
    for jdk in ${jdks//,/ }; do
      check "  Python $1, JDK $jdk" test_pair "$2" "$jdk" || failed=1
    done
    return "$failed"
  elif [[ $1 == "$may_lack_libpython" ]]; then
    check "  Python $1 is UNTESTED: it has no shared libpython, and Jynx says so" is_refused "$@"
  else
    check "  Python $1 has a shared libpython" false
  fi
}

test_pair() {
  local home
  home=$(find_jdk "$2") &&
    gradle "-Ppython=$1" "-PtestJavaHome=$home" :integration:test "${filters[@]:-:plugins:test}"
}

workers() {
  local failed=0 first=${pythons%%,*} last=${pythons##*,} JYNX_TEST_PYTHONS
  each_python test_workers || failed=1
  export JYNX_TEST_PYTHONS
  JYNX_TEST_PYTHONS=$(find_python "$first"):$(find_python "$last") &&
    check "  Python $first and $last at once, and the soak" gradle "-Pcores=$first,$last" \
      :integration:longTest --tests '*.workers.*' || failed=1
  check "  examples/spring-boot" gradle :spring-boot:longTest || failed=1
  return "$failed"
}

test_workers() {
  local jdk home failed=0
  for jdk in ${jdks//,/ }; do
    home=$(find_jdk "$jdk") && check "  Python $1, JDK $jdk" gradle "-Ppython=$2" "-PtestJavaHome=$home" \
      :integration:workerTest "${filters[@]}" || failed=1
  done
  return "$failed"
}

cpython() {
  local python abi
  python=$(find_python_with_tests) &&
    abi=$("$python" -c 'import sys; print("%d.%d" % sys.version_info[:2] + sys.abiflags)') &&
    gradle "-Pcores=$abi" :core:jar &&
    "$python" gradle/scripts/compare_cpython_tests.py "${JAVA_HOME:+$JAVA_HOME/bin/}java" \
      java/core/build/libs/jynx.jar tests/cpython/known-differences.txt build/cpython-tests
}

conda_stack() {
  local jdk home failed=0
  for jdk in ${jdks//,/ }; do
    home=$(find_jdk "$jdk") && check "  JDK $jdk" gradle -Pcores=3.12 "-PtestJavaHome=$home" \
      :integration:longTest --tests '*.CondaStackTest' || failed=1
  done
  return "$failed"
}

soak() {
  local version failed=0
  for version in 3.11 3.14t; do
    check "  Python $version" gradle "-Ppython=$(find_python "$version")" \
      :integration:longTest --tests '*.SoakTest' || failed=1
  done
  return "$failed"
}

fuzz() {
  local python
  python=$(find_python 3.11) && gradle/scripts/fuzz.sh 3.11 "$python" "$(find_libpython "$python")" 300
}

is_refused() {
  local report
  gradle "-Pcores=$1" :core:jar || return
  report=$("${JAVA_HOME:+$JAVA_HOME/bin/}java" "-Djynx.python=$2" \
    -jar java/core/build/libs/jynx.jar doctor) && return 1
  echo "$report"
  [[ $report == *"Python $1 has no shared libpython"*"conda install"* ]]
}

while (($#)); do
  case $1 in
    -h | --help) usage && exit ;;
    --python) pythons=${2:?--python needs a list of versions} && shift ;;
    --jdk) jdks=${2:?--jdk needs a list of versions} && shift ;;
    --tests) filters+=(--tests "${2:?--tests needs a pattern}") && shift ;;
    -P*) properties+=("$1") ;;
    *)
      if ! grep -qxF -- "$1" <<<"$(stages name_stage)"; then
        printf 'There is no stage or option "%s".\n\n%s\n' "$1" "$(usage)" >&2
        exit 2
      fi
      chosen+=("$1")
      ;;
  esac
  shift
done

status=0
stages run_stage
printf '%s\n' "" "${summary[@]}"
exit "$status"
