pkg_check_modules(soxr REQUIRED IMPORTED_TARGET soxr)
fftpipe_layer(signal fftpipe_io PkgConfig::soxr)
