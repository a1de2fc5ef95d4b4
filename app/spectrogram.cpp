#include "pipeline/transforms/spectrogram.hpp"

#include "command.hpp"
#include "job_options.hpp"
#include "picture_options.hpp"

namespace fftpipe {
namespace {

constexpr CountRange band_counts{1, limits::bands};

Choices<const Recipe*> preset_choices() {
    Choices<const Recipe*> choices;
    for (const Recipe& preset : presets()) choices.emplace_back(preset.name, &preset);
    return choices;
}

class SpectrogramCommand final : public JobCommand {
    void declare_own(OptionList& options) override {
        declare_frame_options(options, given_.frames, "2048, or what suits a picture");
        declare_number_options(options);
        declare_picture_options(options, picture_);
        declare_signal_axis(options, given_.axis);
        declare_selection_options(options, shared.selection);
    }

    void declare_number_options(OptionList& options) {
        options.group("Numbers");
        options.choice("--preset", "That program's log-mel features; other options win", given_.preset,
                       preset_choices());
        options.choice("--value", "What to write of each bin or band [db]", given_.value, value_choice_names);
        declare_floor_option(options, given_.floor, "1e-10 for audio and mel bands");
        options.count("--mel", "M", "Sum the bins into M mel bands", given_.mel, band_counts);
        options.number("--fmin", "HZ", "The lowest frequency", given_.fmin, Sign::any);
        options.number("--fmax", "HZ", "The highest frequency [half the rate]", given_.fmax, Sign::any);
        options.choice("--mel-scale", "[slaney]", given_.mel_scale,
                       Choices<MelScale>{{"slaney", MelScale::slaney}, {"htk", MelScale::htk}});
        options.choice("--mel-norm", "Bands of equal area, or of equal height [slaney]", given_.mel_norm,
                       Choices<MelNorm>{{"slaney", MelNorm::slaney}, {"none", MelNorm::none}});
        options.count("--mfcc", "K", "K cepstral coefficients of the mel bands, 128 by default", given_.mfcc,
                      band_counts);
        options.number("--top-db", "D", "A floor D dB below the channel's maximum", given_.top_db,
                       Sign::not_negative);
    }

    Job make_job(JobOptions options) const override {
        return picture_or_numbers(given_, picture_, std::move(options));
    }

    SpectrogramOptions given_;
    PictureOptions picture_;
};

}  // namespace

JobCommandEntry spectrogram_command() {
    return {{"spectrogram",
             "Levels over time and frequency, as a picture or as numbers",
             {"fftpipe spectrogram song.flac -o song.png",
              "fftpipe spectrogram talk.mp3 --preset whisper -o talk.npy",
              "fftpipe spectrogram talk.wav -n 400 --hop 160 --mel 80 --top-db 80 -o talk.npy",
              "rtl_sdr - | fftpipe spectrogram --from cu8 --rate 2.048e6 -n 1024 | ./waterfall"}},
            [] { return std::make_unique<SpectrogramCommand>(); }};
}

}  // namespace fftpipe
