#include "long_audio.hpp"

#include <random>
#include <thread>

#include "io/formats/audio/codecs/mpeg_frames.hpp"
#include "io/formats/audio/codecs/ranges.hpp"

namespace fftpipe::test {
namespace {

std::vector<std::size_t> places_of(const std::string& mark, const std::string& file) {
    std::vector<std::size_t> places;
    for (std::size_t at = file.find(mark); at != std::string::npos; at = file.find(mark, at + 1))
        places.push_back(at);
    return places;
}

}  // namespace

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

Decoded decode_path(const std::string& path, const Plan& plan) {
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

Decoded decode_file(const std::string& bytes, const Plan& plan) {
    const ScratchFolder folder;
    return decode_path(folder.write("a", bytes), plan);
}

Decoded decode_pipe(const std::string& bytes, const Plan& plan, bool is_left_open) {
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

std::vector<std::size_t> packet_starts(const std::string& file) {
    if (file.starts_with("OggS")) return places_of("OggS", file);
    const std::string header = file.substr(file.find(file.starts_with("fLaC") ? "\xFF\xF8" : "\xFF"), 3);
    if (file.starts_with("fLaC")) return places_of(header, file);
    std::vector<std::size_t> starts{file.find(header)};
    while (const auto frame = audio::parse_mpeg_header(std::string_view(file).substr(starts.back())))
        starts.push_back(starts.back() + frame->bytes);
    return starts;
}

}  // namespace fftpipe::test
