// Runs problems on the device that FFTPIPE_DEVICE names, and judges the results.
#pragma once

#include <functional>
#include <random>
#include <string>

#include "device/device.hpp"
#include "problems.hpp"
#include "reference/check.hpp"

namespace fftpipe::test {

Device& engine_device();

/// The problem and its rows in words, for failure messages.
std::string name_of(const FftProblem& problem, const Rows& rows);

std::vector<std::byte> execute(const Transform& transform, const Rows& rows,
                               std::span<const std::byte> input);

/// Calls `test` with the problem in each schedule, as the subcases "group" and "serial".
void in_both_schedules(FftProblem problem, const std::function<void(const FftProblem&)>& test);

/// Checks the result for seeded noise against the reference, and returns its error.
double check_accuracy(const FftProblem& problem, const Rows& rows, const reference::Sampling& sampling = {});

/// `check_accuracy` in both schedules. The odd default leaves work-groups and lanes partly filled.
void check_problem(const FftProblem& problem, const Rows& rows = {.frames = 19});

/// A periodic Hann window, tilted so that using it backwards shows.
std::vector<double> tilted_window(std::uint64_t size);

/// Overlapping bands that widen as a mel bank's do and end on the last bin. The second is empty.
std::vector<Band> widening_bands(std::uint32_t count, std::uint32_t bins);

/// A windowed real transform and the overlap-add that undoes it.
FftProblem stft(std::uint64_t length, Value value = Value::complex);
FftProblem istft(std::uint64_t length, std::uint64_t hop);

struct FilterShape {
    std::uint64_t taps = 1;
    bool complex = false;
    std::uint32_t count = 1;
    std::uint64_t decimation = 1;
    std::uint64_t length = 0;  ///< of the transforms, or 0 for the usual one
};

/// Filters of seeded taps, and the rows of their blocks with a plane for each channel.
FftProblem filtering(const FilterShape& shape, const LoadStage& load = {.complex = false});
Rows blocks(const FftProblem& problem, std::uint64_t frames, std::uint32_t channels = 1);

FftProblem cross_spectra(FftProblem frames);

class Dice {
public:
    explicit Dice(std::uint64_t seed) : random_(seed) {}
    std::uint64_t from(std::uint64_t low, std::uint64_t high) { return low + random_() % (high - low + 1); }
    bool one_in(std::uint64_t count) { return from(1, count) == 1; }

private:
    std::mt19937_64 random_;
};

enum class LengthKind { power_of_two, smooth, prime };

/// A seeded length of the kind, between about 2^(bits - 1) and 2^bits.
std::uint64_t seeded_length(LengthKind kind, unsigned bits, std::uint64_t seed);

}  // namespace fftpipe::test
