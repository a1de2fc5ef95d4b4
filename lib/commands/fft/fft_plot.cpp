// The transform of a whole signal as a line plot.
#include "commands/common/levels.hpp"
#include "commands/common/pooled_power.hpp"
#include "commands/common/spectrum_plot.hpp"
#include "commands/fft/fft.hpp"

namespace fftpipe {
namespace {

class FftPlot final : public Sink {
public:
    FftPlot(OutputFile file, const SourceInfo& signal, const FftSettings& fft, const ArrayInfo& spectra)
        : spectra_(spectra),
          bins_(spectra_.dimensions.back()),
          plot_(std::move(file), signal, fft.plot,
                frequency_axis(signal, scale_of(fft.plot, render::Scale::linear), {},
                               signal.array.rate.value_or(1) / static_cast<double>(bins_.grid.divisions)),
                false),
          scale_{fft.value == "db"      ? fmt::format("Magnitude ({})", unit_label(fft.levels, "dB"))
                 : fft.value == "phase" ? "Phase (radians)"
                 : fft.value == "power" ? "Power"
                                        : "Magnitude",
                 fft.value == "db"} {
        const std::uint64_t length = bins_.grid.divisions;
        const Framing whole{length, std::min(length, signal.array.dimensions.front().size), length,
                            fft.window.value_or("rect")};
        caption_ = fmt::format("{}  ·  norm {}", caption_of(signal.array, whole),
                               fft.norm.empty() ? "backward" : fft.norm);
    }

    void write(std::span<const std::byte> values) override {
        for_each_row(values, spectra_.type.scalar, bins_.size, [&](auto row) {
            plot_.add({row.size(), [&](std::size_t bin) { return spectra_.position(bins_, bin); },
                       [&](std::size_t bin) { return static_cast<double>(row[bin]); }});
        });
    }

    void finish(const ArrayInfo&) override {
        plot_.draw(scale_, caption_);
        plot_.commit();
    }

private:
    const ArrayInfo spectra_;
    const Dimension& bins_;
    SpectrumPlot plot_;
    const ValueScale scale_;
    std::string caption_;
};

}  // namespace

void check_fft_plot(const FftSettings& fft, const JobOptions& options) {
    if (fft.n || fft.seconds.n) {
        throw UsageError(
            message("a line plot holds one transform, and `n` makes many. psd draws their "
                    "average, and spectrogram all of them"));
    }
    if (fft.all_axes || fft.axis.size() > 1)
        throw UsageError(message("a line plot has one axis of frequency, so name one `axis`"));
    if (fft.value == "complex")
        throw UsageError(
            message("a line plot cannot show complex values; leave out `value`, or give another"));
    if (fft.plot.range && !fft.value.empty() && fft.value != "db")
        throw UsageError(message("`range` needs `value` db"));
    refuse_f16_powers(options);
}

FftSettings as_plotted(FftSettings fft, bool complex_signal) {
    if (fft.value.empty()) fft.value = "db";
    fft.real = fft.real || !complex_signal;
    fft.shift = complex_signal;
    return fft;
}

void plot_fft(Task& task, const FftSettings& fft, const TaskSetup& setup) {
    task.compose_output([fft, setup, &signal = task.source->info()](const ArrayInfo& spectra) {
        return std::make_unique<FftPlot>(setup.destination.open_file(), signal, fft, spectra);
    });
}

}  // namespace fftpipe
