#include "io/formats/stream.hpp"

#include <algorithm>

#include "core/limits.hpp"
#include "io/counted_source.hpp"
#include "io/formats/array_json.hpp"
#include "io/values/numbers.hpp"

namespace fftpipe {
namespace {

constexpr std::string_view stream_signature = "\211FFTPIPE";
constexpr std::string_view end_mark = "\xff\xff\xff\xff\xff\xff\xff\xff";

/// Leaves out what is known early only of some inputs, so that a file and a pipe give the same stream.
ArrayInfo announced(ArrayInfo array) {
    Dimension& first = array.dimensions.front();
    if (array.in_shape(0) && (first.role == Role::frame || first.role == Role::sample)) {
        first.size = unknown_size;
        if (array.parameters) array.parameters->signal_length.reset();
    }
    return array;
}

class StreamSink final : public Sink {
public:
    StreamSink(OutputFile file, const ArrayInfo& array) : file_(std::move(file)) {
        file_.write(std::string(stream_signature) + array_to_json(announced(array)));
    }

    void write(std::span<const std::byte> values) override { file_.write(values); }

    void finish(const ArrayInfo& whole) override {
        file_.write(std::string(end_mark) + array_to_json(whole));
        file_.commit();
    }

private:
    OutputFile file_;
};

[[noreturn]] void fail_unfinished(const ByteInput& input) {
    input.fail("the stream has no end mark: it was cut off, or the command that wrote it failed");
}

ArrayInfo read_description(const ByteInput& input, std::string_view json) {
    ArrayInfo array = array_from_json(json, input.name());
    const std::string mismatch = parameter_mismatch(array);
    if (!mismatch.empty()) input.fail("the stream's parameters do not fit its values: " + mismatch);
    return array;
}

SourceInfo read_stream_header(ByteInput& input) {
    input.skip(stream_signature.size());
    std::string_view text;
    std::size_t end = std::string_view::npos;
    while (end == std::string_view::npos) {
        const std::size_t searched = text.size();
        if (searched > limits::header_bytes) input.fail("the stream's header is damaged: it has no end");
        text = input.peek_at_least(searched + 1);
        if (text.size() == searched) fail_unfinished(input);
        end = text.find('\n', searched);
    }
    SourceInfo info{input.name(), SourceKind::stream, read_description(input, text.substr(0, end))};
    input.skip(end + 1);
    if (const auto bytes = input.remaining()) info.size_hint = *bytes / info.array.step_bytes();
    return info;
}

class StreamSource final : public CountedSource {
public:
    StreamSource(SourceInfo description, ByteInput input)
        : CountedSource(std::move(description)), input_(std::move(input)) {}

private:
    std::size_t produce(std::span<std::byte> buffer) override {
        if (finished_) return 0;
        const ArrayInfo& array = info().array;
        const std::uint64_t step = array.step_bytes();
        const auto bytes = buffer.first(input_.read_steps(buffer, step));
        const auto non_finite = find_non_finite(bytes, array.type.scalar);
        const std::size_t values = non_finite ? *non_finite * size_of(array.type.scalar) : bytes.size();
        const std::uint64_t steps = steps_done() + values / step;
        if (steps > array.dimensions.front().size)
            input_.fail("the stream is damaged: it is longer than it says");
        if (values > 0 && !non_finite) return values;
        if (input_.is_interrupted()) {
            finished_ = true;
            return values - values % step;
        }

        const auto rest = bytes.subspan(values, std::min(bytes.size() - values, limits::header_bytes));
        std::string ending(reinterpret_cast<const char*>(rest.data()), rest.size());
        if (ending.empty() || ending.front() == end_mark.front()) ending += input_.peek(limits::header_bytes);
        if (!ending.starts_with(end_mark) || values % step != 0) {
            require_finite(bytes);
            fail_unfinished(input_);
        }
        if (!ending.ends_with('\n')) fail_unfinished(input_);
        accept_ending(read_description(input_, std::string_view(ending).substr(end_mark.size())), steps);
        return values;
    }

    void accept_ending(const ArrayInfo& whole, std::uint64_t steps) {
        ArrayInfo& array = mutable_info().array;
        const std::uint64_t declared = array.dimensions.front().size;
        if (whole.dimensions.front().size != steps || (declared != unknown_size && declared != steps)) {
            input_.fail("the stream is damaged: its length is not the one that its end states");
        }
        array.take_signal_length(whole);
        finished_ = true;
    }

    ByteInput input_;
    bool finished_ = false;
};

}  // namespace

bool is_stream(ByteInput& input) {
    return input.peek(stream_signature.size()) == stream_signature;
}

std::unique_ptr<Source> open_stream(ByteInput input, std::optional<double> rate) {
    SourceInfo info = read_stream_header(input);
    if (!info.array.rate) info.array.rate = rate;
    return std::make_unique<StreamSource>(std::move(info), std::move(input));
}

std::unique_ptr<Sink> open_stream_sink(OutputFile file, const ArrayInfo& array) {
    return std::make_unique<StreamSink>(std::move(file), array);
}

}  // namespace fftpipe
