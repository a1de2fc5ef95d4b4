// The bands of rows that are too long for a tile, from values in global memory.

INLINE Piece piece_at(const Job* job, const global INPUT* values, index_t first) {
    Piece piece;
    UNROLL
    for (int i = 0; i < PIECE; i += LANES) {
        *(reals*)&LANE(piece, i) = read_reals(values, first + i, job->shape.input_size);
    }
    return piece;
}

KERNEL {
    Job job = {JOB_MEMBERS};
    const Slice slice = slice_of(&job, job.shape.output_size);
    select_input(&job, slice.row);
    select_output(&job, slice.row);
    EACH_RUN(band, slice) {
        reals sum;
        sum_bands(&job, job.input, 0, band / LANES, &sum);
        write_reals(job.output, band, compress(&job, sum), 0, slice.end);
    }
}
