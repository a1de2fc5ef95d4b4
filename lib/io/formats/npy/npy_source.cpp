#include <spdlog/fmt/fmt.h>

#include <utility>

#include "core/arithmetic.hpp"
#include "core/limits.hpp"
#include "io/formats/array_json.hpp"
#include "io/formats/npy/array_source.hpp"
#include "io/formats/npy/npy.hpp"
#include "io/formats/npy/parameter_file.hpp"
#include "io/values/packed_source.hpp"

namespace fftpipe {
namespace {

std::uint64_t value_bytes(const NpyHeader& header) {
    return product(header.shape) * header.format.bytes * (header.complex ? 2 : 1);
}

/// Shortens the slowest axis to what the file holds.
void fit_to_file(NpyHeader& header, const ByteInput& input, Reporter& reporter) {
    const std::uint64_t declared = value_bytes(header);
    const std::uint64_t present = input.remaining().value_or(0);
    const std::size_t axis = header.fortran_order ? header.shape.size() - 1 : 0;
    const std::uint64_t size = present / (declared / header.shape[axis]);
    if (size == 0)
        input.fail(fmt::format("the file ends early, after {} of {} bytes of values", present, declared));
    reporter.warning(fmt::format("{}: the file ends early, so axis {} has {} entries and not {}",
                                 input.name(), axis, size, header.shape[axis]));
    header.shape[axis] = size;
}

/// The parameters that follow the values, or else those of the file beside an array that was saved again or
/// cut short. `origin` is set to the file that they come from.
std::optional<ArrayInfo> read_parameters(NpyHeader& header, ByteInput& input, std::string& origin,
                                         Reporter& reporter) {
    const std::string beside = parameter_file_of(std::exchange(origin, input.name()));
    const bool cut_short = input.remaining() < value_bytes(header);
    bool self_described = header.own && !cut_short;
    std::optional<ArrayInfo> saved;
    if (cut_short) {
        fit_to_file(header, input, reporter);
    } else {
        const std::uint64_t first_value = input.position();
        input.skip(value_bytes(header));
        if (header.own && input.peek(1) == "{") {
            const std::string_view rest = input.peek(limits::header_bytes);
            const std::size_t end = rest.find('\n');
            self_described = end != std::string_view::npos;
            if (self_described) saved = array_from_json(rest.substr(0, end), input.name());
            if (self_described) input.skip(end + 1);
        }
        if (const std::uint64_t surplus = input.skip_rest(); surplus > 0) {
            reporter.warning(
                fmt::format("{}: {} bytes follow the array, and were left out", input.name(), surplus));
        }
        input.seek(first_value);
    }
    if (self_described) return saved;
    saved = read_parameter_file(origin = beside);
    if (cut_short && saved && saved->parameters) saved->parameters->signal_length.reset();
    return saved;
}

}  // namespace

std::unique_ptr<Source> open_npy(ByteInput input, const std::string& path, const InputOptions& options,
                                 Reporter& reporter) {
    NpyHeader header = read_npy_header(input);
    input.spool();
    std::string origin = path;
    const std::optional<ArrayInfo> saved = read_parameters(header, input, origin, reporter);
    const auto file = std::make_shared<const ByteInput>(std::move(input));
    const auto read = [file, format = header.format](std::uint64_t first, std::span<std::byte> buffer,
                                                     Scalar scalar) {
        require_all_read(
            read_numbers_at(*file, file->position() + first * format.bytes, format, buffer, scalar), buffer,
            file->name());
    };
    return open_stored_array({file->name(), std::move(header), read, saved, origin}, options);
}

}  // namespace fftpipe
