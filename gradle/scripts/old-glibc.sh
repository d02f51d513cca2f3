# shellcheck shell=bash
# Runs Jynx in a root that has only the oldest glibc that it supports. For matrix.sh to source.

old_glibc=2.17
old_programs=$tool_cache/glibc-$old_glibc
old_root=$old_programs/x86_64-conda-linux-gnu/sysroot

# in_old_root COMMAND...: a user namespace needs no root, and its mounts end with it.
in_old_root() {
  # shellcheck disable=SC2016
  unshare --user --map-root-user --mount sh -ec '
    root=$1 programs=$2 && shift 2
    mkdir -p "$root/tmp" && mount -t tmpfs none "$root/tmp"
    for folder in /proc /dev /sys "$PWD" "$programs"; do
      mkdir -p "$root$folder" && mount --rbind "$folder" "$root$folder"
    done
    exec env -i LANG=C.UTF-8 JYNX_PYTHON="$programs" "$(command -v unshare)" --root "$root" --wd "$PWD" "$@"
  ' sh "$old_root" "$old_programs" "$@"
}

old_glibc() {
  local jar=java/core/build/libs/jynx.jar java=$old_programs/lib/jvm/bin/java report
  CONDA_OVERRIDE_GLIBC=$old_glibc conda_forge_install "glibc-$old_glibc" \
    "sysroot_linux-64=$old_glibc" openjdk=17 python=3.11 pandas &&
    gradle -Pplatforms=linux-x86_64 -Pcores=3.11 :core:jar :core:buildLoader :demo:classes || return
  in_old_root "$java" -jar "$jar" -c 'import os; print(os.confstr("CS_GNU_LIBC_VERSION"))' |
    grep -x "glibc $old_glibc" || return
  in_old_root "$java" -cp "$jar:examples/demo/build/classes/java/main" dev.jynx.demo.SalesReport |
    diff examples/demo/expected-output.txt - || return
  # This machine's own linker has asked for a newer glibc.
  report=$(in_old_root "$java" -Djynx.library.path=java/core/build/cargo -jar "$jar" -c pass 2>&1)
  grep "glibc is too old" <<<"$report" || { echo "$report" && false; }
}
