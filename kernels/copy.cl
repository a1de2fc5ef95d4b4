// The memory limit that `fftpipe bench` compares with. Each work-item copies `run` values.

kernel void copy(const global uint4* restrict from, global uint4* restrict to, uint run) {
    for (size_t i = get_global_id(0) * run, end = i + run; i < end; ++i) to[i] = from[i];
}
