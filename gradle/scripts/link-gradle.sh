#!/usr/bin/env bash
# link-gradle.sh VERSION LINK: installs that Gradle from conda-forge, and links to its home.
set -euo pipefail
source "$(dirname "$0")/conda-forge.sh"

conda_forge_install "gradle-$1" --no-deps "gradle=$1"
program=$(realpath "$tool_cache/gradle-$1/bin/gradle")
mkdir -p "$(dirname "$2")"
ln -sfn "${program%/bin/gradle}" "$2"
