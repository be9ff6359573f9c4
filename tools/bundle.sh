#!/usr/bin/env bash
# Packs the built programs with their libraries, Qt's plugins and a font into an archive that runs
# wherever it is unpacked. With --tests it carries the GPU tests and benchmarks too. --from
# names another build than build/release, and --into another folder than build.
set -euo pipefail

cd "$(dirname "${BASH_SOURCE[0]}")/.."
build=$PWD/build/release
into=$PWD/build
with_tests=false
while (($# > 0)); do
  case $1 in
    --tests) with_tests=true ;;
    --from) build=$2 && shift ;;
    --into) into=$2 && shift ;;
    *) echo "bundle: there is no option '$1'" >&2 && exit 2 ;;
  esac
  shift
done
version=$("$build/bin/streamscope" --version)
name=streamscope-${version##* }-linux-$(uname -m)
stage=$into/bundle/$name

# The target machine's own: a C library cannot be swapped, and the driver must match its kernel.
system='^(ld-linux.*|lib(c|m|dl|rt|pthread|util|resolv|stdc\+\+|gcc_s|cuda))\.so'
# NVIDIA's licence lets these be passed on, but only unmodified.
of_nvidia='^lib(cupti|cudart)\.so'

add_qt() {
  local plugins
  plugins=$(qmake6 -query QT_INSTALL_PLUGINS)
  install -D -t "$stage/plugins/platforms" "$plugins"/platforms/libq{offscreen,xcb}.so
  printf '[Paths]\nPrefix = ..\nPlugins = plugins\n' >"$stage/bin/qt.conf"

  local fonts=$stage/share/streamscope/fonts
  install -Dm644 -t "$fonts" resources/fonts.conf \
    /usr/share/fonts/opentype/inter/Inter-{Regular,Italic,SemiBold,Bold}.otf
  install -m644 /usr/share/doc/fonts-inter/copyright "$fonts/LICENSE"
}

add_libraries() {
  local binaries soname path
  mapfile -t binaries < <(find "$stage" -type f \( -perm -u+x -o -name '*.so' \))
  mkdir -p "$stage/lib"
  ldd "${binaries[@]}" | awk '$2 == "=>" { print $1, $3 }' | sort -u |
    while read -r soname path; do
      [[ $soname =~ $system ]] || install -m755 "$path" "$stage/lib/$soname"
    done

  # An RPATH, unlike a RUNPATH, also serves the libraries' own needs, and wins over LD_LIBRARY_PATH.
  for path in "${binaries[@]}"; do
    [[ $path == */cuda-program || $path == */cuda-races ]] || strip --strip-unneeded "$path" # Tests read their lines.
    patchelf --force-rpath --set-rpath "\$ORIGIN/$(realpath --relative-to="${path%/*}" "$stage/lib")" "$path"
  done
  for path in "$stage"/lib/*.so*; do
    if [[ ! ${path##*/} =~ $of_nvidia && -n $(patchelf --print-rpath "$path") ]]; then
      patchelf --remove-rpath "$path"
    fi
  done
}

# Its place depends on how the toolkit was installed.
add_nvidias_licence() {
  local libraries text
  libraries=$(dirname "$(realpath "$(sed -n 's/^CUPTI_LIBRARY:[A-Z]*=//p' "$build/CMakeCache.txt")")")
  for text in "${NVIDIA_EULA:-}" "$libraries"/{..,../../..}/EULA.txt \
    "$libraries"/{..,../../..}/{,dist-info/}nvidia_cuda_cupti*/{,licenses/}License.txt \
    /usr/share/doc/{cuda-cupti-*,libcupti*}/copyright; do
    if grep -qs NVIDIA "$text"; then
      install -Dm644 "$text" "$stage/third-party/nvidia/EULA.txt"
      return
    fi
  done
  echo "bundle: NVIDIA's libraries must go with their licence. Set NVIDIA_EULA to its file." >&2
  exit 3
}

add_licences() {
  local files
  mapfile -t files < <(find "$stage" -name '*.so*' ! -name 'libstreamscope*' -printf '%f\n' | grep -vE "$of_nvidia")
  tools/licences.sh "$stage/third-party" "${files[@]}"
  if [[ -e $stage/bin/streamscope-worker ]]; then
    add_nvidias_licence
  fi
}

rm -rf "$stage"
cmake --install "$build" --prefix "$stage" >/dev/null
mv "$stage"/share/doc/streamscope/* "$stage"
rm -r "$stage/share/doc"
touch "$stage/share/streamscope/bundled" # By which it knows that it can copy itself to another machine.
if [[ -e $stage/bin/streamscope-gui ]]; then
  add_qt
fi
if $with_tests; then
  install -D -t "$stage/tests" "$build"/tests/{gpu-tests,window-tests,cuda-program}
  install -D -t "$stage/bench" "$build"/bench/streamscope-{accuracy,bench,causes,export-timing,fixes}
  # Not executable, or add_libraries would take them for binaries.
  install -m644 tests/programs/frameworks.py "$stage/tests/"
  install -m644 bench/peers/recording.py "$stage/bench/"
  if [[ -e $build/tests/cuda-races ]]; then
    install "$build/tests/cuda-races" "$stage/tests/"
    install -Dm644 -t "$stage/tests/races" tests/races/*.{cu,cuh,py}
    install -Dm644 -t "$stage/bench/races" bench/races/*.py
  fi
  cp -r tests/data "$stage/tests/"
  cp "$stage/bin/qt.conf" "$stage/tests/"
  cp "$stage/bin/qt.conf" "$stage/bench/"
fi
add_libraries
add_licences

[[ -e $stage/bin/streamscope-worker ]] ||
  echo "This build has no CUDA, so the bundle cannot run scenarios." >&2
XZ_OPT='-T0 -3' tar -C "$stage/.." --owner=0 --group=0 -cJf "$into/$name.tar.xz" "$name"
echo "$into/$name.tar.xz"
