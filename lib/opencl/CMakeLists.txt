find_package(OpenCL REQUIRED)
fftpipe_layer(opencl fftpipe_plan OpenCL::OpenCL)
file(GLOB kernels CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/kernels/*.cl ${PROJECT_SOURCE_DIR}/kernels/*.h)
fftpipe_embed(fftpipe_opencl kernels ${kernels})
