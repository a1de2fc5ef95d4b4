#include "commands/filters/taps.hpp"

#include <algorithm>
#include <cmath>

#include "commands/common/two_signals.hpp"
#include "signal/signal_reader.hpp"

namespace fftpipe {
namespace {

/// As they flow: sample by sample.
std::vector<double> all_numbers(const std::shared_ptr<Source>& signal) {
    const ArrayInfo& array = signal->info().array;
    std::vector<double> numbers;
    if (const std::uint64_t samples = array.dimensions.front().size; samples != unknown_size)
        numbers.reserve(samples * array.step_bytes() / size_of(array.type.scalar));
    SignalReader reader(signal, Scalar::f64);
    for (auto bytes = reader.read(unknown_size); !bytes.empty(); bytes = reader.read(unknown_size)) {
        const auto* const first = reinterpret_cast<const double*>(bytes.data());
        numbers.insert(numbers.end(), first, first + bytes.size() / sizeof(double));
    }
    return numbers;
}

Taps read_taps(View view, bool matched) {
    const std::shared_ptr<Source> signal = std::move(view.source);
    const std::vector<double> numbers = all_numbers(signal);
    Taps taps{signal->info(), view.channels};
    const bool complex = taps.signal.array.type.complex;
    const std::size_t parts = complex ? 2 : 1;
    const std::uint32_t channels = view.channels.count();
    const std::size_t length = numbers.size() / parts / channels;
    std::vector<double> planes(numbers.size());
    for (std::size_t channel = 0; channel < channels; ++channel) {
        for (std::size_t tap = 0; tap < length; ++tap) {
            const double* const from =
                &numbers[((matched ? length - 1 - tap : tap) * channels + channel) * parts];
            double* const to = &planes[(channel * length + tap) * parts];
            to[0] = from[0];
            if (complex) to[1] = matched ? -from[1] : from[1];
        }
    }
    for (const double number : numbers) taps.peak = std::max(taps.peak, std::abs(number));
    taps.filter = {std::make_shared<const std::vector<double>>(std::move(planes)), complex, channels};
    return taps;
}

}  // namespace

FirWork Taps::work_on(const View& input, double gain, const TaskSetup& setup) const {
    // Within these, neither the taps' spectrum nor its product with that of audio leaves the type's range.
    const double largest = peak * gain_of(gain);
    const bool f64 = setup.options.precision.value_or(input.info().array.type.scalar) == Scalar::f64;
    const double most = f64 ? 1e280 : 1e20;
    if (largest != 0 && (largest < 1 / most || largest > most)) {
        throw Error(message("{}: its values are too {} for {}", signal.name, largest < 1 ? "small" : "large",
                            f64 ? "f64; scale them" : spelled("f32; use `precision` f64")));
    }
    return {.filter = filter,
            .channels = paired_channels(input, signal, channels, setup.reporter),
            .gain = gain,
            .rate = signal.array.rate};
}

const Taps& SharedTaps::get(Reporter& reporter) {
    const std::lock_guard lock(mutex_);
    return taps_ ? *taps_ : taps_.emplace(read_taps(signal_->open(reporter), matched_));
}

}  // namespace fftpipe
