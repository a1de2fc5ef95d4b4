#include "io/formats/raw/raw_source.hpp"

#include <spdlog/fmt/fmt.h>

#include <array>

#include "core/limits.hpp"
#include "fftpipe/error.hpp"

namespace fftpipe {

RawType raw_type(NumberFormat numbers, bool complex) {
    numbers = at_full_scale(numbers);
    // A radio's 8-bit converter has its zero between two steps.
    if (complex && numbers.kind == NumberKind::unsigned_integer && numbers.bytes == 1) numbers.offset = 127.5;
    return {numbers, complex};
}

std::optional<RawType> raw_type_named(std::string_view name) {
    using Named = std::pair<std::string_view, NumberFormat>;
    static constexpr auto types = std::to_array<Named>({
        {"u8", {NumberKind::unsigned_integer, 1}},
        {"s8", {NumberKind::signed_integer, 1}},
        {"s16", {NumberKind::signed_integer, 2}},
        {"s32", {NumberKind::signed_integer, 4}},
        {"f16", {NumberKind::floating, 2}},
        {"f32", {NumberKind::floating, 4}},
        {"f64", {NumberKind::floating, 8}},
    });
    if (name == "cfile") name = "cf32";  // GNU Radio's name for it
    const bool complex = name.starts_with('c');
    if (complex) name.remove_prefix(1);
    for (const auto& [known, numbers] : types) {
        if (name == known) return raw_type(numbers, complex);
    }
    return std::nullopt;
}

SourceInfo describe_raw(const std::string& name, const RawType& type, const InputOptions& options) {
    const std::uint32_t channels = options.channels.value_or(1);
    if (channels == 0 || channels > limits::channels) {
        throw UsageError(
            fmt::format("{}: it may have 1 to {} channels, not {}", name, limits::channels, channels));
    }
    SourceInfo info{name, SourceKind::raw};
    info.array = signal_array({scalar_for(type.numbers, options.f64), type.complex}, channels, options.rate);
    if (type.complex) info.array.layout = options.layout.value_or(Layout::interleaved);
    info.array.full_scale = true;
    if (options.keep_bytes && type.complex && type.numbers.bytes == 1 &&
        info.array.layout == Layout::interleaved) {
        const bool is_signed = type.numbers.kind == NumberKind::signed_integer;
        info.array.type.scalar = is_signed ? Scalar::s8 : Scalar::u8;
        if (!is_signed) info.array.zero = type.numbers.offset;
    }
    return info;
}

}  // namespace fftpipe
