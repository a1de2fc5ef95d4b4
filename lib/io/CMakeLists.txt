pkg_check_modules(AUDIO REQUIRED IMPORTED_TARGET sndfile flac libmpg123 ogg vorbis opus)
pkg_check_modules(isal REQUIRED IMPORTED_TARGET libisal)
find_package(nlohmann_json REQUIRED)
# The shared libarchive loads a dozen libraries at every start. The tar code in the static one needs none.
find_library(LibArchive_LIBRARY NAMES libarchive.a archive)
find_package(LibArchive REQUIRED)

fftpipe_layer(io fftpipe_core PkgConfig::AUDIO PkgConfig::isal nlohmann_json::nlohmann_json LibArchive::LibArchive)
# Its tar writer shares an object with a table of all other formats, which this drops.
target_link_options(fftpipe_io INTERFACE LINKER:--gc-sections)
# Objects of their own, which shared libraries leave out: the static libarchive cannot be a part of one.
file(GLOB tar_sources tar/*.cpp)
set_source_files_properties(${tar_sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
