find_package(OpenCL REQUIRED)
fftpipe_layer(device fftpipe_plan OpenCL::OpenCL)
fftpipe_embed(fftpipe_device bench ${PROJECT_SOURCE_DIR}/kernels/copy.cl)
