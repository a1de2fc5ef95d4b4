#include "io/formats/csv_sink.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstring>
#include <utility>

#include "core/arithmetic.hpp"
#include "core/thread_pool.hpp"
#include "io/values/numbers.hpp"

namespace fftpipe {
namespace {

/// Their text stays in the cache until it is written.
constexpr std::uint64_t lines_a_piece = 3000;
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
    if (dimension.role == Role::frame) return dimension.grid.interval != 0 ? "time_s" : "frame";
    if (dimension.grid.lags) return unit == Unit::seconds ? "lag_s" : "lag";
    if (unit == Unit::hertz) return "frequency_hz";
    if (unit == Unit::cycles_per_sample) return "frequency_cycles_per_sample";
    return unit == Unit::seconds ? "time_s" : unit == Unit::samples ? "sample" : "coefficient";
}

/// NumPy's axes in the order of the columns: parts, channels, frames, and then frequency or time.
std::vector<std::size_t> column_axes(const ArrayInfo& array) {
    std::vector<std::size_t> axes;
    for (const int rank : {-1, 0, 1, 2}) {
        for (std::size_t axis = 0; axis < array.rank(); ++axis) {
            const std::string heading = heading_of(array, array.along(axis));
            const int own_rank = array.along(axis).grid.interval != 0 ? -1
                                 : heading == "channel"               ? 0
                                 : heading == "frame"                 ? 1
                                                                      : 2;
            if (own_rank == rank && (rank != 0 || array.along(axis).size != 1)) axes.push_back(axis);
        }
    }
    return axes;
}

/// The cells of one axis. Those of a short one recur, and are formatted once.
class AxisCells {
public:
    /// The last cell that a thread formatted, which a slow axis repeats.
    struct Latest {
        AxisCell cell;
        std::uint64_t index = unknown_size;
    };

    AxisCells(const ArrayInfo& array, std::size_t dimension) : array_(&array), dimension_(dimension) {
        const std::uint64_t size = array.dimensions[dimension].size;
        if (dimension == 0 || size > most_remembered_cells) return;
        cells_.resize(size);
        for (std::uint64_t index = 0; index < size; ++index) format(cells_[index], index);
    }

    std::size_t dimension() const { return dimension_; }

    char* put(char* cursor, std::uint64_t index, Latest& latest) const {
        if (cells_.empty() && std::exchange(latest.index, index) != index) format(latest.cell, index);
        const AxisCell& cell = cells_.empty() ? latest.cell : cells_[index];
        std::memcpy(cursor, &cell, sizeof cell);
        return cursor + cell.length;
    }

private:
    void format(AxisCell& cell, std::uint64_t index) const {
        const Dimension& axis = array_->dimensions[dimension_];
        // Channels count from 1, and frames from 0.
        const double position =
            axis.role == Role::channel || axis.role == Role::other ? static_cast<double>(index + 1)
            : axis.role == Role::frame && axis.grid.interval == 0  ? static_cast<double>(index)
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
        : file_(std::move(file)), array_(array), type_(array.type), sizes_(array.sizes()) {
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
        header_ = header + (type_.complex ? "re,im" : as_heading(array.value_name)) + '\n';
    }

    void write(std::span<const std::byte> values) override {
        const bool f64 = type_.scalar == Scalar::f64;
        const std::uint64_t lines = values.size() / type_.bytes();
        const std::byte* const numbers =
            numbers_as(values, type_.scalar, f64 ? Scalar::f64 : Scalar::f32, widened_).data();
        const auto format = [&](std::uint64_t piece, Scratch& memory) {
            const std::uint64_t first = piece * lines_a_piece;
            const std::uint64_t count = std::min(lines_a_piece, lines - first);
            const std::span<char> text = memory.take_as<char>(count * (axes_.size() + 2) * sizeof(AxisCell));
            const auto put = f64 ? &CsvSink::put_lines<double> : &CsvSink::put_lines<float>;
            return std::as_bytes(std::span(text.data(), (this->*put)(text.data(), numbers, first, count)));
        };
        file_.write(std::exchange(header_, {}));
        make_in_order(ceil_div(lines, lines_a_piece), format, [&](auto text) { file_.write(text); });
        lines_done_ += lines;
    }

    void finish(const ArrayInfo&) override {
        file_.write(header_);
        file_.commit();
    }

private:
    /// The lines of `count` values, from `first` on among those that `numbers` holds. Returns their end.
    template <typename Number>
    char* put_lines(char* cursor, const std::byte* numbers, std::uint64_t first, std::uint64_t count) const {
        const auto put_number = [&](std::size_t position, char separator) {
            Number number;
            std::memcpy(&number, numbers + position * sizeof number, sizeof number);
            cursor = std::to_chars(cursor, cursor + sizeof(AxisCell) - 1, number + 0).ptr;  // -0 becomes 0
            *cursor++ = separator;
        };
        std::vector<std::uint64_t> index = index_of(lines_done_ + first);
        std::vector<AxisCells::Latest> latest(axes_.size());
        for (std::uint64_t value = first; value < first + count; ++value) {
            for (std::size_t i = 0; i < axes_.size(); ++i)
                cursor = axes_[i].put(cursor, index[axes_[i].dimension()], latest[i]);
            const std::size_t real_part = 2 * value - value % run_;
            if (type_.complex) put_number(real_part, ',');
            put_number(type_.complex ? real_part + run_ : value, '\n');
            std::size_t dimension = index.size() - 1;
            while (++index[dimension] == sizes_[dimension] && dimension > 0) index[dimension--] = 0;
        }
        return cursor;
    }

    std::vector<std::uint64_t> index_of(std::uint64_t value) const {
        std::vector<std::uint64_t> index(sizes_.size());
        for (std::size_t dimension = index.size(); dimension-- > 1; value /= sizes_[dimension])
            index[dimension] = value % sizes_[dimension];
        index.front() = value;
        return index;
    }

    OutputFile file_;
    const ArrayInfo array_;
    SampleType type_;
    std::vector<std::uint64_t> sizes_;
    std::uint64_t run_ = 1;  ///< from a real part to its imaginary part
    std::vector<AxisCells> axes_;
    std::string header_;  ///< until it is written, with the first values
    std::uint64_t lines_done_ = 0;
    Scratch widened_;
};

}  // namespace

std::unique_ptr<Sink> open_csv_sink(OutputFile file, const ArrayInfo& array) {
    return std::make_unique<CsvSink>(std::move(file), array);
}

}  // namespace fftpipe
