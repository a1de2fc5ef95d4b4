fftpipe_layer(plan fftpipe_core)
