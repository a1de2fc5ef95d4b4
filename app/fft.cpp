// fft and ifft, which have the same options.
#include "pipeline/transforms/fft.hpp"

#include "command.hpp"
#include "core/spellings.hpp"
#include "job_options.hpp"

namespace fftpipe {
namespace {

class FftCommand final : public JobCommand {
public:
    explicit FftCommand(Direction direction) : forward_(direction == Direction::forward) {}

private:
    void declare_own(OptionList& options) override {
        options.group("Transform");
        options.count("-n", "N", "Work in consecutive frames of N samples [the whole signal, or each row]",
                      fft_.frame, sample_counts);
        options
            .add("--length", "L[,M...]|pow2", "Zero-pad or crop each row to this length",
                 [this](const std::string& text) { set_lengths(text); })
            .choices = {"pow2"};
        options.flag("--real",
                     forward_ ? "Only the n/2 + 1 bins of a real signal, as rfft"
                              : "From n/2 + 1 bins to a real signal, as irfft",
                     fft_.real);
        options
            .add("--axis", "A[,B...]|all", "The axes to transform [the last that is longer than 1]",
                 [this](const std::string& text) { set_axes(text); })
            .choices = {"all"};
        options.choice("--norm", "As in NumPy; none scales neither direction [backward]", fft_.norm,
                       norm_names);
        options.choice("--value", "What to write of each result [complex]", fft_.value, value_choice_names);
        declare_floor_option(options, fft_.floor, "none");
        options.flag("--shift",
                     forward_ ? "Put frequency 0 in the middle" : "The input has frequency 0 in the middle",
                     fft_.shift);
        if (forward_) declare_selection_options(options, shared.selection);
    }

    Job make_job(JobOptions options) const override {
        return job_of(forward_ ? fft_task : ifft_task, fft_, std::move(options));
    }

    void set_lengths(const std::string& text) {
        for (const std::string& length : split_list(text)) {
            fft_.lengths.push_back(length == "pow2" ? next_power_of_two : parse_count(length, sample_counts));
        }
    }

    void set_axes(const std::string& text) {
        fft_.all_axes = text == "all";
        if (fft_.all_axes) return;
        for (const std::string& axis : split_list(text)) fft_.axes.push_back(parse_axis(axis));
    }

    const bool forward_;
    FftOptions fft_;
};

}  // namespace

JobCommandEntry fft_command() {
    return {{"fft",
             "The Fourier transform of a signal, its frames, or the axes of an array",
             {"seq 8 | fftpipe fft", "fftpipe fft song.flac --real --value db -o spectrum.csv",
              "fftpipe fft frames.cf32 -n 1024 --layout block > spectra.bin",
              "fftpipe fft image.npy --axis all --shift -o spectrum.npy"}},
            [] { return std::make_unique<FftCommand>(Direction::forward); }};
}

JobCommandEntry ifft_command() {
    return {{"ifft",
             "The inverse of fft. What fft wrote as .npy or with -p needs no options",
             {"fftpipe fft voice.wav --real -p | fftpipe ifft -o back.wav",
              "fftpipe ifft spectrum.npy -o signal.npy",
              "fftpipe ifft spectra.bin --from cf32 -n 1024 --input-layout block > frames.cf32"}},
            [] { return std::make_unique<FftCommand>(Direction::inverse); }};
}

}  // namespace fftpipe
