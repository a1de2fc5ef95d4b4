// A radio's 8-bit samples reach the device as they are stored.
#include <doctest/doctest.h>
#include <spdlog/fmt/fmt.h>

#include <random>

#include "shell.hpp"

namespace fftpipe::test {
namespace {

TEST_CASE("complex bytes give the result of the same values in f32, padding included") {
    const Shell shell;
    std::mt19937 random(14);
    for (const std::string type : {"cu8", "cs8"}) {
        std::vector<std::uint8_t> bytes(4 * (40000 + random() % 999));
        std::vector<float> values;
        for (std::uint8_t& byte : bytes) {
            byte = static_cast<std::uint8_t>(random());
            values.push_back((type == "cu8" ? static_cast<float>(byte) - 127.5F
                                            : static_cast<float>(static_cast<std::int8_t>(byte))) /
                             128);
        }
        shell.write("a." + type, bytes);
        shell.write("a.cf32", values);
        for (const std::string job :
             {"stft -n 500 --hop 77 --channels 2", "stft -n 64 --hop 100 --pad reflect", "fft -n 30000",
              "psd --detrend --value power --start 0.5", "stft --channels 2 --mono --resample 3000"}) {
            const std::string line = fmt::format("fftpipe {} --rate 8000 --to raw", job);
            INFO(line, " ", type);
            const std::string result = shell.run(fmt::format("{} a.{}", line, type)).out;
            const std::string of_floats = shell.run(line + " a.cf32").out;
            CHECK(relative_error(numbers_of<float>(result), numbers_of<float>(of_floats)) < 1e-6);
            CHECK((shell.run(fmt::format("cat a.{1} | {0} --from {1}", line, type)).out == result));
            if (type == "cs8") break;
        }
    }
}

TEST_CASE("a batch pads each file of bytes by itself") {
    const Shell shell;
    shell.write("a.cu8", std::string(3000, 'a'));
    shell.write("b.cu8", std::string(5000, 'b'));
    shell.run("fftpipe batch stft -n 256 --jobs 1 a.cu8 b.cu8 -o out && fftpipe stft -n 256 b.cu8 -o b.npy");
    CHECK((shell.read("out/b.npy") == shell.read("b.npy")));
}

}  // namespace
}  // namespace fftpipe::test
