#include "inputs.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cmath>
#include <csignal>
#include <random>
#include <thread>

#include "io/values/numbers.hpp"

namespace fftpipe::test {

Reading read_path(const std::string& path, const InputOptions& options, const Selection& selection,
                  std::size_t steps) {
    Reading reading;
    WarningLog log;
    try {
        const auto source = select_signal(FileEntry(path).open(options, log), selection, log);
        const ArrayInfo& array = source->info().array;
        const std::uint64_t announced = array.dimensions.front().size;
        std::vector<std::byte> buffer(steps * array.step_bytes());
        std::vector<double>& values = reading.values;
        while (const std::size_t bytes = source->read(buffer)) {
            const std::size_t before = values.size();
            values.resize(before + bytes / size_of(array.type.scalar));
            convert_numbers(std::span(buffer).first(bytes), array.type.scalar,
                            reinterpret_cast<std::byte*>(&values[before]), Scalar::f64);
        }
        const std::uint64_t size = array.dimensions.front().size;
        CHECK((announced == unknown_size || announced == size));
        CHECK(size * array.step_bytes() == values.size() * size_of(array.type.scalar));
        reading.info = source->info();
    } catch (const Error& error) {
        reading = {.error = error.what()};
    }
    reading.warnings = log.text;
    return reading;
}

Reading read_input(const std::string& bytes, const InputOptions& options, const Selection& selection) {
    const ScratchFolder folder;
    Reading file = read_path(folder.write("input", bytes), options, selection);

    TestPipe pipe;
    const std::jthread writer([&] {
        // Pieces that fit no frame, page or line.
        for (std::size_t at = 0; at < bytes.size() && pipe.send(bytes.substr(at, 1013)); at += 1013) {
        }
        pipe.end();
    });
    const Reading piped = read_path(pipe.path(), options, selection, 777);
    pipe.stop_reading();
    INFO(file.error, file.warnings, piped.error, piped.warnings);
    CHECK(piped.values == file.values);
    CHECK(piped.info.array.rate == file.info.array.rate);
    CHECK(piped.error.empty() == file.error.empty());
    if (file.error.empty()) CHECK(piped.warnings.empty() == file.warnings.empty());
    return file;
}

TestPipe::TestPipe() {
    std::signal(SIGPIPE, SIG_IGN);
    std::array<int, 2> ends{};
    REQUIRE(pipe2(ends.data(), O_CLOEXEC) == 0);
    reader_ = Descriptor(ends[0]);
    writer_ = Descriptor(ends[1]);
}

bool TestPipe::send(std::string_view bytes) const {
    return write(writer_.get(), bytes.data(), bytes.size()) == static_cast<ssize_t>(bytes.size());
}

std::string integer_bytes(std::uint64_t value, std::size_t count) {
    return bytes_of(std::vector{value}).substr(0, count);
}

std::vector<std::int16_t> stereo_tones(std::size_t frames) {
    std::mt19937 random(7);
    std::uniform_int_distribution<int> noise(-300, 300);
    std::vector<std::int16_t> samples;
    for (std::size_t frame = 0; frame < frames; ++frame) {
        for (const double step : {0.05, 0.21}) {
            samples.push_back(static_cast<std::int16_t>(12000 * std::sin(step * static_cast<double>(frame)) +
                                                        noise(random)));
        }
    }
    return samples;
}

std::vector<double> at_unit_scale(const std::vector<std::int16_t>& samples) {
    std::vector<double> values(samples.begin(), samples.end());
    for (double& value : values) value /= 32768;
    return values;
}

std::string riff_chunk(const std::string& id, const std::string& body) {
    return id + integer_bytes(body.size(), 4) + body + std::string(body.size() % 2, '\0');
}

std::string stereo_wav_header(std::uint64_t riff_size, std::uint64_t data_size, int bits, int encoding) {
    const std::string format = integer_bytes(encoding, 2) + integer_bytes(2, 2) + integer_bytes(8000, 4) +
                               integer_bytes(2000 * bits, 4) + integer_bytes(bits / 4, 2) +
                               integer_bytes(bits, 2);
    return "RIFF" + integer_bytes(riff_size, 4) + "WAVE" + riff_chunk("fmt ", format) + "data" +
           integer_bytes(data_size, 4);
}

std::string wav_file(const std::string& samples, int bits, int encoding) {
    return stereo_wav_header(36 + samples.size(), samples.size(), bits, encoding) + samples;
}

std::string written_by_ffmpeg(const std::string& output) {
    const ScratchFolder folder;
    folder.write("in.wav", wav_file(bytes_of(stereo_tones(clip_frames))));
    const std::string command = "cd '" + folder / "" + "' && ffmpeg -nostdin -v error -i in.wav " + output;
    REQUIRE_MESSAGE(std::system(command.c_str()) == 0, "these tests need ffmpeg");
    return folder.read("OUT");
}

}  // namespace fftpipe::test
