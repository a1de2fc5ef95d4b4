// Drives the built program through a shell, in a folder of its own.
#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "problems.hpp"

namespace fftpipe::test {

struct Outcome {
    int status = 0;
    std::string out;
    std::string err;
};

/// An empty folder that lasts as long as this does. Paths are relative to it.
class Shell {
public:
    Shell();
    Shell(const Shell&) = delete;
    Shell& operator=(const Shell&) = delete;
    ~Shell();

    /// Runs a line of bash with `pipefail`, no standard input, and the program under test as `fftpipe`.
    Outcome attempt(const std::string& line) const;
    /// The same, for a line that must succeed.
    Outcome run(const std::string& line) const;
    /// The message of a line that must fail with `status`.
    std::string refused(const std::string& line, int status) const;

    std::filesystem::path path(const std::string& name) const { return root_ / "work" / name; }
    /// The names in the folder, sorted.
    std::vector<std::string> files() const;
    std::string read(const std::string& name) const;
    void write(const std::string& name, std::string_view bytes) const;

    template <typename Number>
    void write(const std::string& name, const std::vector<Number>& numbers) const {
        write(name, {reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(Number)});
    }

private:
    std::filesystem::path root_;
};

template <typename Number>
std::vector<Number> numbers_of(std::string_view bytes) {
    return numbers_of<Number>(std::as_bytes(std::span(bytes)));
}

inline bool mentions(std::string_view text, std::string_view part) {
    return text.find(part) != std::string_view::npos;
}

/// The numbers of a CSV table, as far as the first cell of a row that is none.
std::vector<std::vector<double>> rows_under_header(const std::string& csv);

/// The same numbers within ±1 for the same seed.
std::vector<float> white_noise(std::size_t count, std::uint64_t seed = 1);

/// The L2 norm of the difference over that of `exact`. Infinite if the sizes differ.
double relative_error(const std::vector<float>& found, const std::vector<float>& exact);

/// A .npy file of f32 numbers, read and written without the code under test.
struct NpyFile {
    std::string type = "<f4";
    std::vector<std::uint64_t> shape;
    bool fortran_order = false;
    /// As they are stored, two for a complex value.
    std::vector<float> numbers;

    static NpyFile parse(std::string_view bytes);
    std::string bytes() const;
};

using Shape = std::vector<std::uint64_t>;

}  // namespace fftpipe::test
