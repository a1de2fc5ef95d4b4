#!/usr/bin/env bash
# Installs what is missing, builds build/fftpipe, and draws a spectrogram of the sample. Arguments go to CMake.
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"

set_up "$@"
build --target fftpipe
build/fftpipe spectrogram data/sample.flac -o build/sample.png
if [[ -t 1 ]]; then
    build/fftpipe spectrogram data/sample.flac
fi
echo "The picture is $PWD/build/sample.png, and the program $PWD/build/fftpipe."
