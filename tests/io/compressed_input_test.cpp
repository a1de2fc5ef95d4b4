#include <sndfile.h>

#include <cmath>
#include <future>

#include "inputs.hpp"

namespace fftpipe::test {
namespace {

using doctest::Contains;

std::string written_by_sndfile(int format, const std::vector<std::int16_t>& samples, int channels = 2) {
    const ScratchFolder folder;
    SF_INFO info{.samplerate = 16000, .channels = channels, .format = format};
    SNDFILE* file = sf_open((folder / "clip").c_str(), SFM_WRITE, &info);
    REQUIRE(file != nullptr);
    sf_write_short(file, samples.data(), static_cast<sf_count_t>(samples.size()));
    sf_close(file);
    return folder.read("clip");
}

/// Of a lossy copy from the clip, relative to its size.
double distance_from_clip(const std::vector<double>& values) {
    const std::vector<double> clip = at_unit_scale(stereo_tones(clip_frames));
    REQUIRE(values.size() == clip.size());
    double error = 0;
    double energy = 0;
    for (std::size_t i = 0; i < clip.size(); ++i) {
        error += std::pow(values[i] - clip[i], 2);
        energy += std::pow(clip[i], 2);
    }
    return std::sqrt(error / energy);
}

void check_cut(const std::string& file) {
    const std::vector<double> whole = read_input(file).values;
    const Reading cut = read_input(file.substr(0, file.size() * 8 / 10 + 1));
    CHECK(cut.warned("ends early"));
    REQUIRE(cut.values.size() > whole.size() / 4);
    REQUIRE(cut.values.size() < whole.size());
    CHECK(std::equal(cut.values.begin(), cut.values.end(), whole.begin()));
}

void check_joined_cut_and_damaged(const std::string& file) {
    const Reading single = read_input(file);
    CHECK(single.error + single.warnings == "");
    CHECK(distance_from_clip(single.values) < 0.2);
    std::vector<double> twice = single.values;
    twice.insert(twice.end(), single.values.begin(), single.values.end());
    const Reading joined = read_input(file + "TAG" + std::string(125, 'x') + file);
    CHECK(joined.error + joined.warnings == "");
    CHECK(joined.values == twice);
    CHECK(read_input(file + file).values == twice);
    check_cut(file);
    CHECK(read_input(std::string(file).replace(file.size() / 2, 600, 600, 'x')).failure() ==
          Contains("damaged"));
}

TEST_CASE("lossless formats give their samples exactly, and warn when cut") {
    const std::vector<std::int16_t> samples = stereo_tones(clip_frames);
    for (const int container :
         std::array<int, 8>{SF_FORMAT_CAF, SF_FORMAT_NIST, SF_FORMAT_FLAC, SF_FORMAT_AIFF, SF_FORMAT_AU,
                            SF_FORMAT_W64, SF_FORMAT_WAVEX, SF_FORMAT_WAV | int{SF_ENDIAN_BIG}}) {
        CAPTURE(container);
        const std::string file = written_by_sndfile(container | SF_FORMAT_PCM_16, samples);
        const Reading reading = read_input(file);
        CHECK(reading.values == at_unit_scale(samples));
        CHECK(reading.info.array.type.scalar == Scalar::s16);
        CHECK(reading.warnings == "");
        CHECK(read_input(file + file).values.size() == 2 * samples.size());
        check_cut(file);
    }
}

TEST_CASE("streamed and unfinished AIFF, CAF and Wave64 files are read to their end") {
    const std::vector<double> clip = at_unit_scale(stereo_tones(clip_frames));
    for (const std::string format : {"aiff", "caf", "w64"}) {
        CAPTURE(format);
        const Reading piped = read_input(written_by_ffmpeg("-f " + format + " - | cat > OUT"));
        CHECK(piped.values == clip);
        CHECK(piped.warnings == "");
        std::string stale = written_by_ffmpeg("-f " + format + " OUT");
        // The size is some 0x2EE00, in either byte order.
        const std::size_t size = stale.find('\xEE', stale.find(format == "aiff" ? "SSND" : "data"));
        stale[size] = 0;
        CHECK(read_input(stale).values == clip);
        CHECK(read_input(stale).warned("more samples than its header"));
    }
}

TEST_CASE("a missing FLAC block or Ogg page is damage") {
    for (const auto& [format, mark] : {std::pair{"flac", "\xFF\xF8"}, {"ogg", "OggS"}}) {
        std::string file = written_by_ffmpeg(std::string("-f ") + format + " OUT");
        const std::size_t start = file.find(mark, file.size() / 2);
        CHECK(read_input(file.erase(start, file.find(mark, start + 1) - start)).failure() ==
              Contains("damaged"));
    }
}

TEST_CASE("FLAC is written at any rate that it can state") {
    const ScratchFolder folder;
    write_array({folder / "a.flac"}, mono_or_more(2, 1, 70001), {0.5, -0.25});
    const Reading reading = read_path(folder / "a.flac");
    CHECK(reading.info.array.rate == 70001);
    CHECK(reading.values == std::vector{0.5, -0.25});
}

TEST_CASE("joined files give every part, cut ones a warning, and damaged ones an error") {
    const std::vector<std::int16_t> samples = stereo_tones(clip_frames);
    SUBCASE("FLAC") {
        check_joined_cut_and_damaged(written_by_sndfile(SF_FORMAT_FLAC | SF_FORMAT_PCM_16, samples));
    }
    SUBCASE("FLAC of unstated length") {
        check_joined_cut_and_damaged(written_by_ffmpeg("-f flac - | cat > OUT"));
    }
    SUBCASE("Vorbis") {
        check_joined_cut_and_damaged(written_by_sndfile(SF_FORMAT_OGG | SF_FORMAT_VORBIS, samples));
    }
    SUBCASE("Opus") {
        check_joined_cut_and_damaged(written_by_sndfile(SF_FORMAT_OGG | SF_FORMAT_OPUS, samples));
    }
    SUBCASE("MP3") {
        check_joined_cut_and_damaged(written_by_ffmpeg("-b:a 32k -f mp3 OUT"));
    }
}

TEST_CASE("joined files that libsndfile reads whole give every part too") {
    for (const int format :
         {SF_FORMAT_AIFF | SF_FORMAT_PCM_16, SF_FORMAT_AU | SF_FORMAT_ULAW, SF_FORMAT_WAV | SF_FORMAT_ULAW}) {
        CAPTURE(format);
        const std::string file = written_by_sndfile(format, stereo_tones(3000));
        const Reading joined = read_input(file + file);
        CHECK(joined.error + joined.warnings == "");
        CHECK(joined.values.size() == 2 * 2 * 3000);
    }
}

TEST_CASE("a VBR MP3 without a length is read to its end, from wherever it starts") {
    const std::string file = written_by_ffmpeg("-q:a 2 -id3v2_version 0 -f mp3 - | cat > OUT");
    CHECK(read_input(file).values.size() >= 2 * clip_frames);
    const Reading capture = read_input(file.substr(100));
    CHECK(capture.values.size() >= 2 * (clip_frames - 576));
    CHECK(capture.warnings == "");
}

TEST_CASE("Opus whose clock starts late loses its pre-skip all the same") {
    const Reading reading =
        read_input(written_by_ffmpeg("-c:a libopus -f webm - | ffmpeg -v error -i - -c copy -f opus OUT"));
    REQUIRE(reading.values.size() >= 2 * clip_frames);
    CHECK(distance_from_clip({reading.values.begin(), reading.values.begin() + 2 * clip_frames}) < 0.2);
}

TEST_CASE("streamed ADPCM ends where its input does") {
    std::string file = written_by_sndfile(SF_FORMAT_WAV | SF_FORMAT_IMA_ADPCM, stereo_tones(clip_frames));
    const std::vector<double> whole = read_input(file).values;
    check_cut(file);
    file.replace(file.find("data") + 4, 4, 4, '\xFF');
    CHECK(read_input(file).values == whole);
}

TEST_CASE("5.1 Vorbis comes in the channel order of WAV") {
    std::vector<std::int16_t> samples;
    for (int frame = 0; frame < 8000; ++frame) {
        for (int channel = 1; channel <= 6; ++channel)
            samples.push_back(static_cast<std::int16_t>(channel * 4000 * std::cos(0.02 * (frame - 4000))));
    }
    const Reading reading = read_input(written_by_sndfile(SF_FORMAT_OGG | SF_FORMAT_VORBIS, samples, 6));
    std::vector<long> order(6);
    for (int channel = 0; channel < 6; ++channel)
        order[channel] = std::lround(reading.values.at(6 * 4000 + channel) * 32768 / 4000);
    CHECK(order == std::vector<long>{1, 3, 2, 6, 4, 5});
}

TEST_CASE("other formats go through ffmpeg, whatever their name") {
    const std::string file = written_by_ffmpeg("-c:a alac -movflags +faststart -f ipod OUT");
    const ScratchFolder folder;
    const std::string path = folder.write("-a: $(b); c.mp3", file);
    CHECK(read_path(path).values == at_unit_scale(stereo_tones(clip_frames)));
    check_cut(file);
    CHECK(read_path(folder.write("stub", file.substr(0, 30))).failure() == Contains("MP4"));

    const std::string programs = std::getenv("PATH");
    setenv("PATH", (folder / "").c_str(), 1);
    CHECK(read_path(path).failure() == Contains("MP4 (M4A) file needs ffmpeg"));
    setenv("PATH", programs.c_str(), 1);
}

TEST_CASE("many threads decode at once") {
    const std::vector<std::int16_t> samples = stereo_tones(3000);
    const ScratchFolder folder;
    const std::string path =
        folder.write("a.flac", written_by_sndfile(SF_FORMAT_FLAC | SF_FORMAT_PCM_16, samples));
    const auto read_resampled = [&] { return read_path(path, {}, {.mono = true, .rate = 22050}).values; };
    std::vector<std::future<std::vector<double>>> results(16);
    for (auto& result : results) result = std::async(std::launch::async, read_resampled);
    const std::vector<double> expected = read_resampled();
    CHECK(expected.size() == 4135);
    for (auto& result : results) CHECK(result.get() == expected);
}

}  // namespace
}  // namespace fftpipe::test
