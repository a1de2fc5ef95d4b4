#include "cli/shell.hpp"

#include <doctest/doctest.h>
#include <spdlog/fmt/fmt.h>
#include <spdlog/fmt/ranges.h>
#include <sys/wait.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <fstream>
#include <random>
#include <sstream>

#include "core/arithmetic.hpp"

namespace fftpipe::test {
namespace {

constexpr std::size_t npy_prefix_bytes = 10;

std::string contents_of(const std::filesystem::path& path) {
    std::ifstream file(path, std::ios::binary);
    REQUIRE_MESSAGE(file.is_open(), path.string());
    std::ostringstream bytes;
    bytes << file.rdbuf();
    return bytes.str();
}

std::string text_between(std::string_view text, std::string_view before, char after) {
    const std::size_t start = text.find(before) + before.size();
    return std::string(text.substr(start, text.find(after, start) - start));
}

}  // namespace

Shell::Shell() {
    std::string pattern = std::filesystem::temp_directory_path() / "fftpipe-cli-XXXXXX";
    REQUIRE(mkdtemp(pattern.data()) != nullptr);
    root_ = pattern;
    std::filesystem::create_directory(path(""));
}

Shell::~Shell() {
    std::error_code ignored;
    std::filesystem::remove_all(root_, ignored);
}

Outcome Shell::attempt(const std::string& line) const {
    write("../line", fmt::format("PATH='{}':$PATH\n{}\n", FFTPIPE_PROGRAM_FOLDER, line));
    const std::string command = fmt::format(
        "cd '{}' && timeout 300 bash -o pipefail ../line </dev/null >../out 2>../err", path("").string());
    const int status = std::system(command.c_str());
    return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, read("../out"), read("../err")};
}

Outcome Shell::run(const std::string& line) const {
    Outcome outcome = attempt(line);
    REQUIRE_MESSAGE(outcome.status == 0, line, "\n", outcome.err);
    return outcome;
}

std::string Shell::refused(const std::string& line, int status) const {
    const Outcome outcome = attempt(line);
    CHECK_MESSAGE(outcome.status == status, line, "\n", outcome.err);
    return outcome.err;
}

std::vector<std::string> Shell::files() const {
    std::vector<std::string> names;
    for (const auto& entry : std::filesystem::directory_iterator(path("")))
        names.push_back(entry.path().filename());
    std::sort(names.begin(), names.end());
    return names;
}

std::string Shell::read(const std::string& name) const {
    return contents_of(path(name));
}

void Shell::write(const std::string& name, std::string_view bytes) const {
    std::filesystem::create_directories(path(name).parent_path());
    std::ofstream(path(name), std::ios::binary) << bytes;
}

std::vector<std::vector<double>> rows_under_header(const std::string& csv) {
    std::vector<std::vector<double>> rows;
    std::istringstream lines(csv.substr(csv.find('\n') + 1));
    for (std::string line; std::getline(lines, line);) {
        std::istringstream cells(line);
        rows.emplace_back();
        for (double cell = 0; cells >> cell; cells.ignore()) rows.back().push_back(cell);
    }
    return rows;
}

std::vector<float> white_noise(std::size_t count, std::uint64_t seed) {
    std::mt19937_64 bits(seed);
    std::vector<float> numbers(count);
    for (float& number : numbers) number = static_cast<float>(bits() >> 40) / (1 << 23) - 1;
    return numbers;
}

double relative_error(const std::vector<float>& found, const std::vector<float>& exact) {
    if (found.size() != exact.size()) return INFINITY;
    double difference = 0;
    double size = 0;
    for (std::size_t i = 0; i < exact.size(); ++i) {
        difference += std::pow(static_cast<double>(found[i]) - exact[i], 2);
        size += std::pow(static_cast<double>(exact[i]), 2);
    }
    return std::sqrt(difference / size);
}

NpyFile NpyFile::parse(std::string_view bytes) {
    REQUIRE(bytes.starts_with("\x93NUMPY"));
    const std::size_t end = bytes.find('\n', npy_prefix_bytes);
    const std::string_view header = bytes.substr(0, end);
    NpyFile file{.type = text_between(header, "'descr': '", '\''),
                 .fortran_order = mentions(header, "True"),
                 .numbers = numbers_of<float>(bytes.substr(end + 1))};
    std::istringstream sizes(text_between(header, "'shape': (", ')'));
    for (std::uint64_t size = 0; sizes >> size; sizes.ignore()) file.shape.push_back(size);
    // Parameters may follow the values.
    const std::size_t value_bytes = std::stoul(file.type.substr(2));
    file.numbers.resize(std::min(product(file.shape) * value_bytes / sizeof(float), file.numbers.size()));
    return file;
}

std::string NpyFile::bytes() const {
    constexpr std::size_t header_bytes = 128 - npy_prefix_bytes;
    const std::string header = fmt::format("{{'descr': '{}', 'fortran_order': {}, 'shape': ({},), }}", type,
                                           fortran_order ? "True" : "False", fmt::join(shape, ", "));
    return fmt::format("\x93NUMPY\x01{0}{1}{0}{2:<{3}}\n", '\0', static_cast<char>(header_bytes), header,
                       header_bytes - 1) +
           std::string(reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(float));
}

}  // namespace fftpipe::test
