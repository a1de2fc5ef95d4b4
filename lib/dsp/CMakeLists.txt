fftpipe_layer(dsp fftpipe_core)
