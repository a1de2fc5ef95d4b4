// What the readouts about tones share: a CSV table, or marks on a plot.
#pragma once

#include <set>

#include "commands/psd/psd_plot.hpp"
#include "dsp/tones.hpp"

namespace fftpipe {

class ToneTable : public Readout {
public:
    void take(const Average& average) final;
    void finish(const ArrayInfo& whole) override;

protected:
    /// Its columns are a tone's frequency and amplitude, and then `headings`.
    ToneTable(const Welch& welch, const std::string& headings, const TaskSetup& setup);

    /// Calls `add_row` and `add_mark` for what it finds in one channel of one part.
    virtual void examine(const AveragedSpectrum& spectrum, const ToneSearch& search) = 0;

    void add_row(const Tone& tone, const std::string& cells);
    void add_mark(double cycles_per_sample, double decibels, const std::string& label);

    const Welch& welch() const { return welch_; }
    bool has_rows() const { return has_rows_; }
    /// Of an amplitude, with the gain.
    double decibels_of(const Tone& tone) const;
    /// To a thousandth of a bin.
    std::string frequency_text(double cycles_per_sample) const;
    const char* frequency_unit() const { return fftpipe::frequency_unit(welch_.signal->array); }
    /// Such as "997.00 Hz, -6.0 dB".
    std::string label_of(const Tone& tone) const;
    /// The input, the channel and the part that are being examined, for a message.
    std::string place() const;
    /// A note on that place. Each `kind` is given once for a channel, however many parts it holds for.
    void remark(const std::string& kind, const std::string& text);

private:
    double centre() const { return welch_.signal->array.rate ? welch_.signal->array.centre_frequency : 0; }

    const Welch welch_;
    Reporter& reporter_;
    /// One of these two.
    std::optional<OutputFile> file_;
    std::optional<PsdPlot> plot_;
    /// What is still to be written.
    std::string text_;
    std::vector<std::vector<render::Mark>> marks_;
    bool has_rows_ = false;
    std::optional<double> time_;
    std::size_t channel_ = 0;
    std::set<std::pair<std::size_t, std::string>> remarked_;
};

std::unique_ptr<Readout> list_tones(const Welch& welch, const TaskSetup& setup);
std::unique_ptr<Readout> list_distortion(const Welch& welch, const TaskSetup& setup);

}  // namespace fftpipe
