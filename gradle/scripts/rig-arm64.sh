# shellcheck shell=bash
# Sets up qemu, with Debian's arm64 JDK and CPython, in the per-user cache. For rig.sh to source.

source gradle/scripts/debian.sh

# What Debian 12 has. qemu is that of Debian 13, and needs no library.
python=3.11
jdk=17
glibc_minor=36
qemu=$tool_cache/qemu
root=$tool_cache/arm64-root
venv=$tool_cache/arm64-venv
java=$root/usr/lib/jvm/java-$jdk-openjdk-arm64/bin/java
executable=$venv/bin/python
rig=(env "JYNX_PYTHON=$executable" "JAVA_HOME=${java%/bin/java}" "$PWD/gradle/scripts/qemu-run.sh" "$qemu/usr/bin/qemu-aarch64" "$root")
packages=("openjdk-$jdk-jdk-headless" python3-venv libpython3-dev libgomp1)

# The optimising compiler costs more to emulate than it saves. Tests start java.home's `java`, so that
# is where the options go.
java_options='-XX:TieredStopAtLevel=1 -XX:-UsePerfData'

unpack_root() {
  debian_unpack "$root" bookworm arm64 "${packages[@]}" &&
    "$host_python" -m compileall -q "$root/usr/lib/python$python" &&
    mv "$java" "$java-plain" &&
    printf '#!/bin/sh\nexec %q %s "$@"\n' "$java-plain" "$java_options" >"$java" &&
    chmod +x "$java"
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
  platform=linux-aarch64
  rust_target=aarch64-unknown-linux-gnu
  class_path_separator=:
  slowdown=10
}

rig_path() { realpath "$1"; }

# compile_fixture SOURCE STEM
compile_fixture() {
  zig cc -target aarch64-linux-gnu -shared -O1 -Wall -Werror "-I$root/usr/include/python$python" \
    -idirafter "$root/usr/include" "$1" -o "$2.so"
}
