# shellcheck shell=bash
# Unpacks Debian's packages, which needs no root. For other scripts to source.

debian_keyring=/usr/share/keyrings/debian-archive-keyring.gpg

# debian_unpack FOLDER RELEASE ARCHITECTURE PACKAGE...: unpacks what an empty machine would install.
debian_unpack() {
  local root=$1 archive link
  if ! command -v apt-get >/dev/null || [[ ! -e $debian_keyring ]]; then
    echo "Unpacking ${*:4} needs apt-get and the package debian-archive-keyring." >&2
    return 1
  fi
  debian_download "$root/.apt" "${@:2}" || return
  for archive in "$root"/.apt/archives/*.deb; do
    dpkg-deb --extract "$archive" "$root" || return
  done
  rm -rf "$root/.apt"
  # An absolute link would lead out of the folder.
  find "$root" -type l -lname '/*' | while read -r link; do
    ln -sfnr "$root$(readlink "$link")" "$link"
  done
}

# debian_download FOLDER RELEASE ARCHITECTURE PACKAGE...: runs apt with a state of its own.
debian_download() {
  local state=$1
  mkdir -p "$state"/{lists,archives}/partial "$state/none" && touch "$state/status"
  echo "deb [signed-by=$debian_keyring] http://deb.debian.org/debian $2 main" >"$state/sources.list"
  local apt=(apt-get -qq
    -o "APT::Architecture=$3" -o "APT::Architectures=$3" -o "APT::Sandbox::User=$(id -un)"
    -o "Dir::Etc::SourceList=$state/sources.list" -o "Dir::Etc::SourceParts=$state/none"
    -o "Dir::State=$state" -o "Dir::State::status=$state/status" -o "Dir::Cache=$state")
  "${apt[@]}" update && "${apt[@]}" install --download-only --no-install-recommends --yes "${@:4}"
}
