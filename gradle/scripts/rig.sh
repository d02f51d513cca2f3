#!/usr/bin/env bash
# Runs the demo and the tests on another platform's JDK, CPython and wheels, under Wine or qemu.
set -euo pipefail
cd "$(dirname "$0")/../.."
source gradle/scripts/toolchains.sh

usage() {
  cat <<'TEXT'
Usage: gradle/scripts/rig.sh windows|arm64 [OPTION...] [-- PROGRAM [ARGUMENT...]]

  --python VERSION  the Windows Python, which comes from conda-forge (default 3.12)
  --jdk VERSION     the Windows JDK, likewise (default 17)
  --tests PATTERN   run only these test classes, and nothing else
  --only CHECK      run only demo, system_tests, wheel_tests, java_tests, worker_tests or gradle_tests
  --resume          run only the tests that failed or did not run last time
  --silence SECONDS how long a test may take before its JVM is ended
  --no-build        use the jar and the tests that were built last time
  -PNAME=VALUE      an option for Gradle
  -- PROGRAM        build nothing, and run the rig's java or python, or another of its programs

Example: gradle/scripts/rig.sh windows -- java -jar build/windows/lib/jynx.jar doctor
TEXT
}

name=${1:-}
[[ $name == windows || $name == arm64 ]] || { usage >&2 && exit 2; }
shift
python=3.12
jdk=17
build=build
checks=(demo system_tests wheel_tests java_tests)
[[ $name == windows ]] && checks+=(worker_tests gradle_tests)
properties=()
runner=()
program=()
out=build/$name

while (($#)); do
  case $1 in
    --python) python=${2:?--python needs a version} && shift ;;
    --jdk) jdk=${2:?--jdk needs a version} && shift ;;
    --tests) runner+=("$1" "${2:?--tests needs a pattern}") && checks=(java_tests) && shift ;;
    --silence) runner+=("$1" "${2:?--silence needs a number}") && shift ;;
    --only) checks=("${2:?--only needs a check}") && shift ;;
    --resume) runner+=("$1") ;;
    --no-build) build=true ;;
    -P*) properties+=("$1") ;;
    --) program=("${@:2}") && break ;;
    *) usage >&2 && exit 2 ;;
  esac
  shift
done

# The rig's file has compile_fixture, rig_path and set_up. That sets platform, rust_target, java,
# executable, class_path_separator, slowdown and rig, the words to put before a program.
# shellcheck source=gradle/scripts/rig-windows.sh
source "gradle/scripts/rig-$name.sh"

cross_cargo() { cargo_zigbuild "$1" --locked --target "$rust_target" --target-dir "target/$name-rig" "${@:2}"; }

build() {
  local source built=target/$name-rig/$rust_target/debug
  gradle/scripts/gradle.sh --console=plain "-Pplatforms=$platform" "-Pcores=$python" \
    "${properties[@]}" :integration:gatherTests :plugins:gatherTests :demo:classes \
    ":core:wheel$python-$platform" :wheel:gatherLibraries
  rm -rf "$out"/{classes,lib,fixtures,site} && mkdir -p "$out/fixtures/com/example/types"
  cp -r tests/{integration,plugins}/build/gathered/* "$out"
  python3 -m zipfile --extract java/core/build/wheels/"$python-$platform"/*.whl "$out/site"
  for source in tests/fixtures/*.c; do
    compile_fixture "$source" "$out/fixtures/$(basename "$source" .c)"
  done
  cross_cargo build -p jynx-example-plugin -p jynx-plugin-fixtures --lib --examples
  find "$built/examples" -maxdepth 1 -regex '.*\.\(so\|dll\)' -exec cp {} "$out/fixtures" \;
  find "$built" -maxdepth 1 -regex '.*\.\(so\|dll\)' -exec cp {} "$out/fixtures/com/example/types" \;
  jar --update --file "$out"/lib/example-plugin*.jar -C "$out/fixtures" com
  rm -r "$out/fixtures/com"
}

demo() {
  "${rig[@]}" "$java" --enable-native-access=ALL-UNNAMED \
    -cp "$out/lib/jynx.jar${class_path_separator}examples/demo/build/classes/java/main" \
    dev.jynx.demo.SalesReport </dev/null 2>&1 |
    diff --strip-trailing-cr examples/demo/expected-output.txt - && echo "The demo's output is right."
}

system_tests() {
  cross_cargo test -p jynx-os --config "target.$rust_target.runner = ['$PWD/gradle/scripts/rig.sh', '$name', '--']"
}

wheel_tests() {
  local variables=("PYTHONPATH=$(rig_path "$out/site")" "JYNX_TEST_SLOWDOWN=$slowdown"
    "JYNX_TEST_GATHERED=$(rig_path tests/wheel/build/gathered)")
  env "${variables[@]}" "${rig[@]}" "$executable" -m pytest -q -rs -p no:cacheprovider tests/wheel </dev/null 2>&1 | cat
}

java_tests() { run_tests results; }

worker_tests() { run_tests worker-results -Djynx.test.isolated=true; }

# run_tests NAME [JVM_OPTION...]
run_tests() {
  python3 gradle/scripts/run_on_rig.py --gathered "$out" --python "$executable" \
    --fixtures "$out/fixtures" --results "$out/$1-$python-$jdk" --skips "tests/rigs/$name.txt" \
    --slowdown "$slowdown" "${runner[@]}" -- "${rig[@]}" "$java" "${@:2}"
}

set_up
case ${program[0]:-} in
  "") ;;
  java) exec "${rig[@]}" "$java" "${program[@]:1}" ;;
  python) exec "${rig[@]}" "$executable" "${program[@]:1}" ;;
  *) exec "${rig[@]}" "${program[@]}" ;;
esac

"$build"
status=0
for check in "${checks[@]}"; do
  "$check" || status=1
done
exit "$status"
