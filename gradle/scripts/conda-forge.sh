# shellcheck shell=bash
# Installs programs from conda-forge into a per-user cache. For other scripts to source.

source "$(dirname "${BASH_SOURCE[0]}")/cache.sh"

# conda_forge_has NAME: whether an install into $tool_cache/NAME ran to its end.
conda_forge_has() {
  [[ -e $tool_cache/$1/.complete ]]
}

# conda_forge_install NAME ARGUMENT...: fills $tool_cache/NAME, once.
conda_forge_install() {
  local name=$1 prefix=$tool_cache/$1
  shift
  conda_forge_has "$name" && return
  if ! command -v micromamba >/dev/null; then
    echo "Installing $name from conda-forge needs micromamba on PATH." >&2
    return 1
  fi
  mkdir -p "$tool_cache"
  (
    flock 9 # Another checkout may be installing the same thing.
    conda_forge_has "$name" && exit
    echo "Installing $name from conda-forge into $prefix" >&2
    rm -rf "$prefix"
    micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge \
      "$@" >&2 && touch "$prefix/.complete"
  ) 9>"$prefix.lock"
}
