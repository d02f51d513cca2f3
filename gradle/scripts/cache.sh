# shellcheck shell=bash
# The per-user cache that holds the build's tools and rigs. For other scripts to source.

tool_cache=${XDG_CACHE_HOME:-$HOME/.cache}/jynx-build

# fill_once DIRECTORY STAMP COMMAND...: runs the command, which fills the emptied directory, unless
# it has run to its end with that stamp.
fill_once() {
  mkdir -p "$tool_cache"
  (
    flock 9 # Another checkout may be doing the same.
    [[ -e $1/.complete && $(<"$1/.complete") == "$2" ]] && exit
    echo "Setting up $1" >&2
    rm -rf "$1" && mkdir -p "$1" && "${@:3}" >&2 9>&- && echo "$2" >"$1/.complete"
  ) 9>"$1.lock"
}
