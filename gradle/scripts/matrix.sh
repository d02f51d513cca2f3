#!/usr/bin/env bash
# Runs the integration tests on each Python and each JDK, and prints one line for each pair.
set -euo pipefail
cd "$(dirname "$0")/../.."
source gradle/scripts/conda-forge.sh

pythons=3.10,3.11,3.12,3.13,3.14,3.14t
jdks=17,25
gradle_arguments=()

usage() {
  cat <<TEXT
Usage: ./dev matrix [--python LIST] [--jdk LIST] [GRADLE ARGUMENT...]

  --python LIST  Pythons, which come from conda-forge (default $pythons)
  --jdk LIST     JDKs: an installed one of that version, else conda-forge's (default $jdks)

Example: ./dev matrix --python 3.13,3.14t --jdk 25 --tests '*Tuple*'
TEXT
}

# Prints the executable of conda-forge's Python of a version such as 3.12 or 3.14t.
find_python() {
  local version=${1%t} name=python-$1 packages
  case $1 in
    *t) packages=("python=$version.*=*_cp${version/./}t") ;;
    3.1[0-2]) packages=("python=$version") ;;
    *) packages=("python=$version.*=*_cp${version/./}") ;;
  esac
  conda_forge_install "$name" "${packages[@]}" || return
  # Newer builds leave the shared library to a package of its own.
  if ! compgen -G "$tool_cache/$name/lib/libpython$1.so*" >/dev/null; then
    name+=-shared
    conda_forge_install "$name" "${packages[@]}" libpython || return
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

while (($#)); do
  case $1 in
    -h | --help) usage && exit ;;
    --python) pythons=${2:?--python needs a list of versions} && shift ;;
    --jdk) jdks=${2:?--jdk needs a list of versions} && shift ;;
    *) gradle_arguments+=("$1") ;;
  esac
  shift
done

summary=()
status=0
for python in ${pythons//,/ }; do
  for jdk in ${jdks//,/ }; do
    echo "== Python $python, JDK $jdk"
    if ! { executable=$(find_python "$python") && home=$(find_jdk "$jdk"); }; then
      outcome="FAILED to install"
    elif gradle/scripts/gradle.sh "-Ppython=$executable" "-PtestJavaHome=$home" \
      :integration:test "${gradle_arguments[@]}"; then
      outcome=passed
    else
      outcome=FAILED
    fi
    [[ $outcome == passed ]] || status=1
    summary+=("$(printf 'Python %-5s  JDK %s  %s' "$python" "$jdk" "$outcome")")
  done
done
printf '%s\n' "" "${summary[@]}"
exit "$status"
