// The kernel, which ends every program. It gathers its arguments, and calls the program's entry.

#define TABLE_PARAMETER(type, name) , const global type* restrict name
#define TAKE_TABLE(type, name) args.name = name;
#ifdef SHAPE
#define SHAPE_PARAMETER
#else
#define SHAPE_PARAMETER , const Shape shape
#define SHAPE shape
#endif

kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void run(
    const global char* restrict input, global char* restrict output, const RowRange rows, const real4 factors,
    const real2 offsets TABLES(TABLE_PARAMETER) SHAPE_PARAMETER) {
    local Complex workspace[WORKSPACE_SIZE] __attribute__((aligned(GREATER(sizeof(Complex), sizeof(real4)))));
    local Complex rings[GREATER(GROUP_SIZE / ITEMS * RING_SIZE / LANES, 1)];
    Args args = {SHAPE, rows, input, output, workspace, rings, get_group_id(0)};
    args.scale = factors.x, args.preemphasis = factors.y, args.log_floor = factors.z,
    args.log_factor = factors.w;
    args.log_offset = offsets.x, args.power_offset = offsets.y;
    TABLES(TAKE_TABLE)
    entry(&args);
}
