// Compressed audio that is long enough to be decoded in ranges, on several cores.
#include <ogg/ogg.h>
#include <sched.h>
#include <sndfile.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmath>
#include <filesystem>
#include <functional>
#include <map>
#include <random>
#include <thread>

#include "core/arithmetic.hpp"
#include "inputs.hpp"
#include "io/formats/audio/codecs/mpeg_frames.hpp"
#include "io/formats/audio/codecs/ranges.hpp"

namespace fftpipe::test {
namespace {

using doctest::Contains;

/// ffmpeg's options for each. Many channels and a high rate give many ranges for little work.
const std::map<std::string, std::string> encodings{
    {"FLAC", "-t 25 -ar 48000 -f flac OUT"},
    {"FLAC of unstated length",
     "-t 3 -af 'pan=7.1|c0=c0|c3=c1|c7=c0' -ar 48000 -sample_fmt s32 -f flac - >OUT"},
    {"FLAC with silence", "-t 40 -af 'volume=0:enable=between(t\\,2\\,30)' -ar 48000 -f flac OUT"},
    {"MP3", "-t 12 -ar 44100 -q:a 4 -f mp3 OUT"},
    {"MP3 of small frames", "-t 22 -ar 24000 -b:a 8k -f mp3 OUT"},
    {"MP2", "-t 12 -ar 48000 -f mp2 OUT"},
    {"Vorbis", "-t 12 -ar 44100 -c:a libvorbis -f ogg OUT"},
    {"Opus", "-t 18 -ar 48000 -c:a libopus -compression_level 0 -f ogg OUT"},
    {"Opus in SILK mode",
     "-t 33 -ar 16000 -c:a libopus -compression_level 0 -application voip -b:a 12k -f ogg OUT"},
};

/// Rising tones and noise, so that no stretch is like another.
const std::string& encoded(const std::string& name) {
    static std::map<std::string, std::string> files;
    std::string& file = files[name];
    if (file.empty()) {
        file = written_by_ffmpeg(
            "-f lavfi -i 'aevalsrc=0.3*sin(900*t+40*t*t)+0.05*random(0)|0.2*sin(5000*t)*random(1):s=8000,"
            "aformat=s16' -map 1 " +
            encodings.at(name));
    }
    return file;
}

struct Decoded {
    std::string samples;
    std::string remarks;  ///< the warnings and the error
    std::size_t step = 0;
    std::uint64_t skipped = 0;

    bool says(std::string_view text) const { return remarks.find(text) != std::string::npos; }
    std::uint64_t frames() const { return samples.size() / step; }
};

struct Plan {
    std::uint64_t seed = 0;
    std::uint64_t skip = 0;
    /// Is told the frames so far after each read, and ends the reading with false.
    std::function<bool(std::uint64_t)> goes_on = [](std::uint64_t) { return true; };
};

/// Reads anything from a frame to several ranges at a time.
Decoded decode_path(const std::string& path, const Plan& plan = {}) {
    Decoded result;
    WarningLog log;
    std::mt19937_64 random(plan.seed);
    try {
        const auto source = FileEntry(path).open({}, log);
        result.step = source->info().array.step_bytes();
        result.skipped = source->skip(plan.skip);
        constexpr std::size_t most_bytes = 3 * audio::range_bytes;
        const auto buffer = std::make_unique_for_overwrite<std::byte[]>(result.step + most_bytes);
        for (std::size_t bytes = 1; bytes > 0 && plan.goes_on(result.frames());) {
            const std::size_t scale = most_bytes >> random() % 14;
            bytes = source->read({buffer.get(), result.step + random() % scale});
            result.samples.append(reinterpret_cast<const char*>(buffer.get()), bytes);
        }
    } catch (const Error& error) {
        log.text += error.what();
    }
    result.remarks = log.text;
    return result;
}

Decoded decode_file(const std::string& bytes, const Plan& plan = {}) {
    const ScratchFolder folder;
    return decode_path(folder.write("a", bytes), plan);
}

/// A pipe that is left open never ends, so `plan` must.
Decoded decode_pipe(const std::string& bytes, const Plan& plan = {}, bool is_left_open = false) {
    TestPipe pipe;
    const std::jthread writer([&] {
        for (std::size_t at = 0; at < bytes.size() && pipe.send(bytes.substr(at, 3001)); at += 3001) {
        }
        if (!is_left_open) pipe.end();
    });
    Decoded result = decode_path(pipe.path(), plan);
    pipe.stop_reading();
    return result;
}

const Decoded& decoded(const std::string& name) {
    static std::map<std::string, Decoded> results;
    if (!results.contains(name)) results[name] = decode_file(encoded(name));
    return results[name];
}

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

std::vector<std::size_t> places_of(const std::string& mark, const std::string& file) {
    std::vector<std::size_t> places;
    for (std::size_t at = file.find(mark); at != std::string::npos; at = file.find(mark, at + 1))
        places.push_back(at);
    return places;
}

/// Where the pages start, or the blocks or frames that have the first one's sync code and format.
std::vector<std::size_t> packet_starts(const std::string& file) {
    if (file.starts_with("OggS")) return places_of("OggS", file);
    const std::string header = file.substr(file.find(file.starts_with("fLaC") ? "\xFF\xF8" : "\xFF"), 3);
    if (file.starts_with("fLaC")) return places_of(header, file);
    std::vector<std::size_t> starts{file.find(header)};
    while (const auto frame = audio::parse_mpeg_header(std::string_view(file).substr(starts.back())))
        starts.push_back(starts.back() + frame->bytes);
    return starts;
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
