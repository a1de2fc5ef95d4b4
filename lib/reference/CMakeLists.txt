fftpipe_layer(reference fftpipe_plan)
