// Inputs that are long enough to be spread over the cores.
#include <soxr.h>
#include <unistd.h>

#include <cmath>
#include <random>

#include "inputs.hpp"
#include "io/values/permutation.hpp"

namespace fftpipe::test {
namespace {

std::string seeded_bytes(std::size_t count, std::uint64_t seed) {
    std::mt19937_64 random(seed);
    std::vector<std::uint64_t> words(count / 8 + 1);
    for (std::uint64_t& word : words) word = random();
    return bytes_of(words).substr(0, count);
}

TEST_CASE("large reads give the samples of small ones, mixed and picked too") {
    std::mt19937_64 random(14);
    const ScratchFolder folder;
    for (const char* type : {"u8", "s16", "cs16", "s32", "cu8"}) {
        const auto channels = static_cast<std::uint32_t>(1 + random() % 3);
        const std::string path =
            folder.write("a.raw", seeded_bytes(24 * (25000 + random() % 9000), random()));
        const InputOptions options{.from = type, .channels = channels, .rate = 1000};
        const Selection selection =
            random() % 2 == 0 ? Selection{.start = 1.5, .mono = true} : Selection{.channel = channels};
        const Reading small = read_path(path, options, selection);
        REQUIRE(small.error == "");
        CHECK((read_path(path, options, selection, 1 << 20).values == small.values));
    }
}

TEST_CASE("the first value that is not finite is named, whichever core reads it") {
    std::vector<float> samples(400000, 1);
    samples[250001] = samples[399999] = NAN;
    const ScratchFolder folder;
    CHECK(read_path(folder.write("a.f32", bytes_of(samples)), {}, {}, 1 << 20).failure() ==
          doctest::Contains("sample 250001 "));
}

TEST_CASE("a file that shrinks is read as far as it goes, with a warning") {
    const std::string samples = seeded_bytes(2 << 20, 1);
    const ScratchFolder folder;
    for (const std::string& header : {std::string(), wav_file(samples).substr(0, 44)}) {
        const std::string path = folder.write(header.empty() ? "a.s16" : "a.wav", header + samples);
        WarningLog warnings;
        const auto source = FileEntry(path).open({}, warnings);
        constexpr std::size_t kept = 1300000;
        REQUIRE(truncate(path.c_str(), static_cast<off_t>(header.size() + kept)) == 0);
        std::string buffer(samples.size(), '\0');
        REQUIRE(source->read(std::as_writable_bytes(std::span(buffer))) == kept);
        CHECK((buffer.substr(0, kept) == samples.substr(0, kept)));
        CHECK(source->read(std::as_writable_bytes(std::span(buffer))) == 0);
        CHECK(warnings.text.find("ends early") != std::string::npos);
    }
}

TEST_CASE("resampling in segments is libsoxr's unbroken result, whatever the size of the reads") {
    std::mt19937_64 random(15);
    const ScratchFolder folder;
    for (const auto& [from, to] :
         {std::pair{44100.0, 16000.0}, {8000, 22050}, {48000, 300}, {44100, 16001}}) {
        const std::string conversion = std::to_string(from) + " to " + std::to_string(to);
        INFO(conversion);
        // The first ends just past a segment, where the next has nothing but its margin.
        const std::size_t count = to == 16000
                                      ? 2 * 297 * 441 + 3
                                      : static_cast<std::size_t>(from > to ? 3e5 : 1e5) + random() % 9999;
        const std::string path = folder.write("a.s16", seeded_bytes(2 * count, random()));
        const std::vector<double> input = read_path(path, {}, {}, count).values;
        const std::vector<double> whole = read_path(path, {.rate = from}, {.rate = to}, 1 << 20).values;
        REQUIRE(whole.size() ==
                static_cast<std::size_t>(std::ceil(static_cast<double>(count) * (to / from))));
        CHECK((read_path(path, {.rate = from}, {.rate = to}, 1 + random() % 3000).values == whole));

        std::vector<double> expected(whole.size());
        const soxr_io_spec_t types = soxr_io_spec(SOXR_FLOAT64_I, SOXR_FLOAT64_I);
        const soxr_quality_spec_t quality = soxr_quality_spec(SOXR_HQ, 0);
        soxr_oneshot(from, to, 1, input.data(), count, nullptr, expected.data(), expected.size(), nullptr,
                     &types, &quality, nullptr);
        double worst = 0;
        for (std::size_t i = 0; i < whole.size(); ++i)
            worst = std::max(worst, std::abs(whole[i] - expected[i]));
        CHECK(worst < 2e-6);
    }
}

TEST_CASE("a large transposition moves every value") {
    constexpr std::uint64_t rows = 1237;
    constexpr std::uint64_t columns = 901;
    const std::string from = seeded_bytes(rows * columns, 2);
    std::string to(from.size(), '\0');
    Permutation({rows, columns}, {1, 0}, 1)
        .apply(reinterpret_cast<const std::byte*>(from.data()), reinterpret_cast<std::byte*>(to.data()));
    std::uint64_t wrong = 0;
    for (std::uint64_t i = 0; i < from.size(); ++i) wrong += from[i] != to[i % columns * rows + i / columns];
    CHECK(wrong == 0);
}

}  // namespace
}  // namespace fftpipe::test
