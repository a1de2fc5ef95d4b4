#include "commands/filters/fir_task.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "commands/common/levels.hpp"
#include "core/arithmetic.hpp"
#include "plan/blocks.hpp"
#include "plan/shape.hpp"
#include "run/frequency_shift.hpp"
#include "run/stages.hpp"
#include "signal/adapters.hpp"

namespace fftpipe {
namespace {

/// The largest of `peak` and the magnitudes of `bytes`.
template <typename Real, typename Bits>
double raised_peak(double peak, std::span<const std::byte> bytes) {
    constexpr std::size_t piece = 1024;
    std::span numbers(reinterpret_cast<const Real*>(bytes.data()), bytes.size() / sizeof(Real));
    while (!numbers.empty()) {
        const auto part = numbers.first(std::min(numbers.size(), piece));
        // Magnitudes have the order of their bits as integers, and this test of them vectorises.
        const auto limit = std::bit_cast<Bits>(static_cast<Real>(peak));
        Bits exceeded = 0;
        for (const Real number : part) exceeded |= limit - std::bit_cast<Bits>(std::abs(number));
        if (exceeded < 0) {
            for (const Real number : part) peak = std::max<double>(peak, std::abs(number));
        }
        numbers = numbers.subspan(part.size());
    }
    return peak;
}

class FullScaleWatch final : public SinkFilter {
public:
    FullScaleWatch(std::unique_ptr<Sink> next, bool f64, double gain, std::string name, Reporter* reporter)
        : SinkFilter(std::move(next)), f64_(f64), gain_(gain), name_(std::move(name)), reporter_(reporter) {}

    void write(std::span<const std::byte> values) override {
        peak_ = f64_ ? raised_peak<double, std::int64_t>(peak_, values)
                     : raised_peak<float, std::int32_t>(peak_, values);
        pass_on(values);
    }

    void finish(const ArrayInfo& whole) override {
        SinkFilter::finish(whole);
        // Less is the rounding of a signal that only touches full scale.
        const double excess = 20 * std::log10(peak_);
        if (excess < 0.005) return;
        reporter_->warning(
            message("{}: the result peaks {:.2f} dB above full scale, where players and integer "
                    "formats clip. `gain` {:.1f} keeps it within",
                    name_, excess, std::floor(10 * (gain_ - excess)) / 10));
    }

private:
    const bool f64_;
    const double gain_;
    const std::string name_;
    Reporter* const reporter_;
    double peak_ = 1;
};

/// The usual blocks, unless many short channels would be padded to far more memory than they need.
void choose_blocks_for(Task& task, const FirWork& work) {
    constexpr std::uint64_t most_padded_values = 1 << 22;
    FftProblem& problem = task.problem;
    choose_blocks(problem);
    const Axis usual = problem.axes.front();
    if (work.channels.count() == 1 || usual.input_size * work.channels.count() <= most_padded_values) return;
    const std::uint64_t results = work.stretch.length(look_ahead(task.source, usual.length));
    const std::uint64_t enough = std::bit_ceil(work.filter.length() + work.filter.decimation + results);
    if (enough < usual.length) choose_blocks(problem, enough);
}

}  // namespace

void describe_fir(OptionList& options, double& gain, std::optional<int>& axis, JobSettings& shared) {
    options.group("Output");
    describe_gain(options, "Amplify the result [0]", gain);
    options.hide({"layout", "input_layout", "outer_radix"});
    describe_signal(options, axis, shared);
}

JobDefinition fir_job(const JobOptions& options) {
    if (options.layout == Layout::block)
        throw UsageError(message("`layout` block splits rows, and this result is one signal"));
    if (options.classic)
        throw UsageError(message("`outer_radix` is for transforms, and a filter has its own plan"));
    return {.options = options, .makes_signal = true};
}

double gain_of(double decibels) {
    return std::pow(10, decibels / 20);
}

Task fir_task(std::unique_ptr<Source> signal, const FirWork& work, const TaskSetup& setup) {
    // The blocks are padded with zeros, for which 8-bit samples may have no value.
    if (gives_bytes(*signal)) signal = converted(std::move(signal), Scalar::s16);
    Task task = begin_task(std::move(signal), setup);
    FftProblem& problem = task.problem;
    problem.filter = work.filter;
    problem.store.gain = gain_of(work.gain);
    problem.store.value = work.value;
    choose_blocks_for(task, work);

    const SourceInfo& input = task.source->info();
    const std::uint32_t channels = work.channels.count();
    const std::uint64_t decimation = work.filter.decimation;
    const Scalar precision = precision_of(problem);
    if (work.shift != 0 && has_complex_output(problem))
        task.stages.push_back(
            shift_frequency(work.shift * static_cast<double>(decimation), channels, precision));
    if (is_audio(setup.format()))
        task.stages.push_back(
            stage_of<FullScaleWatch>(precision == Scalar::f64, work.gain, input.name, &setup.reporter));
    end_task(task, setup.reporter);

    ArrayInfo& output = task.output;
    const std::uint64_t hop = block_hop(problem);
    const std::uint64_t length = work.stretch.length(input.array.dimensions.front().size);
    work.channels.shape(
        output, Dimension{Role::sample, length == unknown_size ? length : ceil_div(length, decimation)},
        std::nullopt);
    if (!output.type.complex) output.centre_frequency = 0;
    if (const std::optional<double> rate = output.rate ? output.rate : work.rate) {
        task.frame_seconds = static_cast<double>(hop) / *rate;
        output.rate = *rate / static_cast<double>(decimation);
    }
    const std::size_t step_bytes = SampleType{problem.store.scalar, output.type.complex}.bytes() * channels;
    task.feeder =
        feed_blocks(*task.source, {problem.axes.front().input_size, hop, decimation, channels, step_bytes},
                    work.stretch, setup.reporter);
    return task;
}

}  // namespace fftpipe
