#include "pipeline/summaries/psd.hpp"

#include "command.hpp"
#include "job_options.hpp"
#include "picture_options.hpp"

namespace fftpipe {
namespace {

class PsdCommand final : public JobCommand {
    void declare_own(OptionList& options) override {
        options.group("Segments");
        options.count("-n", "N", "Samples in a segment [4096; for --peaks, as many as the input allows]",
                      given_.frames.length, {2, frame_lengths.highest});
        options.count("--hop", "N",
                      "Samples from a segment to the next [half of n, or less to span a short input]",
                      given_.frames.hop, {1, frame_lengths.highest});
        declare_window_option(options, given_.frames.window);
        options.flag("--detrend", "Subtract each segment's mean", given_.detrend);

        options.group("Numbers");
        options.choice("--scaling", "Power per hertz, or the power of a tone [density]", given_.density,
                       Choices<bool>{{"density", true}, {"spectrum", false}});
        options.choice("--value", "Decibels, or plain power [db]", given_.decibels,
                       Choices<bool>{{"db", true}, {"power", false}});
        declare_floor_option(options, given_.floor, "none");
        options.count("--peaks", "K", "List the K strongest tones, with their peak amplitudes", given_.peaks,
                      {1, 10000});
        options.number("--fmin", "HZ", "The lowest frequency to keep", given_.limits.lowest, Sign::any);
        options.number("--fmax", "HZ", "The highest frequency to keep", given_.limits.highest, Sign::any);

        declare_plot_options(options, given_.plot);
        declare_signal_axis(options, given_.axis);
        declare_selection_options(options, shared.selection);
    }

    Job make_job(JobOptions options) const override { return psd_job(given_, std::move(options)); }

    PsdOptions given_;
};

}  // namespace

JobCommandEntry psd_command() {
    return {{"psd",
             "The average spectrum by Welch's method, or its strongest tones",
             {"fftpipe psd scope.csv --peaks 3", "fftpipe psd hum.wav -n 16384 --scale log -o hum.png",
              "fftpipe psd capture.cu8 --rate 2.048e6 > capture.csv"}},
            [] { return std::make_unique<PsdCommand>(); }};
}

}  // namespace fftpipe
