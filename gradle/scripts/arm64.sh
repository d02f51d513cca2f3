#!/usr/bin/env bash
# Runs the demo and the integration tests under qemu, with Debian's arm64 JDK and Python, and wheels.
set -euo pipefail
cd "$(dirname "$0")/../.."
source gradle/scripts/toolchains.sh
source gradle/scripts/debian.sh

usage() {
  cat <<'TEXT'
Usage: gradle/scripts/arm64.sh [OPTION...] [-- PROGRAM [ARGUMENT...]]

  --tests PATTERN   run only these test classes, and no demo
  --resume          run only the tests that failed or did not run last time
  --no-build        use the jar and the tests that were built last time
  -PNAME=VALUE      an option for Gradle
  -- PROGRAM        build nothing, and run a program where java and python are the rig's

Example: gradle/scripts/arm64.sh -- java -jar build/arm64/lib/jynx.jar doctor
TEXT
}

# What Debian 12 has. qemu is that of Debian 13, and needs no library.
python=3.11
glibc_minor=36
qemu=$tool_cache/qemu
root=$tool_cache/arm64-root
venv=$tool_cache/arm64-venv
jdk=$root/usr/lib/jvm/java-17-openjdk-arm64
rig=("$PWD/gradle/scripts/qemu-run.sh" "$qemu/usr/bin/qemu-aarch64" "$root")
packages=(openjdk-17-jdk-headless python3-venv libpython3-dev libgomp1)
out=build/arm64

# The optimising compiler costs more to emulate than it saves. Tests start java.home's `java`, so that
# is where the options go.
java_options='-XX:TieredStopAtLevel=1 -XX:-UsePerfData'

unpack_root() {
  debian_unpack "$root" bookworm arm64 "${packages[@]}" &&
    "$host_python" -m compileall -q "$root/usr/lib/python$python" &&
    mv "$jdk/bin/java" "$jdk/bin/plain-java" &&
    printf '#!/bin/sh\nexec %q %s "$@"\n' "$jdk/bin/plain-java" "$java_options" >"$jdk/bin/java" &&
    chmod +x "$jdk/bin/java"
}

# This machine's pip installs the wheels and compiles their bytecode, far sooner than qemu would.
create_venv() {
  local minor tags=(--platform manylinux2014_aarch64)
  for minor in $(seq 17 "$glibc_minor"); do
    tags+=(--platform "manylinux_2_${minor}_aarch64")
  done
  "${rig[@]}" "$root/usr/bin/python$python" -m venv --without-pip "$venv" &&
    "$host_python" -m pip install --quiet --disable-pip-version-check --root-user-action ignore \
      --only-binary :all: "${tags[@]}" --target "$venv/lib/python$python/site-packages" \
      --requirement gradle/requirements.txt
}

set_up() {
  local host_python
  host_python=$(find_python "$python")
  fill_once "$qemu" trixie debian_unpack "$qemu" trixie amd64 qemu-user
  fill_once "$root" "${packages[*]} $java_options" unpack_root
  fill_once "$venv" "$(grep '^[a-z]' gradle/requirements.txt)" create_venv
}

build() {
  local source
  gradle/scripts/gradle.sh --console=plain -Pplatforms=linux-aarch64 "-Pcores=$python" \
    "${properties[@]}" :integration:gatherTests :demo:classes
  rm -rf "$out"/{classes,lib,fixtures} && mkdir -p "$out/fixtures"
  cp -r tests/integration/build/gathered/* "$out"
  for source in tests/fixtures/*.c; do
    zig cc -target aarch64-linux-gnu -shared -O1 -Wall -Werror "-I$root/usr/include/python$python" \
      -idirafter "$root/usr/include" "$source" -o "$out/fixtures/$(basename "$source" .c).so"
  done
}

demo() {
  "${rig[@]}" "$jdk/bin/java" "-Djynx.python=$venv/bin/python" \
    -cp "$out/lib/jynx.jar:examples/demo/build/classes/java/main" dev.jynx.demo.SalesReport |
    diff examples/demo/expected-output.txt - && echo "The demo's output is right."
}

build=build
demo=demo
properties=()
runner=()
program=()
while (($#)); do
  case $1 in
    --tests) runner+=("$1" "${2:?--tests needs a pattern}") && demo=true && shift ;;
    --resume) runner+=("$1") ;;
    --no-build) build=true ;;
    -P*) properties+=("$1") ;;
    --) program=("${@:2}") && break ;;
    -h | --help) usage && exit ;;
    *) usage >&2 && exit 2 ;;
  esac
  shift
done

set_up
if ((${#program[@]})); then
  PATH=$venv/bin:$jdk/bin:$PATH JYNX_PYTHON=$venv/bin/python exec "${rig[@]}" "${program[@]}"
fi

"$build"
status=0
"$demo" || status=1
python3 gradle/scripts/run_on_rig.py --gathered "$out" --python "$venv/bin/python" \
  --fixtures "$out/fixtures" --results "$out/results" --skips tests/rigs/qemu.txt \
  --slowdown 10 "${runner[@]}" -- "${rig[@]}" "$jdk/bin/java" || status=1
exit "$status"
