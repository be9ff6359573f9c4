#!/usr/bin/env bash
# Installs whichever packages of the named groups are missing. Of "a|b", either will do.
set -euo pipefail

declare -A groups=(
  [build]="g++ lld cmake ninja-build ccache pkgconf
    libfmt-dev libutfcpp-dev libyaml-cpp-dev libzstd-dev libflatbuffers-dev flatbuffers-compiler
    nlohmann-json3-dev libcli11-dev libsimdjson-dev libsqlite3-dev zlib1g-dev libdw-dev libmd4c-dev
    libmd4c-html0-dev esbuild
    qt6-base-dev qt6-svg-dev qt6-qpa-plugins libgl-dev libqcustomplot-dev libgif-dev fonts-inter
    libgtest-dev libgmock-dev librapidcheck-dev libbenchmark-dev python3-pip"
  [test]="openssh-client libwrap0 bsdutils locales man-db desktop-file-utils shared-mime-info
    poppler-utils python3-jsonschema python3-selenium python3-yaml"
  [sanitize]="clang-16 lld-16 libclang-rt-16-dev llvm-16"
  [lint]="git clang-format-16 clang-tidy-22|clang-tidy-16 shellcheck python3-venv
    eslint node-typescript"
  [bundle]="patchelf xz-utils"
  [wheel]="git python3-venv"
  [package]="dpkg-dev file"
)
# Ubuntu has Chromium only as a snap, so the tests of web pages skip there.
if grep -qsx ID=debian /etc/os-release; then
  groups[test]+=" chromium-driver"
fi

wanted=()
for group in "$@"; do
  read -r -d '' -a packages <<<"${groups[$group]}" || true
  wanted+=("${packages[@]}")
done

if ! command -v apt-get >/dev/null; then
  echo "This is not Debian or Ubuntu, so nothing is installed. The build needs: ${wanted[*]}" >&2
  exit 0
fi

is_installed() {
  local name
  for name in ${1//|/ }; do
    [[ $(dpkg-query -W -f='${db:Status-Status}' "$name" 2>/dev/null) != installed* ]] || return 0
  done
  return 1
}

install_missing() {
  local package missing=() as_root=()
  for package in "${wanted[@]}"; do
    is_installed "$package" || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0

  if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
      echo "Packages are missing. As root, run: apt-get satisfy ${missing[*]@Q}" >&2
      exit 3
    fi
    as_root=(sudo)
  fi
  echo "Installing ${missing[*]}" >&2
  # One broken third-party source fails the update, but need not stop the installation.
  "${as_root[@]}" apt-get update -qq >&2 || true
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get satisfy -qq --no-install-recommends "${missing[@]}" >&2
}

# The tests start OpenSSH's server on loopback. Installing its package would open the machine to the
# network, so it is only unpacked, into build/sshd.
unpack_ssh_server() {
  local folder
  folder=$(dirname "${BASH_SOURCE[0]}")/../build/sshd
  [[ ! -x /usr/sbin/sshd ]] || return 0
  if [[ ! -x $folder/usr/sbin/sshd ]]; then
    mkdir -p "$folder"
    (
      cd "$folder"
      fetch=(apt-get -qq -o APT::Sandbox::User="$(id -un)" download openssh-server)
      "${fetch[@]}" 2>/dev/null || { apt-get update -qq && "${fetch[@]}"; }
      dpkg-deb --extract openssh-server_*.deb .
      rm openssh-server_*.deb
    ) >&2
  fi
  if ((EUID == 0)) && ! id sshd &>/dev/null; then # When root starts it, it needs this user.
    useradd --system --home-dir /run/sshd --shell /usr/sbin/nologin sshd
  fi
}

# A toolkit that pip has installed lacks the Sanitizer API. Without it, the build says what is left out.
fetch_sanitizer_api() {
  local nvcc folder
  folder=$(dirname "${BASH_SOURCE[0]}")/../build/sanitizer-api
  nvcc=$(command -v nvcc) || return 0
  if [[ ! -d $folder && ! -d $(dirname "$(realpath "$nvcc")")/../compute-sanitizer/include ]]; then
    python3 -m pip install --quiet --no-deps --target "$folder" nvidia-cuda-sanitizer-api==13.0.85 >&2 || true
  fi
}

install_missing
if [[ " $* " == *" build "* ]]; then
  fetch_sanitizer_api
fi
if [[ " $* " == *" test "* ]]; then
  unpack_ssh_server
fi
