#!/usr/bin/env bash
# Checks formatting, and runs shellcheck, ruff, mypy and clang-tidy; any warning fails. With --fix it
# formats first. Needs a finished build, from which it learns what each file includes.
set -euo pipefail

cd "$(dirname "${BASH_SOURCE[0]}")/.."
root=$PWD
build=build/release
passed=${XDG_CACHE_HOME:-$HOME/.cache}/streamscope/clang-tidy

# The later one skips the system's headers, and so takes well under half the time.
clang_tidy=$(command -v clang-tidy-22 || command -v clang-tidy-16)

python_tools=build/python-tools
[[ -x $python_tools/bin/pip ]] || python3 -m venv "$python_tools"
"$python_tools/bin/pip" install --quiet ruff==0.17.8 mypy==2.5.0

mapfile -t sources < <(find app bench core cupti tests tools ui -name '*.cpp' -o -name '*.h' -o -name '*.cu' -o -name '*.cuh')
if [[ ${1:-} == --fix ]]; then
  clang-format-16 -i "${sources[@]}"
  "$python_tools/bin/ruff" format --quiet bench tests
fi
clang-format-16 --dry-run --Werror "${sources[@]}"
shellcheck dev .ci/run tools/*.sh resources/completion/*.bash
"$python_tools/bin/ruff" format --quiet --check bench tests
"$python_tools/bin/ruff" check --quiet bench tests
"$python_tools/bin/mypy" --strict --ignore-missing-imports --cache-dir build/mypy bench/peers

# Prints each compiled C++ source of ours, followed on its line by our headers that it includes.
translation_units() {
  ninja -C "$build" -t deps | awk -v root="$root/" '
    /^[^ ]/ { if (unit != "") print unit; unit = ""; first = 1; next }
    {
      sub(/^ +/, "")
      path = substr($0, length(root) + 1)
      ours = index($0, root) == 1 && path !~ /^build\//
      if (first && ours && path ~ /\.cpp$/) unit = path
      else if (ours && unit != "") unit = unit " " path
      first = 0
    }
    END { if (unit != "") print unit }' | sort -u
}

# clang-tidy is slow, so a pass is remembered by the contents of all that could change it.
tidy() {
  [[ -f $1 ]] || return 0
  local key
  key=$(cat "$@" | sha256sum | cut -c1-32)-$settings
  [[ -e $passed/$key ]] && return 0
  echo "clang-tidy $1"
  "$clang_tidy" -p "$build" --quiet "$1" 2> >(grep -v ' generated\.$' >&2) && touch "$passed/$key"
}

settings=$({
  "$clang_tidy" --version
  cat .clang-tidy tests/.clang-tidy cmake/Toolchain.cmake core/formats/messages.fbs
} | sha256sum | cut -c1-16)
mkdir -p "$passed"
export -f tidy
export build clang_tidy passed settings

units=$(translation_units)
[[ -n $units ]] || { echo "lint: found nothing compiled in $build" >&2; exit 1; }
xargs -L 1 -P "$(nproc)" bash -c 'tidy "$@"' tidy <<<"$units"
echo "lint: ${#sources[@]} files formatted, $(wc -l <<<"$units") pass clang-tidy"
