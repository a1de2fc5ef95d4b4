// The memory limit that `fftpipe bench` compares with. Each work-item copies `count` values.

kernel void copy(const global uint4* restrict from, global uint4* restrict to, uint count) {
    for (size_t i = get_global_id(0) * count, end = i + count; i < end; ++i) to[i] = from[i];
}
