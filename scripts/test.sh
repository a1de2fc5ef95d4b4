#!/usr/bin/env bash
# Installs what is missing, builds everything, and runs the tests. Arguments go to CMake.
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"

install_missing ffmpeg pocl-opencl-icd # the tests of OpenCL need a driver
set_up -DFFTPIPE_BUILD_TESTS=ON "$@"
build --target all
ctest --test-dir build --parallel "$(nproc)" --output-on-failure --no-tests=error
