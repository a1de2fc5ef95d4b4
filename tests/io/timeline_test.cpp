// Gaps, damage and changes of rate in the middle of compressed audio.
#include <algorithm>
#include <cmath>

#include "inputs.hpp"

namespace fftpipe::test {
namespace {

using doctest::Contains;

/// The start and the length, in seconds, of the longest run of zeros in stereo audio.
std::pair<double, double> longest_silence(const Reading& reading) {
    std::size_t longest = 0;
    std::size_t end = 0;
    for (std::size_t i = 0, run = 0; i < reading.values.size(); ++i) {
        run = reading.values[i] == 0 ? run + 1 : 0;
        if (run > longest) end = i + 1;
        longest = std::max(longest, run);
    }
    const double values_a_second = 2 * reading.info.array.rate.value_or(1);
    return {static_cast<double>(end - longest) / values_a_second,
            static_cast<double>(longest) / values_a_second};
}

TEST_CASE("a gap in the timestamps is silence, and only a gap is") {
    for (const std::string format : {"mp4", "webm", "mpegts", "opus"}) {
        CAPTURE(format);
        const std::string output = " -ar 48000 -f " + format + " OUT";
        const Reading whole = read_input(written_by_ffmpeg(output));
        CHECK(whole.error + whole.warnings == "");
        const Reading reading = read_input(written_by_ffmpeg("-af 'asetpts=PTS+gte(T\\,2)*12/TB'" + output));
        CHECK(reading.warned("filled with silence"));
        const auto [start, length] = longest_silence(reading);
        CHECK(std::abs(start - 2) < 0.3);
        CHECK(std::abs(length - 12) < 0.03);
    }
}

TEST_CASE("jitter and a wild timestamp add no silence") {
    const std::vector<double> clip = at_unit_scale(stereo_tones(clip_frames));
    const auto dated = [](const std::string& stamps) {
        return read_input(written_by_ffmpeg("-af 'asetnsamples=800,asetpts=" + stamps +
                                            "' -c:a pcm_s16le -f matroska OUT"));
    };
    const Reading jittered = dated("PTS+0.04*random(0)/TB");
    CHECK(jittered.values == clip);
    CHECK(jittered.warnings == "");
    const Reading wild = dated("PTS+gte(T\\,2)*50000/TB");
    CHECK(wild.values == clip);
    CHECK(wild.warned("too much to fill"));
}

TEST_CASE("damage is an error and a cut is not, where ffmpeg decodes") {
    for (const std::string format : {"wv", "tta", "adts", "mpegts", "webm"}) {
        CAPTURE(format);
        const std::string file = written_by_ffmpeg("-ar 48000 -f " + format + " OUT");
        const Reading damaged = read_input(std::string(file).replace(file.size() / 2, 4000, 4000, 'x'));
        // Damage may pass for an element of Matroska that can be skipped, which leaves a gap.
        if (format != "webm" || !damaged.warned("filled with silence"))
            CHECK(damaged.failure() == Contains("damaged"));
        const Reading cut = read_input(file.substr(0, file.size() * 7 / 10));
        CHECK(cut.error == "");
        CHECK(cut.warned("ends early"));
    }
    const std::string brief = written_by_ffmpeg("-t 1 -f adts OUT");
    CHECK(read_input(brief.substr(0, brief.size() * 7 / 10)).warned("ends early"));
    const std::string wma = written_by_ffmpeg("-c:a wmav2 -f asf OUT");
    const Reading cut = read_input(wma.substr(0, wma.size() * 7 / 10));
    CHECK(cut.error == "");
    CHECK(cut.warned("ends early"));
}

TEST_CASE("bytes between the frames of AAC are damage, unless they are a tag") {
    const std::string part = written_by_ffmpeg("-t 1 -f adts OUT");
    CHECK(read_input(part + std::string(500, 'x') + part).failure() == Contains("break off"));
    const Reading tagged = read_input(part + "TAG" + std::string(125, ' ') + part + std::string(500, 'x'));
    CHECK(tagged.error + tagged.warnings == "");
    CHECK(tagged.values.size() == 2 * read_input(part).values.size());
}

TEST_CASE("AAC whose rate changes is refused, or converted part by part") {
    for (const std::string format : {"adts", "mpegts"}) {
        CAPTURE(format);
        const std::string slow = written_by_ffmpeg("-t 1 -c:a aac -f " + format + " OUT");
        const std::string fast = written_by_ffmpeg("-t 1 -ar 48000 -c:a aac -f " + format + " OUT");
        CHECK(read_input(slow + fast).failure() == Contains("48000 Hz"));
        const Reading joined = read_input(slow + fast, {}, {.rate = 16000});
        CHECK(joined.error + joined.warnings == "");
        const std::vector<double> first = read_input(slow, {}, {.rate = 16000}).values;
        const std::vector<double> second = read_input(fast, {}, {.rate = 16000}).values;
        REQUIRE(joined.values.size() == first.size() + second.size());
        CHECK(std::equal(first.begin(), first.end(), joined.values.begin()));
        CHECK(std::abs(joined.values[first.size() + 16000] - second[16000]) < 0.01);
    }
}

TEST_CASE("a broadcast is read from wherever it starts") {
    for (const std::string format : {"mpegts", "mpegts -mpegts_m2ts_mode 1 -c:a ac3", "adts", "ac3"}) {
        CAPTURE(format);
        const std::string file = written_by_ffmpeg("-ar 48000 -f " + format + " OUT");
        CHECK(read_input(file).values.size() >= 2 * 6 * 48000);
        const Reading capture = read_input(file.substr(1001));
        CHECK(capture.error + capture.warnings == "");
        CHECK(capture.values.size() >= 2 * 5 * 48000);
    }
}

TEST_CASE("channels that have no names pass through ffmpeg") {
    const Reading reading = read_input(
        written_by_ffmpeg("-f s16le - | ffmpeg -v error -f s16le -ac 10 -i - -c copy -f matroska OUT"));
    CHECK(reading.values == at_unit_scale(stereo_tones(clip_frames)));
    CHECK(reading.channels() == 10);
}

TEST_CASE("what ffmpeg leaves unread is named, and VOC is left to it") {
    const std::string file = written_by_ffmpeg("-f mp4 OUT");
    CHECK(read_input(file + file).warned("much of the file is left"));
    CHECK(read_input(written_by_ffmpeg("-c:a pcm_s16le -f voc OUT")).values ==
          at_unit_scale(stereo_tones(clip_frames)));
}

}  // namespace
}  // namespace fftpipe::test
