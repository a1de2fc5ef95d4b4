pkg_check_modules(AUDIO REQUIRED IMPORTED_TARGET sndfile flac libmpg123 ogg vorbis opus)
find_package(nlohmann_json REQUIRED)

fftpipe_layer(io fftpipe_core PkgConfig::AUDIO nlohmann_json::nlohmann_json)
