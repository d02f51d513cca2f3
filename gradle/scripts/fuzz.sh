#!/usr/bin/env bash
# Fuzzes the core's decoder in a real CPython. Usage: fuzz.sh VERSION PYTHON LIBPYTHON SECONDS
set -euo pipefail
cd "$(dirname "$0")/../.."
source gradle/scripts/conda-forge.sh

export PATH=$tool_cache/cargo-fuzz/bin:$PATH
command -v cargo-fuzz >/dev/null || cargo install cargo-fuzz --locked --debug --root "$tool_cache/cargo-fuzz"

config=$PWD/tests/fuzz/target/pyo3-$1.txt
mkdir -p "${config%/*}"
[[ -e $config ]] || printf 'version=%s\nsuppress_build_script_link_lines=true\n' "$1" >"$config"

# A sanitizer would take the switch of stacks for a fault. Rust's debug checks and CPython's stand in.
PYO3_CONFIG_FILE=$config JYNX_PYTHON=$2 JYNX_LIBPYTHON=$3 PYTHONMALLOC=debug \
  cargo fuzz run --fuzz-dir tests/fuzz --sanitizer none --dev decoder -- "-max_total_time=$4" -timeout=30
