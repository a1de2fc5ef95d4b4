// What follows from a problem alone.
#pragma once

#include "core/names.hpp"
#include "fftpipe/problem.hpp"

namespace fftpipe {

#define FFTPIPE_NAMED(name) std::pair<std::string_view, Value>{#name, Value::name},
inline constexpr std::array value_names{FFTPIPE_VALUES(FFTPIPE_NAMED)};
#undef FFTPIPE_NAMED

/// Of the arithmetic.
inline Scalar precision_of(const FftProblem& problem) {
    return problem.store.scalar == Scalar::f64 ? Scalar::f64 : Scalar::f32;
}

/// The stored number that stands for 1.
inline double full_scale(Scalar scalar) {
    return scalar == Scalar::s16 ? 32768 : size_of(scalar) == 1 ? 128 : 1;
}

/// The values of one input row, a complex one counted as one.
std::uint64_t input_values(const FftProblem& problem);

/// The shape of one output row, before any overlap-add.
std::vector<std::uint64_t> output_shape(const FftProblem& problem);

bool has_complex_output(const FftProblem& problem);

/// Bytes from the start of the input to the end of the last value that `rows` reads.
std::uint64_t input_bytes(const FftProblem& problem, const Rows& rows);

std::uint64_t output_bytes(const FftProblem& problem, const Rows& rows);

/// The factor that the norm stands for, over all transformed axes.
double norm_factor(const FftProblem& problem);

}  // namespace fftpipe
