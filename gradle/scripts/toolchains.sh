# shellcheck shell=bash
# Finds or installs the Pythons, JDKs and compilers of the matrix. For other scripts to source.

source gradle/scripts/conda-forge.sh

# find_libpython EXECUTABLE: prints its shared library, or fails.
find_libpython() {
  compgen -G "${1%/bin/*}/lib/libpython3.*.so.1.0"
}

# Prints conda-forge's name for the Python of a version such as 3.12 or 3.14t.
python_package() {
  local version=${1%t}
  case $1 in
    *t) echo "python=$version.*=*_cp${version/./}t" ;;
    3.1[0-2]) echo "python=$version" ;;
    *) echo "python=$version.*=*_cp${version/./}" ;;
  esac
}

# Prints the executable of that Python. It has a shared libpython if conda-forge has one.
find_python() {
  local version=${1%t} name=python-$1 package
  package=$(python_package "$1")
  conda_forge_install "$name" "$package" || return
  # Newer builds leave the shared library to a package of its own.
  if ! find_libpython "$tool_cache/$name/bin/python" >/dev/null &&
    conda_forge_install "$name-shared" "$package" "libpython=$version"; then
    name+=-shared
  fi
  echo "$tool_cache/$name/bin/python"
}

# Prints the executable of a Python 3.12 that has conda-forge's builds of SciPy and PyTorch.
find_conda_stack() {
  conda_forge_install stack-3.12 python=3.12 scipy pytorch-cpu &&
    echo "$tool_cache/stack-3.12/bin/python"
}

# Prints the executable of a Python that has CPython's own tests, which conda-forge leaves out.
find_python_with_tests() {
  # Some releases install only a part of them.
  "${JYNX_PYTHON:-python3}" -c 'import sys, test.test_multiprocessing_fork; print(sys.executable)' \
    2>/dev/null || unpack_debians_python
}

# Unpacks Debian's Python and its tests into the cache, which needs no root.
unpack_debians_python() {
  local version prefix=$tool_cache/debian-python archive
  version=$(apt-cache depends python3 | sed -n 's/.*Depends: python\(3\.[0-9]*\)$/\1/p') || true
  if [[ -z $version ]]; then
    echo "Set JYNX_PYTHON to a Python that has a shared library and the package 'test'." >&2
    return 1
  fi
  if [[ ! -e $prefix/.complete ]]; then
    rm -rf "$prefix" && mkdir -p "$prefix" &&
      (cd "$prefix" && apt-get download "python$version-minimal" \
        "libpython$version"{,-minimal,-stdlib,-testsuite} >&2) || return
    for archive in "$prefix"/*.deb; do
      dpkg-deb --extract "$archive" "$prefix" && rm "$archive" || return
    done
    touch "$prefix/.complete"
  fi
  echo "$prefix/usr/bin/python$version"
}

# Prints the home of a JDK of a major version.
find_jdk() {
  local home
  for home in "${JAVA_HOME:-}" /usr/lib/jvm/* "$HOME"/.sdkman/candidates/java/* "$HOME"/.jdks/*; do
    if [[ -x $home/bin/javac ]] && grep -qs "^JAVA_VERSION=\"$1[.\"]" "$home/release"; then
      echo "$home"
      return
    fi
  done
  conda_forge_install "jdk-$1" "openjdk=$1" && echo "$tool_cache/jdk-$1/lib/jvm"
}

# install_venv DIRECTORY PIP_ARGUMENT...
install_venv() {
  python3 -m venv "$1" && "$1/bin/pip" install --quiet --disable-pip-version-check "${@:2}"
}

# Prints the folder of the programs that compile for other platforms, and read what they make.
find_cross_tools() {
  local tools=$tool_cache/cross-tools list=gradle/cross-requirements.txt
  fill_once "$tools" "$(grep '^[a-z]' "$list")" install_venv "$tools" --requirement "$list" &&
    echo "$tools/bin"
}

zig() {
  local tools
  tools=$(find_cross_tools) && "$tools/python" -m ziglang "$@"
}

# cargo_zigbuild COMMAND ARGUMENT...: Cargo, with Zig as its linker.
cargo_zigbuild() {
  local tools
  tools=$(find_cross_tools) && CARGO_ZIGBUILD_PYTHON_PATH=$tools/python "$tools/cargo-zigbuild" "$@"
}
