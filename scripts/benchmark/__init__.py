"""fftpipe beside its peers. From the project's root: python3 -m scripts.benchmark --help"""
