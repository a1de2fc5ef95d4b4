fftpipe_layer(plan fftpipe_core)
file(GLOB_RECURSE kernels CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/kernels/*.cl ${PROJECT_SOURCE_DIR}/kernels/*.h)
fftpipe_embed(fftpipe_plan kernels ${kernels})
