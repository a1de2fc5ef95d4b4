// Decoding in ranges gives the samples of one decoder, on any cores and from a pipe.
#include <ogg/ogg.h>
#include <sched.h>
#include <sndfile.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmath>
#include <filesystem>
#include <functional>

#include "io/formats/audio/codecs/ranges.hpp"
#include "long_audio.hpp"

namespace fftpipe::test {
namespace {

/// The largest difference. `order` has libsndfile's place of each channel.
double distance_from_sndfile(const std::string& bytes, const std::vector<std::size_t>& order = {0}) {
    const ScratchFolder folder;
    const std::string path = folder.write("a", bytes);
    const std::vector<double> values = read_path(path, {}, {}, 100000).values;
    SF_INFO info{};
    SNDFILE* file = sf_open(path.c_str(), SFM_READ, &info);
    REQUIRE(file != nullptr);
    std::vector<double> expected(values.size() + info.channels);
    expected.resize(sf_read_double(file, expected.data(), static_cast<sf_count_t>(expected.size())));
    sf_close(file);
    REQUIRE(values.size() == expected.size());
    double distance = 0;
    for (std::size_t i = 0; i < values.size(); ++i) {
        const std::size_t channel = i % order.size();
        distance = std::max(distance, std::abs(values[i] - expected[i - channel + order[channel]]));
    }
    return distance;
}

/// A child has a pool of its own, which has no threads yet.
bool holds_in_child(const std::function<bool()>& test) {
    const pid_t child = fork();
    if (child == 0) _exit(test() ? 0 : 1);
    int status = -1;
    waitpid(child, &status, 0);
    return status == 0;
}

bool keep_to_one_core() {
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    return sched_setaffinity(0, sizeof one, &one) == 0;
}

TEST_CASE("all cores, one core and a pipe give the same samples") {
    for (const auto& encoding : encodings) {
        const std::string& name = encoding.first;
        CAPTURE(name);
        const Decoded& whole = decoded(name);
        CHECK(whole.remarks == "");
        CHECK(whole.samples.size() > 2 * audio::range_bytes);
        CHECK((decode_file(encoded(name), {.seed = 1}).samples == whole.samples));
        CHECK((decode_pipe(encoded(name), {.seed = 2}).samples == whole.samples));
        CHECK(holds_in_child([&] {
            return keep_to_one_core() && decode_file(encoded(name), {.seed = 3}).samples == whole.samples;
        }));
    }
}

TEST_CASE("ranges give the samples that libsndfile decodes in one go") {
    for (const auto& encoding : encodings) {
        CAPTURE(encoding.first);
        CHECK(distance_from_sndfile(encoded(encoding.first)) < (encoding.first == "Opus" ? 1e-5 : 1e-6));
    }
}

TEST_CASE("surround Opus has the samples of one decoder, whichever modes its streams are in") {
    for (const std::string options : {"-b:a 70k -application voip", "-b:a 400k -frame_duration 60"}) {
        CAPTURE(options);
        const std::string file =
            written_by_ffmpeg("-af 'pan=3.0|c0=c0|c1=c0|c2=c1' -ar 48000 -c:a libopus -compression_level 0 " +
                              options + " -f ogg OUT");
        CHECK(distance_from_sndfile(file, {0, 2, 1}) < 1e-5);
    }
}

TEST_CASE("Opus has the gain and the rate that its header asks for") {
    const std::string file = written_by_ffmpeg("-t 1 -c:a libopus -f ogg OUT");
    for (const int rate : {8000, 11025, 16000, 22050, 44100, 96000}) {
        CAPTURE(rate);
        std::string changed = file;
        changed.replace(28 + 12, 6, integer_bytes(rate, 4) + integer_bytes(-1500, 2));
        auto* const bytes = reinterpret_cast<unsigned char*>(changed.data());
        ogg_page page{bytes, 28, bytes + 28, bytes[27]};
        ogg_page_checksum_set(&page);
        CHECK(distance_from_sndfile(changed) < 1e-5);
    }
}

TEST_CASE("a live pipe gives all that has arrived") {
    for (const auto& encoding : encodings) {
        CAPTURE(encoding.first);
        const std::string& file = encoded(encoding.first);
        const std::vector<std::size_t> starts = packet_starts(file);
        const std::string arrived = file.substr(0, starts.at(starts.size() * 3 / 4) + 10);
        const Decoded due = decode_file(arrived);
        const auto is_due = [&](std::uint64_t frames) { return frames < due.frames(); };
        CHECK((decode_pipe(arrived, {.goes_on = is_due}, true).samples == due.samples));
    }
}

TEST_CASE("a short clip and a short excerpt start no thread") {
    const auto threads = [] {
        return std::distance(std::filesystem::directory_iterator("/proc/self/task"), {});
    };
    for (const std::string format : {"flac", "mp3", "ogg", "opus"}) {
        CAPTURE(format);
        const std::string clip = written_by_ffmpeg("-f " + format + " - >OUT");
        CHECK(holds_in_child([&] {
            const auto before = threads();
            return decode_file(clip).frames() >= clip_frames && threads() == before;
        }));
    }
    for (const auto& encoding : encodings) {
        CAPTURE(encoding.first);
        const ScratchFolder folder;
        const std::string path = folder.write("a", encoded(encoding.first));
        CHECK(holds_in_child([&] {
            const auto before = threads();
            return !read_path(path, {}, {.start = 1.5, .duration = 0.1}).values.empty() &&
                   threads() == before;
        }));
    }
}

}  // namespace
}  // namespace fftpipe::test
