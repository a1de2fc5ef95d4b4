#include "io/text/long_table.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "io/limits.hpp"

namespace fftpipe::text {
namespace {

struct AxisHeading {
    std::string_view name;
    Role role;
    bool has_unit;
};

constexpr auto axis_headings = std::to_array<AxisHeading>({
    {"channel", Role::channel, false},
    {"frame", Role::frame, false},
    {"sample", Role::sample, false},
    {"time_s", Role::sample, true},
    {"frequency_hz", Role::bin, true},
    {"frequency_cycles_per_sample", Role::bin, false},
    {"coefficient", Role::other, false},
});

/// Several axes of one kind end in their number: "frequency_hz_0".
const AxisHeading* find_axis_heading(std::string_view heading) {
    const auto found = std::ranges::find(
        axis_headings, heading.substr(0, heading.find_last_not_of("_0123456789") + 1), &AxisHeading::name);
    return found == axis_headings.end() ? nullptr : &*found;
}

std::size_t count_axis_columns(const TableFormat& format) {
    return format.columns - (has_complex_values(format) ? 2 : 1);
}

bool is_whole(double value) {
    return std::abs(value - std::round(value)) <= 1e-12 * value;
}

double without_rounding_noise(double value) {
    return is_whole(value) ? std::round(value) : value;
}

/// One axis column, as its positions go by.
struct GridAxis {
    AxisHeading heading;
    /// The rows from one position to the next: 0 until it has moved.
    std::uint64_t period = 0;
    std::uint64_t size = 1;
    double first = 0;
    double second = 0;
    double last = 0;
    double lowest = 0;
    double highest = 0;

    /// False if it moves out of turn.
    bool add(double position, std::uint64_t row) {
        if (row == 0) first = second = last = lowest = highest = position;
        const bool moved = std::exchange(last, position) != position;
        if (moved && period == 0) {
            period = row;
            second = position;
        }
        lowest = std::min(lowest, position);
        highest = std::max(highest, position);
        return period == 0 || moved == (row % period == 0);
    }

    double step() const { return (highest - lowest) / static_cast<double>(size - 1); }
    /// A missing position makes the mean step longer than the first by one part in `size`.
    bool is_even() const {
        return size == 1 || std::abs(std::abs(second - first) / step() - 1) < 0.5 / static_cast<double>(size);
    }
    bool rises() const { return size > 1 && first == lowest; }
    bool is_one_sided() const { return rises() && first == 0; }
};

class Grid {
public:
    explicit Grid(RowSource& rows) : complex_(has_complex_values(rows.table().format())) {
        const Table& table = rows.table();
        for (std::size_t column = 0; column < count_axis_columns(table.format()); ++column) {
            axes_.push_back({*find_axis_heading(table.format().headings.front()[column])});
        }
        std::uint64_t count = 0;
        for (auto row = rows.read_ahead(); !row.empty(); row = rows.read_ahead(), ++count) {
            for (std::size_t i = 0; i < axes_.size(); ++i) {
                if (!axes_[i].add(row[i], count))
                    table.fail("a row is missing here, or out of order. Keep the rows as fftpipe wrote them");
            }
            if (complex_) weigh_top_bin(row);
        }
        if (!find_sizes(count))
            table.input().fail(
                "rows are missing, so its axes do not form a grid. Keep the rows as fftpipe wrote them");
    }

    ArrayInfo describe() const {
        ArrayInfo array{.type = {Scalar::f64, complex_}};
        array.numpy_order.resize(axes_.size());
        for (const std::size_t column : flow_) {
            const GridAxis& axis = axes_[column];
            array.numpy_order[numpy_axis_of(column)] = array.dimensions.size();
            // Uneven frequencies are those of mel bands.
            array.dimensions.push_back({axis.is_even() ? axis.heading.role : Role::other, axis.size});
        }
        for (std::size_t column = 0; column < axes_.size(); ++column) {
            const GridAxis& axis = axes_[column];
            if (axis.heading.role == Role::bin && axis.is_even()) add_transform(array, column);
            if (axis.heading.role == Role::sample && axis.heading.has_unit && axis.size > 1)
                array.rate = without_rounding_noise(1 / axis.step());
        }
        return array;
    }

private:
    /// Channels have the first columns wherever their axis was. In an array's spectra, the rows show its
    /// place.
    std::size_t numpy_axis_of(std::size_t column) const {
        const auto has = [&](Role role) {
            return std::ranges::any_of(axes_,
                                       [&](const GridAxis& axis) { return axis.heading.role == role; });
        };
        if (!has(Role::channel) || has(Role::frame) || has(Role::sample)) return column;
        return std::ranges::find(flow_, column) - flow_.begin();
    }

    /// A real signal of even length has a real top bin.
    void weigh_top_bin(std::span<const double> row) {
        const double position = row[axes_.size() - 1];
        const double imaginary = std::abs(row.back());
        if (position > std::exchange(top_position_, std::max(top_position_, position))) top_imaginary_ = 0;
        if (position == top_position_) top_imaginary_ = std::max(top_imaginary_, imaginary);
        largest_part_ = std::max({largest_part_, imaginary, std::abs(row[axes_.size()])});
    }

    bool find_sizes(std::uint64_t rows) {
        for (GridAxis& axis : axes_) {
            if (axis.period == 0) axis.period = &axis == &axes_.back() ? 1 : rows;
        }
        flow_.resize(axes_.size());
        std::iota(flow_.begin(), flow_.end(), 0);
        std::ranges::stable_sort(flow_, std::greater(),
                                 [&](std::size_t column) { return axes_[column].period; });
        for (const std::size_t column : flow_) {
            GridAxis& axis = axes_[column];
            axis.size = rows / axis.period;
            const bool may_be_uneven =
                axis.heading.role == Role::channel || (axis.heading.role == Role::bin && !complex_);
            if (rows % axis.period != 0 || (axis.size > 1) != (axis.highest > axis.lowest) ||
                !(may_be_uneven || axis.is_even()))
                return false;
            rows = axis.period;
        }
        return rows == 1;
    }

    /// Two lengths give the same number of bins. The true one makes the rate a whole number, as it nearly
    /// always is. Where that does not tell them apart, the top bin does.
    std::uint64_t real_length(const GridAxis& axis) const {
        const std::uint64_t even = 2 * (axis.size - 1);
        const double even_rate = axis.step() * static_cast<double>(even);
        const bool odd_fits = is_whole(even_rate + axis.step());
        if (odd_fits != is_whole(even_rate) && (!axis.heading.has_unit || even_rate > 50))
            return even + (odd_fits ? 1 : 0);
        return even + (top_imaginary_ > 1e-6 * largest_part_ ? 1 : 0);
    }

    void add_transform(ArrayInfo& array, std::size_t column) const {
        const GridAxis& axis = axes_[column];
        TransformParameters& parameters = array.parameters ? *array.parameters : array.parameters.emplace();
        const std::uint64_t length = axis.is_one_sided() ? real_length(axis) : axis.size;
        // The real axis stays last.
        const std::size_t place = parameters.axes.size() - (parameters.real ? 1 : 0);
        parameters.axes.insert(parameters.axes.begin() + place, numpy_axis_of(column));
        parameters.lengths.insert(parameters.lengths.begin() + place, length);
        parameters.input_sizes = parameters.lengths;
        parameters.real = parameters.real || axis.is_one_sided();
        const bool shifted = axis.rises() && !axis.is_one_sided();
        parameters.shift = parameters.shift || shifted;
        parameters.complex_signal = !parameters.real;
        if (!axis.heading.has_unit || axis.size == 1) return;
        array.rate = without_rounding_noise(axis.step() * static_cast<double>(length));
        const std::uint64_t zero_bin = shifted ? length / 2 : 0;
        const double centre = axis.first + axis.step() * static_cast<double>(zero_bin);
        array.centre_frequency = std::abs(centre) < 1e-6 * axis.step() ? 0 : centre;
    }

    bool complex_;
    std::vector<GridAxis> axes_;
    /// The columns, from the slowest to the fastest.
    std::vector<std::size_t> flow_;
    double top_position_ = 0;
    double top_imaginary_ = 0;
    double largest_part_ = 0;
};

}  // namespace

bool has_complex_values(const TableFormat& format) {
    return format.columns >= format.first_number + 2 && !format.headings.empty() &&
           format.headings.front()[format.columns - 2] == "re" && format.headings.front().back() == "im";
}

bool is_long_table(const TableFormat& format) {
    const std::size_t axes = count_axis_columns(format);
    if (format.headings.empty() || format.first_number > 0 || axes == 0 || axes > limits::rank) return false;
    const std::span headings = std::span(format.headings.front()).first(axes);
    if (!std::ranges::all_of(headings, find_axis_heading)) return false;
    const Role first = find_axis_heading(headings.front())->role;
    const Role last = find_axis_heading(headings.back())->role;
    // Times beside frames or frequencies are as likely to be somebody's measurements, with their own name.
    constexpr std::array<std::string_view, 6> value_names{"im", "value", "magnitude", "power", "db", "phase"};
    if (first != Role::channel && (first == Role::sample || last == Role::sample) &&
        std::ranges::find(value_names, format.headings.front().back()) == value_names.end())
        return false;
    // Without a channel or a frame, "sample,time_s,value" is somebody's table with a row counter.
    return last == Role::bin ||
           (axes > 1 && first != Role::sample && last != Role::channel && last != Role::frame);
}

void read_long_table(RowSource& rows, std::optional<double> stated_rate) {
    ArrayInfo array = Grid(rows).describe();
    if (stated_rate) array.rate = stated_rate;
    std::vector<std::size_t> columns(array.type.complex ? 2 : 1);
    std::iota(columns.begin(), columns.end(), count_axis_columns(rows.table().format()));
    rows.deliver(std::move(array), std::move(columns));
}

}  // namespace fftpipe::text
