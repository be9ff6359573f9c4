#!/usr/bin/env bash
# Records every variant of every lesson on this machine's GPU.
# Usage: tools/record-lessons.sh [STREAMSCOPE [FOLDER]]
set -euo pipefail

root=$(dirname "${BASH_SOURCE[0]}")/..
streamscope=${1:-$root/build/release/bin/streamscope}
folder=${2:-$root/scenarios/recordings}

"$streamscope" lessons | while read -r first rest; do
  if [[ $first != variants: ]]; then
    lesson=$first
    mkdir -p "$folder/$lesson"
    continue
  fi
  for variant in ${rest//,/}; do
    "$streamscope" run "$lesson" --variant "$variant" --backend gpu --runs 5 \
      -o "$folder/$lesson/$variant.sstrace"
  done
done
