#!/usr/bin/env bash
# fuzz.sh BUILD NAME [SECONDS] fuzzes one reader, from its seeds, its past findings and what earlier
# runs kept. That needs a build of the `fuzz` preset. For 0 seconds it only replays the seeds and the
# findings, for which the `sanitize` preset is enough.
set -euo pipefail

cd "$(dirname "${BASH_SOURCE[0]}")/.."
work=$1/fuzz
shift
name=${1:-}
seconds=${2:-600}

case $name in
  scenario) fuzzer=scenario longest=4096 ;;
  expression) fuzzer=expression longest=256 ;;
  sstrace) fuzzer=sstrace longest=32768 ;;
  json | sqlite) fuzzer=import longest=32768 ;;
  *)
    echo "fuzz: name one of scenario, expression, sstrace, json and sqlite" >&2
    exit 2
    ;;
esac

[[ ! -w /dev/shm ]] || export TMPDIR=/dev/shm # Most of them write each input to a file.
seeds=$(mktemp -d)
trap 'rm -rf "$seeds"' EXIT
"$work/fuzz-seeds" "$seeds"
inputs=("$seeds/$name")
[[ ! -d tests/data/fuzzed/$name ]] || inputs+=("tests/data/fuzzed/$name")

if ((seconds == 0)); then
  FUZZ_REPLAY=1 find "${inputs[@]}" -type f -exec "$work/fuzz-$fuzzer" -timeout=60 {} +
else
  mkdir -p "$work/corpus/$name"
  # With so much code in reach, the entropic schedule would take three quarters of the time.
  "$work/fuzz-$fuzzer" -entropic=0 -max_total_time="$seconds" -max_len="$longest" -timeout=20 -dict=tests/fuzz/extremes.dict \
    -print_final_stats=1 -artifact_prefix="$work/$name-" "${@:3}" "$work/corpus/$name" "${inputs[@]}"
fi
