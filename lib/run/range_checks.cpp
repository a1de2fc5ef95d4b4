#include "run/range_checks.hpp"

#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "core/setting.hpp"
#include "fftpipe/error.hpp"
#include "io/values/numbers.hpp"
#include "run/stages.hpp"

namespace fftpipe {
namespace {

/// Below this, an input is faint enough for its squares to underflow in f32.
constexpr double faint_input = 1e-12;

/// Raises `peak` to the largest of `numbers`, and stops early once it is above `enough`.
void raise_peak(double& peak, double enough, std::span<const std::byte> numbers, Scalar scalar,
                bool magnitudes) {
    std::array<double, 512> block;
    while (!numbers.empty() && peak <= enough) {
        const auto part = numbers.first(std::min(numbers.size(), block.size() * size_of(scalar)));
        convert_numbers(part, scalar, reinterpret_cast<std::byte*>(block.data()), Scalar::f64);
        for (const double number : std::span(block).first(part.size() / size_of(scalar)))
            peak = std::max(peak, magnitudes ? std::abs(number) : number);
        numbers = numbers.subspan(part.size());
    }
}

std::string range_fault(const std::string& name, Scalar scalar, bool large) {
    const std::string cure = scalar == Scalar::f16
                                 ? spelled("f16, which runs from 6e-8 to 65504; use `precision` f32")
                             : scalar == Scalar::f32 ? spelled("f32; use `precision` f64")
                                                     : "f64; scale the input";
    return fmt::format("{}: the result is too {} for {}", name, large ? "large" : "small", cure);
}

class PeakWatch final : public Source {
public:
    PeakWatch(std::unique_ptr<Source> source, InputPeak peak)
        : source_(std::move(source)), peak_(std::move(peak)) {}

    const SourceInfo& info() const override { return source_->info(); }

    std::size_t read(std::span<std::byte> buffer) override {
        const std::size_t bytes = source_->read(buffer);
        double peak = *peak_;
        raise_peak(peak, faint_input, buffer.first(bytes), info().array.type.scalar, true);
        *peak_ = peak;
        return bytes;
    }

private:
    const std::unique_ptr<Source> source_;
    const InputPeak peak_;
};

class OverflowCheck final : public SinkFilter {
public:
    OverflowCheck(std::unique_ptr<Sink> next, Scalar scalar, std::string name)
        : SinkFilter(std::move(next)), scalar_(scalar), name_(std::move(name)) {}

    void write(std::span<const std::byte> values) override {
        if (find_non_finite(values, scalar_)) throw Error(range_fault(name_, scalar_, true));
        pass_on(values);
    }

private:
    const Scalar scalar_;
    const std::string name_;
};

class UnderflowCheck final : public SinkFilter {
public:
    UnderflowCheck(std::unique_ptr<Sink> next, const StoreStage& store, InputPeak input, std::string name,
                   Reporter* reporter)
        : SinkFilter(std::move(next)),
          scalar_(store.scalar),
          logarithm_(store.logarithm),
          input_(std::move(input)),
          name_(std::move(name)),
          reporter_(reporter) {
        // The largest value must leave 80 dB of room above the smallest normal number, but f16 has no such
        // room.
        least_ = scalar_ == Scalar::f64 ? 1e-300 : scalar_ == Scalar::f32 || logarithm_ ? 1e-30 : 0x1p-14;
        if (!logarithm_) return;
        floored_ = logarithm_->floor > least_;
        least_ = logarithm_->factor * (std::log(std::max(least_, logarithm_->floor)) + 0.02);
    }

    void write(std::span<const std::byte> values) override {
        raise_peak(peak_, least_, values, scalar_, !logarithm_);
        pass_on(values);
    }

    void finish(const ArrayInfo& whole) override {
        if (peak_ <= least_ && *input_ > 0) report();
        SinkFilter::finish(whole);
    }

private:
    void report() const {
        if (logarithm_ && floored_) {
            reporter_->warning(message("{}: all levels lie on the floor of {:g}; lower it with `floor`",
                                       name_, logarithm_->floor));
        } else if (scalar_ == Scalar::f16 && !logarithm_) {
            throw Error(range_fault(name_, scalar_, false));
        } else if (*input_ <= faint_input) {
            // From a stronger input, nothing but zeros is the true result, as of a constant less its mean.
            throw Error(range_fault(name_, std::max(scalar_, Scalar::f32), false));
        }
    }

    const Scalar scalar_;
    const std::optional<Logarithm> logarithm_;
    const InputPeak input_;
    const std::string name_;
    Reporter* const reporter_;
    double least_;
    bool floored_ = false;
    double peak_ = std::numeric_limits<double>::lowest();
};

class Narrower final : public SinkFilter {
public:
    Narrower(std::unique_ptr<Sink> next, bool powers, std::string name)
        : SinkFilter(std::move(next)), powers_(powers), name_(std::move(name)) {}

    void write(std::span<const std::byte> values) override {
        if (powers_)
            count_lost({reinterpret_cast<const float*>(values.data()), values.size() / sizeof(float)});
        halves_.resize(values.size() / 2);
        convert_numbers(values, Scalar::f32, halves_.data(), Scalar::f16);
        pass_on(halves_);
    }

    void finish(const ArrayInfo& whole) override {
        if (lost_ > count_ / 1000 || (peak_ > 0 && peak_ < 0x1p-14))
            throw Error(range_fault(name_, Scalar::f16, false) + spelled(", or `value` db"));
        SinkFilter::finish(whole);
    }

private:
    void count_lost(std::span<const float> powers) {
        for (const float power : powers) {
            peak_ = std::max(peak_, power);
            // What lies 130 dB down is rounding error, and no loss.
            lost_ += power < 0x1p-25F && power > 1e-13F * peak_ ? 1 : 0;
        }
        count_ += powers.size();
    }

    const bool powers_;
    const std::string name_;
    std::vector<std::byte> halves_;
    float peak_ = 0;
    std::uint64_t lost_ = 0;
    std::uint64_t count_ = 0;
};

}  // namespace

std::unique_ptr<Source> watch_peak(std::unique_ptr<Source> source, const InputPeak& peak) {
    return std::make_unique<PeakWatch>(std::move(source), peak);
}

Stage refuse_overflow(Scalar scalar, const std::string& input_name) {
    return stage_of<OverflowCheck>(scalar, input_name);
}

Stage refuse_underflow(const StoreStage& store, const InputPeak& peak, const std::string& input_name,
                       Reporter& reporter) {
    return stage_of<UnderflowCheck>(store, peak, input_name, &reporter);
}

Stage narrow_to_f16(bool powers, const std::string& input_name) {
    return stage_of<Narrower>(powers, input_name);
}

}  // namespace fftpipe
