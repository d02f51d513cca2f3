# shellcheck shell=bash
# Checks each platform's libraries against its real Pythons, without running them. For matrix.sh to source.

declare -A conda_platforms=([linux-x86_64]=linux-64 [linux-aarch64]=linux-aarch64
  [windows-x86_64]=win-64 [macos-aarch64]=osx-arm64 [macos-x86_64]=osx-64)

# find_foreign_libpython PLATFORM VERSION: prints the file that exports that Python's symbols.
find_foreign_libpython() {
  local name=symbols-$1-$2 file
  local -x CONDA_OVERRIDE_OSX=15
  conda_forge_install "$name" --no-deps --platform "${conda_platforms[$1]}" "$(python_package "$2")" || return
  # A Python that has no shared library exports them from its executable.
  for file in "$tool_cache/$name"/{lib/libpython$2.{so.1.0,dylib},python${2/./}.dll,bin/python$2}; do
    [[ -e $file ]] && echo "$file" && return
  done
  false
}

check_platform() {
  local folder=java/core/build/cargo/$1 version libpython failed=0
  local check=("$(find_cross_tools)/python" gradle/scripts/check_library.py "$1")
  "${check[@]}" "$folder"/*jynx_loader.* || failed=1
  for version in ${pythons//,/ }; do
    libpython=$(find_foreign_libpython "$1" "$version") || [[ $version == "$may_lack_libpython" ]] || failed=1
    "${check[@]}" "$folder"/*"jynx_core_$version".* ${libpython:+"$libpython"} || failed=1
  done
  return "$failed"
}

libraries() {
  local platform failed=0
  gradle -Pplatforms=all "-Pcores=$pythons" :core:jar || return
  for platform in "${!conda_platforms[@]}"; do
    check "  $platform" check_platform "$platform" || failed=1
  done
  return "$failed"
}
