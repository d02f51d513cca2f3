#!/usr/bin/env bash
# Runs Gradle: the one on PATH, else the wrapper, else conda-forge's build of the wrapper's version.
set -euo pipefail
cd "$(dirname "$0")/../.."
source gradle/scripts/conda-forge.sh

if ! command -v "${JAVA_HOME:+$JAVA_HOME/bin/}java" >/dev/null; then
  echo "There is no Java. Install JDK 17 or later, and put it on PATH or in JAVA_HOME." >&2
  exit 1
fi

if command -v gradle >/dev/null; then
  exec gradle "$@"
fi

version=$(sed -n 's/^distributionUrl=.*gradle-\(.*\)-bin\.zip$/\1/p' gradle/wrapper/gradle-wrapper.properties)

# Once conda-forge's is installed, the wrapper has failed before and is not waited for again.
if ! conda_forge_has "gradle-$version"; then
  if ./gradlew --version >/dev/null 2>&1; then
    exec ./gradlew "$@"
  fi
  echo "The Gradle wrapper could not download Gradle $version." >&2
  # Without its dependencies, which would bring a second JDK.
  conda_forge_install "gradle-$version" --no-deps "gradle=$version"
fi
exec "$tool_cache/gradle-$version/bin/gradle" "$@"
