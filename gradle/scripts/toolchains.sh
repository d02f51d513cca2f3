# shellcheck shell=bash
# Finds or installs the Pythons and JDKs of the matrix. For other scripts to source.

source gradle/scripts/conda-forge.sh

# find_libpython EXECUTABLE: prints its shared library, or fails.
find_libpython() {
  compgen -G "${1%/bin/*}/lib/libpython3.*.so.1.0"
}

# Prints the executable of conda-forge's Python of a version such as 3.12 or 3.14t. It has a shared
# libpython if conda-forge has one.
find_python() {
  local version=${1%t} name=python-$1 packages
  case $1 in
    *t) packages=("python=$version.*=*_cp${version/./}t") ;;
    3.1[0-2]) packages=("python=$version") ;;
    *) packages=("python=$version.*=*_cp${version/./}") ;;
  esac
  conda_forge_install "$name" "${packages[@]}" || return
  # Newer builds leave the shared library to a package of its own.
  if ! find_libpython "$tool_cache/$name/bin/python" >/dev/null &&
    conda_forge_install "$name-shared" "${packages[@]}" "libpython=$version"; then
    name+=-shared
  fi
  echo "$tool_cache/$name/bin/python"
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
