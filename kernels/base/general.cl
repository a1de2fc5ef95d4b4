// A specialised program has each PARAMETER as a literal. A general one reads it from `args`, and so serves
// any length and stage; the built-in device has those for what it was not compiled for. The same source makes
// both:
//   STAGE           a function that would be too large to repeat, if its flags did not fold away
//   UNROLL_STAGES   a loop around such a function
//   WITH_RADIX      runs a statement in which `name` is a literal equal to `value`

#if GENERAL

#define STAGE static __attribute__((noinline))
#define UNROLL_STAGES NO_UNROLL

#define RADIX_CASE(name, literal, statement) \
    case literal: {                          \
        const int name = literal;            \
        statement;                           \
    } break;
#define RADIX_CASES(name, after, statement) \
    RADIX_CASE(name, after + 1, statement)  \
    RADIX_CASE(name, after + 2, statement)  \
    RADIX_CASE(name, after + 3, statement)  \
    RADIX_CASE(name, after + 4, statement)
#define WITH_RADIX(name, value, statement) \
    switch (value) {                       \
        RADIX_CASES(name, 0, statement)    \
        RADIX_CASES(name, 4, statement)    \
        RADIX_CASES(name, 8, statement)    \
        RADIX_CASES(name, 12, statement)   \
    }

#undef PASSES
#define PASSES(X)                                                    \
    for (int i = 0, span = 1; RADICES[i] != 0; span *= RADICES[i++]) \
    X(RADICES[i], span, span - FIRST_RADIX, 0, 0)

#else

#define STAGE INLINE
#define UNROLL_STAGES UNROLL
#define WITH_RADIX(name, value, statement) \
    {                                      \
        const int name = value;            \
        statement;                         \
    }

#endif
