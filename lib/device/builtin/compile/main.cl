// Ends each built-in program, in place of kernels/main.cl: a function of the type `BuiltinProgram`.

#define TABLE_PARAMETER(type, name) , const global type* restrict name
#define TAKE_TABLE(type, name) args->name = name;
#ifndef SHAPE
#define SHAPE *shape
#endif

void PROGRAM(uint first, uint end, const global char* restrict input, global char* restrict output,
             local Complex* restrict workspace, const global RowRange* rows, const global Shape* shape,
             const global real* factors, const global int* restrict parameters TABLES(TABLE_PARAMETER)) {
    Args all = {SHAPE, *rows, input, output, workspace}, *const args = &all;
    args->scale = factors[0], args->preemphasis = factors[1], args->log_floor = factors[2],
    args->log_factor = factors[3], args->log_offset = factors[4], args->power_offset = factors[5];
    args->parameters = parameters;
    args->rings = workspace + WORKSPACE_SIZE;
    TABLES(TAKE_TABLE)
    for (args->group = first; args->group < end; ++args->group) entry(args);
}
