#include "commands/transfer/response.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <numbers>
#include <numeric>

#include "commands/common/pooled_power.hpp"
#include "io/values/numbers.hpp"
#include "run/stages.hpp"

namespace fftpipe {
namespace {

/// Adds up the device's sums in double, so that a long signal loses no precision.
class ResponseEstimator final : public SinkFilter {
public:
    ResponseEstimator(std::unique_ptr<Sink> next, const Measurement& measurement, Reporter* reporter)
        : SinkFilter(std::move(next)),
          measurement_(measurement),
          reporter_(reporter),
          sums_(measurement.pairs * rows_of_pair * measurement.bins.size) {}

    void write(std::span<const std::byte> values) override {
        for_each_row(values, measurement_.precision, sums_.size(), [&](auto sums) { add_row(sums_, sums); });
    }

    void finish(const ArrayInfo& whole) override {
        std::vector<ResponseBin> all;
        for (std::size_t pair = 0; pair < measurement_.pairs; ++pair) estimate(pair, all);
        note_delay();
        if (measurement_.segments() == 1) {
            reporter_->warning(
                message("{}: it makes only one segment, so the coherence is 1 whatever the noise; "
                        "lower `n`",
                        measurement_.signal->name));
        }
        pass_on(std::as_bytes(std::span(all)));
        SinkFilter::finish(whole);
    }

private:
    static constexpr std::size_t rows_of_pair = 4;

    std::span<const double> row(std::size_t pair, std::size_t index) const {
        return std::span(sums_).subspan((pair * rows_of_pair + index) * measurement_.bins.size,
                                        measurement_.bins.size);
    }

    std::complex<double> cross_at(std::size_t pair, std::size_t bin) const {
        return {row(pair, 2)[bin], row(pair, 3)[bin]};
    }

    /// A delay turns the phase by the same angle from each bin to the next. One of a sixteenth of a Hann
    /// window takes 0.2 dB off the gain, and one beyond the window leaves nothing coherent.
    void note_delay() const {
        const auto length = static_cast<double>(measurement_.framing.length);
        for (std::size_t pair = 0; pair < measurement_.pairs; ++pair) {
            const double total = std::accumulate(row(pair, 1).begin(), row(pair, 1).end(), 0.0);
            double coherent = 0;
            std::complex<double> turn;
            for (std::size_t bin = 1; bin < measurement_.bins.size; ++bin) {
                if (row(pair, 0)[bin] > 0) coherent += std::norm(cross_at(pair, bin)) / row(pair, 0)[bin];
                turn += cross_at(pair, bin - 1) * std::conj(cross_at(pair, bin));
            }
            const double delay = std::arg(turn) / (2 * std::numbers::pi) * length;
            if (coherent == 0 || (coherent > total / 10 && std::abs(delay) < length / 16)) continue;
            return reporter_->note(
                message("{}: {}. A delay that is not far shorter than the segment of {} lowers the gain and "
                        "the coherence; "
                        "raise `n`",
                        measurement_.signal->name,
                        coherent > total / 10 ? fmt::format("it is delayed by about {:.0f} samples", delay)
                                              : "hardly any of it follows from the stimulus",
                        length));
        }
    }

    void estimate(std::size_t pair, std::vector<ResponseBin>& all) const {
        // Below this lie the transform's rounding errors, which a periodic stimulus makes coherent.
        const double least =
            (measurement_.precision == Scalar::f64 ? 1e-30 : 1e-13) * std::ranges::max(row(pair, 0));
        if (least == 0) reporter_->warning(measurement_.signal->name + ": its stimulus is silent");
        for (std::size_t i = 0; i < measurement_.kept_bins; ++i) {
            const std::size_t bin = measurement_.first_bin + i;
            const double stimulus = row(pair, 0)[bin];
            const double response = row(pair, 1)[bin];
            const std::complex<double> cross = cross_at(pair, bin);
            ResponseBin& result = all.emplace_back();
            if (stimulus <= least || response == 0) continue;
            result = {cross / stimulus,
                      std::min(std::abs(cross) / stimulus * (std::abs(cross) / response), 1.0)};
        }
    }

    const Measurement measurement_;
    Reporter* const reporter_;
    std::vector<double> sums_;
};

class ResponseNumbers final : public SinkFilter {
public:
    ResponseNumbers(std::unique_ptr<Sink> next, SampleType type) : SinkFilter(std::move(next)), type_(type) {}

    void write(std::span<const std::byte> values) override {
        std::vector<double> numbers;
        for (const auto& [response, coherence] : response_bins(values)) {
            numbers.push_back(type_.complex ? response.real() : coherence);
            if (type_.complex) numbers.push_back(response.imag());
        }
        std::vector<std::byte> stored(numbers.size() * size_of(type_.scalar));
        convert_numbers(std::as_bytes(std::span(numbers)), Scalar::f64, stored.data(), type_.scalar);
        pass_on(stored);
    }

private:
    const SampleType type_;
};

class ResponseTable final : public Sink {
public:
    ResponseTable(OutputFile file, Measurement measurement)
        : file_(std::move(file)), measurement_(std::move(measurement)) {}

    void write(std::span<const std::byte> values) override {
        const ArrayInfo& signal = measurement_.signal->array;
        const bool several = measurement_.pairs > 1;
        const int digits = measurement_.precision == Scalar::f64 ? 15 : 8;
        std::string table = fmt::format("{}{},gain_db,phase_deg,coherence\n", several ? "channel," : "",
                                        frequency_heading(signal));
        std::uint64_t index = 0;
        for (const ResponseBin& bin : response_bins(values)) {
            if (several)
                table += fmt::format("{},", measurement_.first_channel + index / measurement_.kept_bins);
            const std::uint64_t place = measurement_.first_bin + index++ % measurement_.kept_bins;
            table += fmt::format("{1},{2:.{0}g},{3:.{0}g},{4:.{0}g}\n", digits,
                                 signal.position(measurement_.bins, place), bin.gain_db(),
                                 bin.phase_degrees(), bin.coherence);
        }
        file_.write(table);
    }

    void finish(const ArrayInfo&) override { file_.commit(); }

private:
    OutputFile file_;
    const Measurement measurement_;
};

}  // namespace

double ResponseBin::gain_db() const {
    return response == 0.0 ? 10 * std::log10(double{FLT_MIN}) : 20 * std::log10(std::abs(response));
}

double ResponseBin::phase_degrees() const {
    // Adding 0 turns -0 into 0, which would else give -180 for half of the real responses.
    return std::atan2(response.imag() + 0, response.real() + 0) * 180 / std::numbers::pi;
}

Stage estimate_response(const Measurement& measurement, Reporter& reporter) {
    return stage_of<ResponseEstimator>(measurement, &reporter);
}

Stage response_as_numbers(SampleType type) {
    return stage_of<ResponseNumbers>(type);
}

std::unique_ptr<Sink> open_response_table(OutputFile file, const Measurement& measurement) {
    return std::make_unique<ResponseTable>(std::move(file), measurement);
}

}  // namespace fftpipe
