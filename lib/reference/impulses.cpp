#include "reference/impulses.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include "plan/shape.hpp"

namespace fftpipe::reference {
namespace {

constexpr std::uint64_t impulse_pairs = 128;

/// Where a value's real or imaginary part lies among the numbers of its row.
std::uint64_t place_of_part(const FftProblem& problem, std::uint64_t index, std::uint64_t part) {
    if (!problem.load.complex) return index;
    const std::uint64_t block = problem.load.layout == Layout::block ? problem.axes.back().input_size : 1;
    return 2 * index - index % block + part * block;
}

void negate(std::span<std::byte> number, Scalar scalar) {
    if (scalar != Scalar::s16) {
        number.back() ^= std::byte{0x80};
        return;
    }
    const auto opposite = static_cast<std::int16_t>(-32768 * Numbers{number, scalar}[0]);
    std::memcpy(number.data(), &opposite, sizeof opposite);
}

std::optional<std::map<std::uint64_t, Complex>> stored_impulses(const FftProblem& problem,
                                                                const Numbers& row) {
    static constexpr std::array<std::byte, 512> zeros{};
    const std::uint64_t width = size_of(row.scalar);
    const std::uint64_t block = problem.load.layout == Layout::block ? problem.axes.back().input_size : 1;
    const std::uint64_t bytes = input_bytes(problem, {});
    std::map<std::uint64_t, Complex> impulses;
    for (std::uint64_t start = 0; start < bytes; start += zeros.size()) {
        const std::uint64_t end = std::min(start + zeros.size(), bytes);
        if (std::memcmp(&row.bytes[start], zeros.data(), end - start) == 0) continue;
        for (std::uint64_t place = start / width; place < end / width; ++place) {
            if (row[place] == 0) continue;
            const std::uint64_t index =
                problem.load.complex ? place / (2 * block) * block + place % block : place;
            impulses[index] =
                problem.load.complex ? complex_at(row, problem.load.layout, block, index) : row[place];
        }
        if (impulses.size() > 2 * impulse_pairs) return std::nullopt;
    }
    return impulses;
}

}  // namespace

bool suits_impulses(const FftProblem& problem) {
    // An 8-bit 0 may not stand for 0, and the rows of filters and of cross spectra are not dense.
    if (size_of(problem.load.scalar) == 1 || problem.filter || problem.store.cross_spectra) return false;
    const std::uint64_t terms = RowDft::terms(problem);
    return terms > 4096 && input_values(problem) <= 4 * terms;
}

void fill_with_impulses(const FftProblem& problem, std::span<std::byte> input) {
    const LoadStage& load = problem.load;
    const std::uint64_t width = size_of(load.scalar);
    const std::uint64_t row_bytes = input_bytes(problem, {});
    const std::uint64_t stretch = input_values(problem) / (2 * impulse_pairs);
    std::ranges::fill(input, std::byte{});
    for (std::uint64_t row = 0; row < input.size() / row_bytes; ++row) {
        const std::vector<std::byte> noise =
            random_input({.axes = {{2 * impulse_pairs, 1}}, .load = load}, {}, row);
        for (std::uint64_t impulse = 0; impulse < 2 * impulse_pairs; ++impulse) {
            const std::uint64_t index = impulse * stretch + random_bits(~row, impulse) % stretch;
            for (std::uint64_t part = 0; part < (load.complex ? 2 : 1); ++part) {
                const auto number =
                    input.subspan(row * row_bytes + place_of_part(problem, index, part) * width, width);
                std::copy_n(&noise[(impulse / 2 * 2 + part) * width], width, number.begin());
                if (impulse % 2 != 0) negate(number, load.scalar);
            }
        }
    }
}

std::optional<std::map<std::uint64_t, Complex>> loaded_impulses(const FftProblem& problem,
                                                                const Numbers& row) {
    const auto stored = suits_impulses(problem) ? stored_impulses(problem, row) : std::nullopt;
    if (!stored) return std::nullopt;
    std::map<std::uint64_t, Complex> loaded = *stored;
    const Real emphasis = problem.load.preemphasis;
    Complex total = 0;
    for (const auto& [index, value] : *stored) {
        total += value;
        if (emphasis != 0 && index == 0) loaded[0] -= emphasis * value;
        if (emphasis != 0 && index + 1 < input_values(problem)) loaded[index + 1] -= emphasis * value;
    }
    if (problem.load.remove_mean && total != Complex{}) return std::nullopt;
    if (problem.direction == Direction::forward && !problem.window.empty()) {
        for (auto& [index, value] : loaded) value *= problem.window[index];
    }
    return loaded;
}

}  // namespace fftpipe::reference
