// Seeking in compressed audio.
#include <random>

#include "long_audio.hpp"

namespace fftpipe::test {
namespace {

TEST_CASE("a seek stops at a gap, and goes on from there") {
    const ScratchFolder folder;
    const std::string path =
        folder.write("a", written_by_ffmpeg("-af 'asetpts=PTS+gte(T\\,2)*3/TB' -c:a libopus -f ogg OUT"));
    const std::vector<double> whole = read_path(path).values;
    REQUIRE(whole.size() > 2 * 8 * 8000);
    for (const int start : {1, 4, 7}) {
        const Reading rest = read_path(path, {}, {.start = 1.0 * start});
        CHECK((rest.values == std::vector(whole.begin() + 2 * 8000 * start, whole.end())));
    }
}

TEST_CASE("a seek gets near its goal, and changes no sample") {
    std::mt19937_64 random(4);
    for (const auto& encoding : encodings) {
        CAPTURE(encoding.first);
        const Decoded& whole = decoded(encoding.first);
        for (const std::uint64_t goal :
             {random() % whole.frames(), random() % whole.frames(), whole.frames() - 1, 2 * whole.frames()}) {
            CAPTURE(goal);
            const Decoded rest = decode_file(encoded(encoding.first), {.seed = random(), .skip = goal});
            REQUIRE(rest.skipped <= std::min(goal, whole.frames()));
            CHECK(rest.skipped + 10000 > std::min(goal, whole.frames()));
            CHECK(rest.remarks == "");
            CHECK((rest.samples == whole.samples.substr(rest.skipped * whole.step)));
        }
    }
}

TEST_CASE("a seek does not pass from one joined file into the next unawares") {
    std::mt19937_64 random(5);
    const std::string clip = written_by_ffmpeg("-t 5 -f flac - >OUT");
    std::string file;
    for (int count = 0; count < 20; ++count) file += clip;
    const Decoded whole = decode_file(file);
    CHECK(whole.frames() == 20 * 40000);
    for (int count = 0; count < 6; ++count) {
        const Decoded rest = decode_file(file, {.seed = random(), .skip = random() % whole.frames()});
        CHECK((rest.samples == whole.samples.substr(rest.skipped * whole.step)));
    }
}

}  // namespace
}  // namespace fftpipe::test
