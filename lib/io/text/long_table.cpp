#include "io/text/long_table.hpp"

#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numeric>
#include <tuple>
#include <utility>

#include "io/bytes/ascii.hpp"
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

constexpr std::array<std::string_view, 7> value_names{"re",    "im", "value", "magnitude",
                                                      "power", "db", "phase"};

/// Several axes of one kind end in their number: "frequency_hz_0".
const AxisHeading* find_axis_heading(std::string_view heading) {
    const auto found = std::ranges::find(
        axis_headings, heading.substr(0, heading.find_last_not_of("_0123456789") + 1), &AxisHeading::name);
    return found == axis_headings.end() ? nullptr : &*found;
}

/// Up to the last one that is not 0, and apart from rounding noise.
std::size_t significant_digits(double value) {
    const std::string digits = fmt::format("{:.11e}", value).substr(0, 13);
    return std::max<std::size_t>(digits.find_last_not_of("0."), 1);
}

bool is_whole(double value) {
    return std::abs(value - std::round(value)) <= 1e-12 * value;
}

/// One axis column, as its positions go by.
struct GridAxis {
    AxisHeading heading;
    std::size_t column;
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
    Grid(RowSource& rows, std::vector<GridAxis> axes, const Picks& values, std::optional<double> stated_rate,
         Reporter& reporter)
        : name_(rows.info().name),
          reporter_(reporter),
          stated_rate_(stated_rate),
          complex_(values.size() == 2),
          axes_(std::move(axes)) {
        Table& table = rows.table();
        std::uint64_t count = 0;
        for (auto row = rows.read_ahead(); !row.empty(); row = rows.read_ahead(), ++count) {
            for (GridAxis& axis : axes_) {
                if (!axis.add(row[axis.column], count))
                    table.fail("a row is missing here, or out of order. Keep the rows as fftpipe wrote them");
            }
            if (complex_)
                weigh_top_bin(row[axes_.back().column], {std::abs(row[values[0]]), std::abs(row[values[1]])});
        }
        if (!find_sizes(count))
            table.lines().input().fail(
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
                array.rate = rate_for(axis.step(), 1e-12);
        }
        if (stated_rate_) array.rate = stated_rate_;
        array.restore_grids();
        // CSV does not record the hop.
        if (const auto frame = array.find(Role::frame)) array.dimensions[*frame].grid.step = 0;
        return array;
    }

private:
    /// The sizes of a real and an imaginary part.
    using Parts = std::array<double, 2>;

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

    void weigh_top_bin(double position, Parts parts) {
        if (position > std::exchange(top_position_, std::max(top_position_, position))) top_ = {};
        for (std::size_t i = 0; i < parts.size(); ++i) {
            if (position == top_position_) top_[i] = std::max(top_[i], parts[i]);
            largest_[i] = std::max(largest_[i], parts[i]);
        }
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

    /// Two lengths give the same number of bins, each with a rate of its own.
    std::uint64_t real_length(const GridAxis& axis) const {
        const std::uint64_t even = 2 * (axis.size - 1);
        const double even_rate = axis.step() * static_cast<double>(even);
        const double odd_rate = even_rate + axis.step();
        for (const auto& [length, rate, other] :
             {std::tuple(even, even_rate, odd_rate), {even + 1, odd_rate, even_rate}}) {
            if (std::abs(rate / (axis.heading.has_unit ? stated_rate_.value_or(0) : 1) - 1) < 1e-9)
                return length;
            // Nobody samples at 44100.97 Hz.
            if (is_whole(rate) && !is_whole(other) && significant_digits(other) > 4) return length;
        }
        // An even length has a real top bin. That shows nothing if the bin is empty, or if all are real.
        const double noise = 1e-6 * std::max(largest_[0], largest_[1]);
        if (top_[1] > noise) return even + 1;
        if (top_[0] > noise && largest_[1] > noise && top_[1] < 1e-6 * top_[0]) return even;
        const bool is_rounder =
            significant_digits(odd_rate) < significant_digits(even_rate) && !std::has_single_bit(even);
        const bool is_odd = top_[1] > 1e-3 * top_[0] || is_rounder;
        if (complex_) {
            reporter_.note(
                fmt::format("{}: the frequencies fit {} samples as well as {}, and {} is a guess. To settle "
                            "it, give the signal's --rate",
                            name_, even, even + 1, even + is_odd));
        }
        return even + is_odd;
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
        const double rate = axis.step() * static_cast<double>(length);
        array.rate = is_whole(rate) ? std::round(rate) : rate;
        const std::uint64_t zero_bin = shifted ? length / 2 : 0;
        const double centre = axis.first + axis.step() * static_cast<double>(zero_bin);
        array.centre_frequency = std::abs(centre) < 1e-6 * axis.step() ? 0 : centre;
    }

    const std::string& name_;
    Reporter& reporter_;
    std::optional<double> stated_rate_;
    bool complex_;
    std::vector<GridAxis> axes_;
    /// The columns, from the slowest to the fastest.
    std::vector<std::size_t> flow_;
    double top_position_ = 0;
    Parts top_{};
    Parts largest_{};
};

}  // namespace

bool read_long_table(RowSource& rows, std::optional<double> stated_rate, Reporter& reporter) {
    const TableFormat& format = rows.table().format();
    std::vector<GridAxis> axes;
    Picks values;
    std::vector<std::string> names;
    for (const Column& column : format.columns) {
        // A row of units or of group names may have been added.
        std::string& name = names.emplace_back();
        for (const std::string& cell : column.names) {
            if (find_axis_heading(name) == nullptr && std::ranges::count(value_names, name) == 0)
                name = lower_case(cell);
            std::ranges::replace(name, ' ', '_');
        }
        if (column.content != Content::numbers) continue;
        if (const AxisHeading* heading = find_axis_heading(name)) {
            axes.push_back({*heading, names.size() - 1});
        } else {
            values.push_back(names.size() - 1);
        }
    }
    if (values.size() == 2 && names[values[0]] == "im") std::swap(values[0], values[1]);
    if (axes.empty() || axes.size() > limits::rank || format.has_complex_cells || rows.table().date_column())
        return false;
    if (values.size() == 2 ? names[values[0]] != "re" || names[values[1]] != "im"
                           : values != Picks{axes.size()})
        return false;
    const Role first = axes.front().heading.role;
    const Role last = axes.back().heading.role;
    // Times beside frames or frequencies are as likely to be somebody's measurements, with their own name.
    if (first != Role::channel && (first == Role::sample || last == Role::sample) &&
        std::ranges::find(value_names, names[values[0]]) == value_names.end())
        return false;
    // Without a channel or a frame, "sample,time_s,value" is somebody's table with a row counter.
    if (last != Role::bin &&
        (axes.size() == 1 || first == Role::sample || last == Role::channel || last == Role::frame))
        return false;
    rows.deliver(Grid(rows, std::move(axes), values, stated_rate, reporter).describe(), values);
    return true;
}

}  // namespace fftpipe::text
