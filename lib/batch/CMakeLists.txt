fftpipe_layer(batch fftpipe_run)
