// Compressed audio that is joined, cut or damaged somewhere among its ranges.
#include <filesystem>
#include <random>

#include "core/arithmetic.hpp"
#include "io/formats/audio/codecs/ranges.hpp"
#include "long_audio.hpp"

namespace fftpipe::test {
namespace {

using doctest::Contains;

TEST_CASE("long files that are joined give every part") {
    for (const auto& encoding : encodings) {
        CAPTURE(encoding.first);
        const std::string& file = encoded(encoding.first);
        const std::string& samples = decoded(encoding.first).samples;
        const Decoded joined =
            decode_file(std::string(file).append("TAG").append(125, 'x').append(file), {.seed = 6});
        CHECK(joined.remarks == "");
        CHECK((joined.samples == samples + samples));
    }
}

TEST_CASE("damage is an error wherever it lies among the ranges, once the reader gets there") {
    std::mt19937_64 random(7);
    for (const auto& encoding : encodings) {
        CAPTURE(encoding.first);
        const std::string& file = encoded(encoding.first);
        const Decoded& whole = decoded(encoding.first);
        const std::vector<std::size_t> starts = packet_starts(file);
        // Ranges start and end where packets do.
        for (const std::size_t early : {0, 1}) {
            const std::size_t at = starts.at(starts.size() / 3 + random() % (starts.size() / 2)) - early;
            CAPTURE(at);
            std::string damaged = file;
            damaged.replace(at, 2, "xy");
            const Decoded result = decode_file(damaged, {.seed = random()});
            CHECK(doctest::String(result.remarks.c_str()) == Contains("damaged"));
            // An MPEG frame whose last byte has changed still decodes.
            if (early > 0) continue;
            CHECK(whole.samples.starts_with(result.samples));
            const ScratchFolder folder;
            CHECK(read_path(folder.write("a", damaged), {}, {.duration = 0.3}).error == "");
        }
    }
}

TEST_CASE("FLAC is damaged whichever block it lacks") {
    const std::string& file = encoded("FLAC of unstated length");
    const std::vector<std::size_t> starts = packet_starts(file);
    REQUIRE(starts.size() == 3 * 48000 / 4608);
    for (std::size_t block = 1; block + 1 < starts.size(); ++block) {
        CAPTURE(block);
        const std::string damaged = file.substr(0, starts[block]) + file.substr(starts[block + 1]);
        CHECK(decode_file(damaged, {.seed = block}).says("damaged"));
    }
}

TEST_CASE("MP3 may be cut, joined or damaged on either side of a range's end") {
    const std::string& file = encoded("MP3");
    const Decoded& whole = decoded("MP3");
    const std::vector<std::size_t> starts = packet_starts(file);
    // The first packet is the encoder's header.
    const std::size_t boundary = 1 + ceil_div(audio::range_bytes, 1152 * whole.step);
    for (const std::size_t packet : {boundary - 1, boundary, boundary + 1}) {
        CAPTURE(packet);
        const std::string start = file.substr(0, starts.at(packet));
        const Decoded cut = decode_file(start, {.seed = packet});
        CHECK(cut.says("ends early"));
        CHECK(cut.frames() == (packet - 1) * 1152 - 576 - 529);
        CHECK(whole.samples.starts_with(cut.samples));
        CHECK((decode_file(start + file, {.seed = packet}).samples == cut.samples + whole.samples));
        const Decoded damaged = decode_file(start + 'x' + file.substr(start.size()), {.seed = packet});
        CHECK(damaged.says("damaged"));
        CHECK((damaged.samples == cut.samples));
    }
}

TEST_CASE("a file that shrinks while it is read ends early") {
    std::mt19937_64 random(8);
    for (const auto& encoding : encodings) {
        CAPTURE(encoding.first);
        const std::string& file = encoded(encoding.first);
        // Opening a smaller one reads all of it.
        if (file.size() < 100000) continue;
        const std::vector<std::size_t> starts = packet_starts(file);
        for (int count = 0; count < 2; ++count) {
            const std::size_t size = starts.at(starts.size() * 3 / 4 + random() % (starts.size() / 5)) + 5;
            CAPTURE(size);
            const ScratchFolder folder;
            const std::string path = folder.write("a", file);
            const auto shrink = [&](std::uint64_t) {
                std::filesystem::resize_file(path, size);
                return true;
            };
            const Decoded shrunk = decode_path(path, {.seed = random(), .goes_on = shrink});
            CHECK(doctest::String(shrunk.remarks.c_str()) == Contains("ends early"));
            CHECK(shrunk.frames() > decoded(encoding.first).frames() / 2);
            CHECK(decoded(encoding.first).samples.starts_with(shrunk.samples));
        }
    }
}

}  // namespace
}  // namespace fftpipe::test
