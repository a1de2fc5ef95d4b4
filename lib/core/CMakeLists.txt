fftpipe_layer(core spdlog::spdlog Threads::Threads)
