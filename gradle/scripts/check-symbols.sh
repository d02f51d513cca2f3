#!/usr/bin/env bash
# Fails if a core needs a symbol that a Python lacks. Usage: check-symbols.sh CORE LIBPYTHON
set -euo pipefail
export LC_ALL=C

# The C library's symbols have versions, as in malloc@GLIBC_2.2.5, and weak ones may be absent.
needed=$(nm --dynamic --undefined-only "$1" | awk '$1 == "U" && $2 !~ /@/ { print $2 }' | sort -u)
defined=$(nm --dynamic --defined-only "$2" | awk '{ sub(/@.*/, "", $3); print $3 }' | sort -u)
if [[ -z $needed ]]; then
  echo "$1 needs nothing of Python's, so it is no core." >&2
  exit 1
fi
missing=$(comm -23 <(echo "$needed") <(echo "$defined"))
if [[ -n $missing ]]; then
  printf '%s\n' "$1 needs symbols that $2 lacks:" "$missing" >&2
  exit 1
fi
echo "$2 has all $(wc -l <<<"$needed") symbols that $1 needs."
