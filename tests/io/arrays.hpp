// Arrays whose values tell their own place, and the means to write them and read them back.
#pragma once

#include <doctest/doctest.h>

#include <cstring>
#include <string>
#include <vector>

#include "fftpipe/error.hpp"
#include "io/destination.hpp"
#include "io/source.hpp"
#include "scratch_folder.hpp"

namespace fftpipe::test {

/// 0, 1, 2 and so on, with two numbers for a complex value.
std::vector<float> counting_numbers(const ArrayInfo& array);

/// The plainest possible transposition, of values that are `parts` numbers each.
std::vector<float> transposed(const std::vector<float>& numbers, const std::vector<std::uint64_t>& sizes,
                              const std::vector<std::size_t>& order, std::size_t parts = 1);

/// Complex f32 spectra of 8-point real frames at a hop of 2, as `stft` describes them.
ArrayInfo stft_array(std::uint64_t frames, std::uint64_t channels);

ArrayInfo mono_or_more(std::uint64_t samples, std::uint64_t channels, std::optional<double> rate = 8000);

struct OutputOptions {
    std::string path;
    std::optional<OutputFormat> format;
    std::optional<int> bits;
};

/// Whether a sink learns the first dimension when it is opened, or only at the end.
enum class Length { known, unknown };

/// Writes f32 `numbers` as the array's type, `steps` steps at a time.
void write_array(const OutputOptions& output, const ArrayInfo& array, const std::vector<float>& numbers,
                 Length length = Length::known, std::uint64_t steps = 3, Reporter* reporter = nullptr);

/// All values as f32, read `steps` steps at a time.
std::vector<float> read_array(Source& source, std::uint64_t steps = 3);

/// What `write_array` sends through a FIFO made at `output.path`.
std::string write_to_fifo(const OutputOptions& output, const ArrayInfo& array,
                          const std::vector<float>& numbers, Length length);

struct WarningLog : Reporter {
    void warning(const std::string& message) override { text += message + '\n'; }
    std::string text;
};

/// The message of the `Error` that `action` throws, or "" if it succeeds.
template <typename Action>
doctest::String failure_of(const Action& action) {
    try {
        action();
    } catch (const Error& error) {
        return error.what();
    }
    return "";
}

template <typename Number>
std::vector<Number> numbers_in(std::string_view bytes) {
    std::vector<Number> numbers(bytes.size() / sizeof(Number));
    std::memcpy(numbers.data(), bytes.data(), numbers.size() * sizeof(Number));
    return numbers;
}

}  // namespace fftpipe::test
