// The store stage: from the transform's result to a stored row.

// A convolution's second transform is an inverse one, and Bluestein's algorithm ends with its chirp.
INLINE Complex end_convolution(const Args* args, index_t point, Complex z) {
    if (STORE_CONVOLVED) z = conjugate(z);
    return STORE_CHIRP ? times_chirp(args, point, z) : z;
}

INLINE Complex normalize(const Args* args, Complex z) {
    if (STORE_CONJUGATED) z = conjugate(z);
    return SCALED ? scale(z, (reals)args->scale) : z;
}

// With real output, `z.x` is the finished value.
INLINE void write_values(const Args* args, index_t first, Complex z, index_t low, index_t high) {
    if (STORE_PACKED || (OUTPUT_IS_COMPLEX && !OUTPUT_IS_BLOCK)) {
        write_pairs(args, args->output, first, z, low, high);
    } else {
#if SERIAL && !STACKED
        if (POOLED && args->adds) z.x = pooled(args, written_reals(args, first, low, high), z.x);
#endif
        write_reals(args, args->output, first, z.x, low, high);
        if (OUTPUT_IS_BLOCK)
            write_reals(args, output_from(args, args->shape.output_size), first, z.y, low, high);
    }
}

// Stores the vector from `first`, as far as it falls within [low, high).
STAGE void store_vector(const Args* args, index_t first, Complex z, index_t low, index_t high) {
    z = normalize(args, z);
    if (!OUTPUT_IS_COMPLEX && !STORE_PACKED) z.x = measure(args, z);
    if (TILED && BANDS) {
        if (STACKED) write_reals(args, args->output, first, z.x, low, high);
        if (!STACKED) keep_bins(args, first, z.x, low, high);
        return;
    }
    z.x = compress(args, z.x);
    if (STORE_VALID) {
        write_valid(args, first, z, low, high);
    } else if (STORE_ROTATED) {
        const index_t ahead = args->shape.output_rotation, size = args->shape.output_size,
                      back = ahead - size;
        write_values(args, first + ahead, z, low + ahead, LESSER(high + ahead, size));
        write_values(args, first + back, z, GREATER(low + back, 0), high + back);
    } else {
        write_values(args, first, z, low, high);
    }
}

// How many points of the sequence are stored: a real signal of odd length keeps only half.
INLINE index_t stored_points(const Args* args) {
    return BANDS ? BINS : LESSER(args->shape.points, args->shape.output_size);
}
