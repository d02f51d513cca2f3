# shellcheck shell=bash
# Runs tests on a core that is built with AddressSanitizer. For matrix.sh to source.

asan_folder=$PWD/build/asan
asan_skips=tests/integration/asan-skips.txt

# Prints the sanitizer's shared runtime: the C compiler's, else conda-forge's.
find_asan_runtime() {
  local runtime
  runtime=$("${CC:-cc}" -print-file-name=libasan.so)
  if [[ ! -e $runtime ]]; then
    conda_forge_install asan libsanitizer || return
    runtime=$tool_cache/asan/lib/libasan.so
  fi
  realpath "$runtime"
}

# make_asan_jdk HOME RUNTIME: makes a JDK whose `java` has the sanitizer. Tests start their child JVMs
# from java.home, which the JVM finds by the real place of these three files.
make_asan_jdk() {
  local jdk=$asan_folder/jdk file
  # The JVM handles its own faults, and neither it nor CPython frees everything at exit.
  local options=handle_segv=0:handle_sigbus=0:handle_sigfpe=0:use_sigaltstack=0:detect_leaks=0
  options+=:allocator_may_return_null=1:detect_stack_use_after_return=0:intercept_tls_get_addr=0
  # JDK 17 logs a library's name after unloading has freed it.
  options+=:check_printf=0
  cp -rs "$(realpath "$1")" "$jdk" || return
  for file in bin/java lib/libjli.so lib/server/libjvm.so; do
    cp --remove-destination "$1/$file" "$jdk/$file" || return
  done
  mv "$jdk/bin/java" "$jdk/bin/plain-java"
  # The runtime passes C++ exceptions on only to a library that is loaded as it starts. It would take
  # a switch of stacks for a fault. With malloc, it also sees the core use a dead Python object.
  cat >"$jdk/bin/java" <<SCRIPT
#!/bin/sh
export LD_PRELOAD="$2 libstdc++.so.6 \$LD_PRELOAD" PYTHONMALLOC=malloc
export ASAN_OPTIONS='$options:log_path="$asan_folder/report"':"\$ASAN_OPTIONS"
exec '$jdk/bin/plain-java' -Djynx.stack.size=off -Xss16m "\$@"
SCRIPT
  chmod +x "$jdk/bin/java"
}

asan() {
  local runtime home failed=0
  runtime=$(find_asan_runtime) && home=$(find_jdk "${jdks%%,*}") || return
  rm -rf "$asan_folder" && mkdir -p "$asan_folder" && make_asan_jdk "$home" "$runtime" || return
  echo "Skipped:" && grep -v '^#' "$asan_skips"
  gradle -Pasan "-PtestJavaHome=$asan_folder/jdk" \
    :integration:test --rerun "${filters[@]}" || failed=1
  # A child's report counts even if its test expected the child to fail.
  if compgen -G "$asan_folder/report.*" >/dev/null; then
    cat "$asan_folder"/report.*
    failed=1
  fi
  return "$failed"
}
