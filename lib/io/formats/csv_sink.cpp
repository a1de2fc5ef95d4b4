#include "io/formats/csv_sink.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstring>
#include <utility>

#include "io/values/numbers.hpp"

namespace fftpipe {
namespace {

constexpr std::size_t csv_buffer_bytes = 256 << 10;
constexpr std::uint64_t most_remembered_cells = 1 << 16;

/// A number and its comma. The size is fixed, so that copying one is two vector moves.
struct AxisCell {
    std::array<char, 31> text{};
    std::uint8_t length = 0;
};

/// The heading of the column that says where along `dimension` a value lies.
std::string heading_of(const ArrayInfo& array, const Dimension& dimension) {
    const Unit unit = array.unit_of(dimension);
    if (dimension.role == Role::channel || dimension.role == Role::other) return "channel";
    if (dimension.role == Role::frame) return "frame";
    if (unit == Unit::hertz) return "frequency_hz";
    if (unit == Unit::cycles_per_sample) return "frequency_cycles_per_sample";
    return unit == Unit::seconds ? "time_s" : unit == Unit::samples ? "sample" : "coefficient";
}

/// NumPy's axes in the order of the columns: channels, frames, and then frequency or time.
std::vector<std::size_t> column_axes(const ArrayInfo& array) {
    std::vector<std::size_t> axes;
    for (const int rank : {0, 1, 2}) {
        for (std::size_t axis = 0; axis < array.rank(); ++axis) {
            const std::string heading = heading_of(array, array.along(axis));
            const int own_rank = heading == "channel" ? 0 : heading == "frame" ? 1 : 2;
            if (own_rank == rank && (rank > 0 || array.along(axis).size != 1)) axes.push_back(axis);
        }
    }
    return axes;
}

/// The cells of one axis. Those that recur are formatted once.
class AxisCells {
public:
    AxisCells(const ArrayInfo& array, std::size_t dimension)
        : array_(&array),
          dimension_(dimension),
          cells_(array.dimensions[dimension].size <= most_remembered_cells ? array.dimensions[dimension].size
                                                                           : 0) {}

    std::size_t dimension() const { return dimension_; }

    char* put(char* cursor, std::uint64_t index) {
        const bool remembered = index < cells_.size();
        AxisCell& cell = remembered ? cells_[index] : latest_;
        if (remembered ? cell.length == 0 : std::exchange(latest_index_, index) != index) format(cell, index);
        std::memcpy(cursor, &cell, sizeof cell);
        return cursor + cell.length;
    }

private:
    void format(AxisCell& cell, std::uint64_t index) const {
        const Dimension& axis = array_->dimensions[dimension_];
        // Channels count from 1, and frames from 0.
        const double position = axis.role == Role::channel || axis.role == Role::other
                                    ? static_cast<double>(index + 1)
                                : axis.role == Role::frame ? static_cast<double>(index)
                                                           : array_->position(axis, index);
        char* const begin = cell.text.data();
        char* const limit = begin + cell.text.size() - 1;
        // Whole numbers would otherwise come out as 1e+05.
        const bool whole = std::abs(position) < 1e15 && position == std::trunc(position);
        char* end = whole ? std::to_chars(begin, limit, static_cast<std::int64_t>(position)).ptr
                          : std::to_chars(begin, limit, position).ptr;
        *end++ = ',';
        cell.length = end - begin;
    }

    const ArrayInfo* array_;
    std::size_t dimension_;
    std::vector<AxisCell> cells_;
    AxisCell latest_;
    std::uint64_t latest_index_ = unknown_size;
};

/// A heading may come from a stream. It stays one cell, and never becomes a spreadsheet's formula.
std::string as_heading(std::string text) {
    std::replace_if(
        text.begin(), text.end(), [](unsigned char c) { return c < ' ' || c == ',' || c == '"'; }, '_');
    return text.find_first_of("=+-@") == 0 ? '_' + text : text;
}

class CsvSink final : public Sink {
public:
    CsvSink(OutputFile file, const ArrayInfo& array)
        : file_(std::move(file)),
          array_(array),
          type_(array.type),
          sizes_(array.sizes()),
          index_(sizes_.size()) {
        if (type_.complex && array.layout == Layout::block) run_ = sizes_.back();
        std::string header;
        const std::vector<std::size_t> axes = column_axes(array);
        for (const std::size_t axis : axes) {
            const std::string heading = heading_of(array, array.along(axis));
            const auto is_alike = [&](std::size_t other) {
                return heading_of(array, array.along(other)) == heading;
            };
            // Axes of the same kind are told apart by their number in NumPy.
            header +=
                heading + (std::ranges::count_if(axes, is_alike) > 1 ? '_' + std::to_string(axis) : "") + ',';
            axes_.emplace_back(array_, array.numpy_order[axis]);
        }
        header += (type_.complex ? "re,im" : as_heading(array.value_name)) + '\n';
        text_.assign(header.begin(), header.end());
        used_ = text_.size();
        text_.resize(used_ + csv_buffer_bytes + (axes_.size() + 2) * sizeof(AxisCell));
    }

    void write(std::span<const std::byte> values) override {
        if (type_.scalar == Scalar::f64) return write_rows<double>(values);
        if (type_.scalar == Scalar::f32) return write_rows<float>(values);
        widened_.resize(values.size() * 2);
        convert_numbers(values, type_.scalar, widened_.data(), Scalar::f32);
        write_rows<float>(widened_);
    }

    void finish(const ArrayInfo&) override {
        flush();
        file_.commit();
    }

private:
    template <typename Number>
    void write_rows(std::span<const std::byte> values) {
        const auto put_number = [&](char* cursor, std::size_t position, char separator) {
            Number number;
            std::memcpy(&number, values.data() + position * sizeof number, sizeof number);
            cursor = std::to_chars(cursor, cursor + sizeof(AxisCell) - 1, number + 0).ptr;  // -0 becomes 0
            *cursor = separator;
            return cursor + 1;
        };
        const std::size_t parts = type_.complex ? 2 : 1;
        for (std::size_t start = 0; start < values.size() / sizeof(Number); start += run_ * parts) {
            for (std::size_t position = start; position < start + run_; ++position) {
                char* cursor = text_.data() + used_;
                for (AxisCells& axis : axes_) cursor = axis.put(cursor, index_[axis.dimension()]);
                if (type_.complex) cursor = put_number(cursor, position, ',');
                used_ = put_number(cursor, position + (parts - 1) * run_, '\n') - text_.data();
                if (used_ >= csv_buffer_bytes) flush();
                advance();
            }
        }
        flush();
    }

    void advance() {
        std::size_t dimension = index_.size() - 1;
        while (++index_[dimension] == sizes_[dimension] && dimension > 0) index_[dimension--] = 0;
    }

    void flush() { file_.write(std::string_view(text_.data(), std::exchange(used_, 0))); }

    OutputFile file_;
    const ArrayInfo array_;
    SampleType type_;
    std::vector<std::uint64_t> sizes_;
    std::vector<std::uint64_t> index_;  ///< of the next value
    std::uint64_t run_ = 1;             ///< from a real part to its imaginary part
    std::vector<AxisCells> axes_;
    std::vector<std::byte> widened_;
    std::vector<char> text_;
    std::size_t used_ = 0;
};

}  // namespace

std::unique_ptr<Sink> open_csv_sink(OutputFile file, const ArrayInfo& array) {
    return std::make_unique<CsvSink>(std::move(file), array);
}

}  // namespace fftpipe
