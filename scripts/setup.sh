# shellcheck shell=bash
# What demo.sh, test.sh, build_wheel.sh and .ci/run share. Sourcing it moves to the project's root.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

# Installs those of the named Debian packages that are missing.
install_missing() {
    if ! command -v apt-get >/dev/null; then
        echo "There is no apt-get here, so make sure that you have the equivalents of: $*" >&2
        return
    fi
    local package missing=()
    for package in "$@"; do
        dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -x installed >/dev/null ||
            missing+=("$package")
    done
    ((${#missing[@]} > 0)) || return 0
    echo "Installing ${missing[*]}"
    local apt_get=(env DEBIAN_FRONTEND=noninteractive apt-get -qq)
    ((EUID == 0)) || apt_get=(sudo "${apt_get[@]}")
    "${apt_get[@]}" update
    "${apt_get[@]}" install -y --no-install-recommends "${missing[@]}"
}

# Installs what the build needs: clang compiles the built-in device's kernels, and the package takes file and
# dpkg-dev.
install_requirements() {
    install_missing cmake ninja-build make g++ clang pkg-config file dpkg-dev \
        opencl-headers opencl-clhpp-headers ocl-icd-opencl-dev \
        libcli11-dev libspdlog-dev nlohmann-json3-dev doctest-dev \
        libsndfile1-dev libflac-dev libmpg123-dev libogg-dev libvorbis-dev libopus-dev \
        libsoxr-dev libisal-dev libarchive-dev libstb-dev fonts-dejavu-core
}

# The arguments go to CMake.
set_up() {
    install_requirements
    # The variable, unlike -G, leaves the generator of an existing build folder alone.
    CMAKE_GENERATOR=${CMAKE_GENERATOR:-$(command -v ninja >/dev/null && echo Ninja)} cmake -B build "$@"
}

# Takes the options of `cmake --build`.
build() {
    cmake --build build --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" "$@"
}
