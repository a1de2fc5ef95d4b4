find_package(OpenCL REQUIRED)
fftpipe_layer(device fftpipe_plan OpenCL::OpenCL)
file(GLOB kernels CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/kernels/*.cl ${PROJECT_SOURCE_DIR}/kernels/*.h)
fftpipe_embed(fftpipe_device kernels ${kernels})
