#include "io/arrays.hpp"

#include <sys/stat.h>

#include <future>
#include <numeric>

#include "core/arithmetic.hpp"
#include "io/values/numbers.hpp"

namespace fftpipe::test {

std::vector<float> counting_numbers(const ArrayInfo& array) {
    std::vector<float> numbers(product(array.sizes()) * (array.type.complex ? 2 : 1));
    std::iota(numbers.begin(), numbers.end(), 0.0F);
    return numbers;
}

std::vector<float> transposed(const std::vector<float>& numbers, const std::vector<std::uint64_t>& sizes,
                              const std::vector<std::size_t>& order, std::size_t parts) {
    std::vector<std::uint64_t> strides(sizes.size(), parts);
    for (std::size_t axis = sizes.size() - 1; axis > 0; --axis)
        strides[axis - 1] = strides[axis] * sizes[axis];
    std::vector<float> result(numbers.size());
    for (std::size_t target = 0; target < result.size(); ++target) {
        std::uint64_t source = target % parts;
        std::uint64_t rest = target / parts;
        for (auto axis = order.rbegin(); axis != order.rend(); ++axis) {
            source += rest % sizes[*axis] * strides[*axis];
            rest /= sizes[*axis];
        }
        result[target] = numbers[source];
    }
    return result;
}

ArrayInfo stft_array(std::uint64_t frames, std::uint64_t channels) {
    ArrayInfo array{.type = {Scalar::f32, true}, .rate = 8000, .full_scale = true};
    array.dimensions = {{Role::frame, frames}, {Role::channel, channels}, {Role::bin, 5}};
    array.numpy_order = channels > 1 ? std::vector<std::size_t>{1, 2, 0} : std::vector<std::size_t>{2, 0};
    array.parameters = {.axes = {array.numpy_order.size() - 2},
                        .lengths = {8},
                        .input_sizes = {8},
                        .signal_length = 2 * frames - 1,
                        .real = true,
                        .framing = Framing{8, 8, 2, "kaiser:8.6", Padding::reflect}};
    return array;
}

ArrayInfo mono_or_more(std::uint64_t samples, std::uint64_t channels, std::optional<double> rate) {
    ArrayInfo array = signal_array({}, channels, rate);
    array.dimensions.front().size = samples;
    return array;
}

void write_array(const OutputOptions& output, const ArrayInfo& array, const std::vector<float>& numbers,
                 Length length, std::uint64_t steps, Reporter* reporter) {
    std::vector<std::byte> bytes(numbers.size() * size_of(array.type.scalar));
    convert_numbers(std::as_bytes(std::span(numbers)), Scalar::f32, bytes.data(), array.type.scalar);
    ArrayInfo opened = array;
    opened.restore_grids();
    if (length == Length::unknown) {
        opened.dimensions.front().size = unknown_size;
        if (opened.parameters) opened.parameters->signal_length.reset();
    }
    Reporter silent;
    const auto sink =
        FileDestination(output.path)
            .open_array({output.format, output.bits}, opened, reporter != nullptr ? *reporter : silent);
    const std::size_t chunk = steps * array.step_bytes();
    for (std::size_t start = 0; start < bytes.size(); start += chunk) {
        sink->write(std::span(bytes).subspan(start, std::min(chunk, bytes.size() - start)));
    }
    sink->finish(array);
}

std::vector<float> read_array(Source& source, std::uint64_t steps) {
    const Scalar scalar = source.info().array.type.scalar;
    std::vector<std::byte> buffer(steps * source.info().array.step_bytes());
    std::vector<float> numbers;
    while (const std::size_t bytes = source.read(buffer)) {
        const std::size_t before = numbers.size();
        numbers.resize(before + bytes / size_of(scalar));
        convert_numbers(std::span(buffer).first(bytes), scalar,
                        reinterpret_cast<std::byte*>(&numbers[before]), Scalar::f32);
    }
    return numbers;
}

std::string write_to_fifo(const OutputOptions& output, const ArrayInfo& array,
                          const std::vector<float>& numbers, Length length) {
    mkfifo(output.path.c_str(), 0600);
    auto received = std::async(std::launch::async, [&] {
        std::ostringstream bytes;
        bytes << std::ifstream(output.path, std::ios::binary).rdbuf();
        return bytes.str();
    });
    write_array(output, array, numbers, length);
    return received.get();
}

}  // namespace fftpipe::test
