#!/usr/bin/env bash
# Runs the demo and the integration tests under Wine, with a Windows JDK, CPython and wheels.
set -euo pipefail
cd "$(dirname "$0")/../.."
source gradle/scripts/wine.sh

usage() {
  cat <<'TEXT'
Usage: gradle/scripts/windows.sh [OPTION...] [-- PROGRAM [ARGUMENT...]]

  --python VERSION  the Windows Python, which comes from conda-forge (default 3.12)
  --jdk VERSION     the Windows JDK, likewise (default 17)
  --tests PATTERN   run only these test classes, and no demo
  --resume          run only the tests that failed or did not run last time
  --silence SECONDS how long a test may take before its JVM is ended
  --no-build        use the jar and the tests that were built last time
  -PNAME=VALUE      an option for Gradle
  -- PROGRAM        build nothing, and run java, python or another Windows program under Wine

Example: gradle/scripts/windows.sh -- java -jar build/windows/lib/jynx.jar doctor
TEXT
}

python=3.12
jdk=17
build=build
demo=demo
properties=()
runner=()
program=()
out=build/windows

while (($#)); do
  case $1 in
    --python) python=${2:?--python needs a version} && shift ;;
    --jdk) jdk=${2:?--jdk needs a version} && shift ;;
    --tests) runner+=("$1" "${2:?--tests needs a pattern}") && demo=true && shift ;;
    --silence) runner+=("$1" "${2:?--silence needs a number}") && shift ;;
    --resume) runner+=("$1") ;;
    --no-build) build=true ;;
    -P*) properties+=("$1") ;;
    --) program=("${@:2}") && break ;;
    -h | --help) usage && exit ;;
    *) usage >&2 && exit 2 ;;
  esac
  shift
done

build() {
  local source library=python${python/./}
  gradle/scripts/gradle.sh --console=plain -Pplatforms=windows-x86_64 "-Pcores=$python" \
    "${properties[@]}" :integration:gatherTests :demo:classes
  rm -rf "$out"/{classes,lib,fixtures} && mkdir -p "$out/fixtures"
  cp -r tests/integration/build/gathered/* "$out"
  # On Windows, Python.h leaves it to the compiler's options to say that there is no GIL.
  [[ $python == *t ]] && local flags=(-DPy_GIL_DISABLED=1)
  for source in tests/fixtures/*.c; do
    compile_dll "$source" "${flags[@]}" "-I$windows_base/include" "$windows_base/libs/$library.lib" \
      -o "$out/fixtures/$(basename "$source" .c).pyd"
  done
}

demo() {
  "${wine[@]}" "$java" --enable-native-access=ALL-UNNAMED \
    -cp "$out/lib/jynx.jar;examples/demo/build/classes/java/main" dev.jynx.demo.SalesReport </dev/null 2>&1 |
    diff --strip-trailing-cr examples/demo/expected-output.txt - && echo "The demo's output is right."
}

set_up_wine "$python" "$jdk"
java=$windows_jdk/bin/java.exe
executable=$windows_venv/Scripts/python.exe
wine=(env "JYNX_PYTHON=$(windows_path "$executable")" "JAVA_HOME=$(windows_path "$windows_jdk")" "${wine[@]}")

case ${program[0]:-} in
  "") ;;
  java) exec "${wine[@]}" "$java" "${program[@]:1}" ;;
  python) exec "${wine[@]}" "$executable" "${program[@]:1}" ;;
  *) exec "${wine[@]}" "${program[@]}" ;;
esac

"$build"
status=0
"$demo" || status=1
python3 gradle/scripts/run_on_rig.py --gathered "$out" --python "$executable" --drive Z: \
  --fixtures "$out/fixtures" --results "$out/results-$python-$jdk" --skips tests/rigs/wine.txt \
  --slowdown 3 "${runner[@]}" -- "${wine[@]}" "$java" || status=1
exit "$status"
