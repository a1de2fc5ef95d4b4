#!/usr/bin/env bash
# Builds a wheel in dist/ that carries its libraries, on Debian or Ubuntu. PYTHON names the interpreter, and the
# arguments go to `pip wheel`.
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"

work=$PWD/build/wheel
tree=$work/tree
# auditwheel keeps the libraries beside the module, whose place the command cannot know, and so starts the command
# from a Python script. From this folder of the installation's prefix, both can load them directly.
libraries=libexec/fftpipe

# Ships the copyright file of the Debian package that holds each library, and the licences that those refer to.
add_licences() {
    local folder=$1 library package
    mkdir -p "$folder"
    for library in "${@:2}"; do
        package=$(dpkg-query --search "*/$library" | sed -n '1s/[:,].*//p')
        cp "/usr/share/doc/$package/copyright" "$folder/$package.txt"
        dpkg-query --show --showformat '${Package}: from the source package ${source:Package} ${source:Version}\n' \
            "$package" >>"$folder/sources.txt"
    done
    grep -ohE '/usr/share/common-licenses/[A-Za-z0-9.-]*[A-Za-z0-9]' "$folder"/*.txt | sort -u | xargs cp -t "$folder"
}

install_requirements
install_missing python3-dev python3-venv
rm -rf "$work"/{plain,repaired,unpacked} "$tree"
"${PYTHON:-python3}" -m venv --clear "$work/tools"
PATH=$work/tools/bin:$PATH
pip install --quiet 'auditwheel>=6.4' patchelf wheel

pip wheel . --no-deps --wheel-dir "$work/plain" --config-settings build-dir="$work/{cache_tag}" \
    --config-settings cmake.define.FFTPIPE_SHARED_KERNELS=ON "$@"
kernels=$work/$(python -c 'import sys; print(sys.implementation.cache_tag)')/lib/device/builtin/compile
LD_LIBRARY_PATH=$kernels auditwheel repair --wheel-dir "$work/repaired" "$work"/plain/*.whl
wheel unpack --dest "$work/unpacked" "$work"/repaired/*.whl
mv "$work"/unpacked/* "$tree"

data=$(echo "$tree"/*.data)
mapfile -t carried < <(find "$tree/fftpipe.libs" -name '*.so*' ! -name 'libfftpipe*' -printf '%f\n' |
    sed -E 's/-[0-9a-f]{8}\.so/.so/')
add_licences "$(echo "$tree"/*.dist-info)/licenses/libraries" "${carried[@]}"
mkdir -p "$(dirname "$data/data/$libraries")"
mv "$tree/fftpipe.libs" "$data/data/$libraries"
mv "$tree/fftpipe.scripts/fftpipe" "$data/scripts/fftpipe"
rmdir "$tree/fftpipe.scripts"
patchelf --set-rpath "\$ORIGIN/../$libraries" "$data/scripts/fftpipe"
# From lib/python3.N/site-packages/fftpipe, or from a folder of `pip install --target`.
patchelf --set-rpath "\$ORIGIN/../../../../$libraries:\$ORIGIN/../$libraries" "$tree"/fftpipe/*.so

mkdir -p dist
wheel pack --dest-dir dist "$tree"
