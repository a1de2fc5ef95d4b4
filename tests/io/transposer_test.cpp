#include "io/arrays.hpp"

namespace fftpipe::test {
namespace {

TEST_CASE_FIXTURE(ScratchFolder,
                  "bands reach a file or a pipe in C order, whether or not their length is known") {
    // What the transposer takes at once, more in whole runs and in parts of them, and steps that are too wide
    // for it.
    for (const auto& [frames, channels, bands] : std::vector<std::array<std::uint64_t, 3>>{{1, 1, 5},
                                                                                           {7, 3, 5},
                                                                                           {8192, 1, 64},
                                                                                           {16384, 1, 64},
                                                                                           {700, 1, 1023},
                                                                                           {9001, 2, 40},
                                                                                           {30, 1, 1500}}) {
        ArrayInfo array{.dimensions = {{Role::frame, frames}, {Role::channel, channels}, {Role::band, bands}},
                        .numpy_order = {1, 2, 0},
                        .c_order = true};
        CAPTURE(array.dimensions.front().size);
        const std::vector<float> numbers = counting_numbers(array);
        const std::vector<float> expected = transposed(numbers, array.sizes(), array.numpy_order);
        for (const Length length : {Length::known, Length::unknown}) {
            write_array({*this / "a.npy"}, array, numbers, length, 1000);
            const std::string file = read("a.npy");
            CHECK(file.find("'fortran_order': False") != std::string::npos);
            CHECK((numbers_in<float>(file.substr(file.find('\n') + 1)) == expected));
            const std::string fifo =
                *this / ("pipe" + std::to_string(frames + (length == Length::known ? 0 : 1 << 20)));
            CHECK((write_to_fifo({fifo, OutputFormat::npy}, array, numbers, length) == file));
        }
    }
}

}  // namespace
}  // namespace fftpipe::test
