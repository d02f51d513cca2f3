#!/usr/bin/env bash
# Runs a command that can start arm64 programs, as can its children. Usage: qemu-run.sh QEMU ROOT COMMAND...
set -euo pipefail

# qemu's default processor has pointer authentication and SVE, which are slow to emulate.
export QEMU_LD_PREFIX=$2 QEMU_CPU=neoverse-n1
# The JDK wakes an interrupted thread with signal 62, for which qemu's default map has no room.
export QEMU_RTSIG_MAP='32 36 26,62 62 3'

# The start of an arm64 program or library, and the bits of it that must match.
magic='\x7fELF\x02\x01\x01\x00\x00\x00\x00\x00\x00\x00\x00\x00\x02\x00\xb7\x00'
mask='\xff\xff\xff\xff\xff\xff\xff\x00\xff\xff\xff\xff\xff\xff\xff\xff\xfe\xff\xff\xff'

# A new user namespace has a table of program formats of its own, so the machine's is not changed.
# shellcheck disable=SC2016
exec unshare --user --map-root-user --mount sh -c '
  if ! mount -t binfmt_misc none /proc/sys/fs/binfmt_misc; then
    echo "The arm64 rig needs Linux 6.7 or later, with user namespaces and binfmt_misc." >&2
    exit 1
  fi
  printf %s "$0" >/proc/sys/fs/binfmt_misc/register && exec "$@"
' ":arm64:M::$magic:$mask:$1:PF" "${@:3}"
