#!/usr/bin/env bash
# Checks the layers and the formatting, and runs shellcheck, ruff, mypy, eslint, tsc and clang-tidy.
# Any warning fails. With --fix it formats first. It needs a finished build.
set -euo pipefail

cd "$(dirname "${BASH_SOURCE[0]}")/.."

python_tools=build/python-tools
[[ -x $python_tools/bin/pip ]] || python3 -m venv "$python_tools"
"$python_tools/bin/pip" install --quiet ruff==0.17.8 mypy==2.5.0

mapfile -t sources < <(find app bench core cupti tests tools ui -name '*.cpp' -o -name '*.c' -o -name '*.h' -o -name '*.cu' -o -name '*.cuh')
if [[ ${1:-} == --fix ]]; then
  clang-format-16 -i "${sources[@]}"
  "$python_tools/bin/ruff" format --quiet bench python tests tools
fi
tools/layers.py
clang-format-16 --dry-run --Werror "${sources[@]}"
shellcheck dev .ci/run tools/*.sh resources/completion/*.bash
"$python_tools/bin/ruff" format --quiet --check bench python tests tools
"$python_tools/bin/ruff" check --quiet bench python tests tools
"$python_tools/bin/mypy" --strict --ignore-missing-imports --cache-dir build/mypy bench/jobs bench/loops bench/peers bench/races bench/web python/streamscope tools
# A Node.js from elsewhere does not look where the distribution keeps eslint's modules.
NODE_PATH=/usr/share/nodejs eslint --format unix --max-warnings 0 web
tsc --project web

tools/tidy.py build/release
