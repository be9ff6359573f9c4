#!/usr/bin/env bash
# Installs whichever packages of the named groups (build, lint, bundle) are missing.
set -euo pipefail

declare -A groups=(
  [build]="g++ cmake ninja-build ccache pkgconf
    libfmt-dev libyaml-cpp-dev libzstd-dev libflatbuffers-dev flatbuffers-compiler
    nlohmann-json3-dev libcli11-dev libsimdjson-dev libsqlite3-dev zlib1g-dev
    qt6-base-dev qt6-svg-dev qt6-qpa-plugins libgl-dev libqcustomplot-dev fonts-inter
    libgtest-dev libgmock-dev librapidcheck-dev libbenchmark-dev"
  [lint]="git clang-format-16 clang-tidy-16 shellcheck python3-venv"
  [bundle]="patchelf xz-utils"
)

wanted=()
for group in "$@"; do
  read -r -d '' -a packages <<<"${groups[$group]}" || true
  wanted+=("${packages[@]}")
done

if ! command -v apt-get >/dev/null; then
  echo "This is not Debian or Ubuntu, so nothing is installed. The build needs: ${wanted[*]}" >&2
  exit 0
fi

missing=()
for package in "${wanted[@]}"; do
  if [[ $(dpkg-query -W -f='${db:Status-Status}' "$package" 2>/dev/null) != installed* ]]; then
    missing+=("$package")
  fi
done
((${#missing[@]} > 0)) || exit 0

as_root=()
if ((EUID != 0)); then
  if ! command -v sudo >/dev/null; then
    echo "Packages are missing. As root, run: apt-get install ${missing[*]}" >&2
    exit 3
  fi
  as_root=(sudo)
fi

echo "Installing ${missing[*]}" >&2
# One broken third-party source fails the update, but need not stop the installation.
"${as_root[@]}" apt-get update -qq >&2 || true
"${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
  apt-get install -qq --no-install-recommends "${missing[@]}" >&2
