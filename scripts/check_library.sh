#!/bin/sh
# Installs the library from a build folder, then builds and runs docs/example against that alone.
# Usage: scripts/check_library.sh [BUILD_FOLDER]
set -eu
root=$(cd "$(dirname "$0")/.." && pwd)
build=${1:-$root/build}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

cmake --install "$build" --component library --prefix "$scratch/prefix" >/dev/null
cmake -S "$root/docs/example" -B "$scratch/example" -DCMAKE_PREFIX_PATH="$scratch/prefix" >/dev/null
cmake --build "$scratch/example" >/dev/null
"$scratch/example/example" >"$scratch/printed"
printf 'peak at 440 Hz\n98 frames of 80 bands\n' | diff - "$scratch/printed"
echo "The example runs against the installed library."
