#include "io/formats/text/long_table.hpp"

#include <bit>
#include <functional>

#include "core/ascii.hpp"
#include "core/limits.hpp"
#include "io/formats/text/timing.hpp"

namespace fftpipe::text {
namespace {

struct GridAxis {
    std::string_view name;
    Role role;
    bool has_unit = false;
    /// Its place in the row, and in NumPy's shape.
    std::size_t column = 0, numpy_axis = 0;
    /// The rows from one position to the next, and the number of positions.
    std::uint64_t period = 0, size = 1;
    double first = 0, second = 0, last = 0, lowest = HUGE_VAL, highest = -HUGE_VAL;

    double step() const { return (highest - lowest) / static_cast<double>(size - 1); }
    /// A missing position makes the mean step longer than the first by one part in `size`.
    bool is_even() const {
        return size == 1 || std::abs(std::abs(second - first) / step() - 1) < 0.5 / static_cast<double>(size);
    }
    bool rises() const { return size > 1 && first == lowest; }
};

constexpr auto known_axes = std::to_array<GridAxis>({
    {"channel", Role::channel},
    {"frame", Role::frame},
    {"sample", Role::sample},
    {"time_s", Role::sample, true},
    {"frequency_hz", Role::bin, true},
    {"frequency_cycles_per_sample", Role::bin},
    {"coefficient", Role::other},
});
constexpr std::array<std::string_view, 7> value_names{"re",    "im", "value", "magnitude",
                                                      "power", "db", "phase"};

/// The axes, and in `values` the other columns. No axes if the table is somebody else's.
std::vector<GridAxis> find_grid_axes(const Table& table, Picks& values) {
    std::vector<GridAxis> axes;
    Cells names;
    for (const Column& column : table.layout.columns) {
        const std::size_t place = &column - table.layout.columns.data();
        if (column.content != Content::numbers) continue;
        auto axis = known_axes.end();
        auto value = value_names.end();
        // A row of units or of group names may have been added.
        for (std::size_t i = 0;
             i < column.names.size() && axis == known_axes.end() && value == value_names.end(); ++i) {
            std::string name = lower_case(column.names[i]);
            std::ranges::replace(name, ' ', '_');
            value = std::ranges::find(value_names, name);
            // Several axes of one kind end in their number: "frequency_hz_0".
            name.resize(name.find_last_not_of("_0123456789") + 1);
            axis = std::ranges::find(known_axes, name, &GridAxis::name);
        }
        if (axis != known_axes.end()) {
            axes.push_back({axis->name, axis->role, axis->has_unit, place, axes.size()});
        } else {
            values.push_back(place);
            names.push_back(value == value_names.end() ? "" : *value);
        }
    }
    if (names == Cells{"im", "re"}) std::swap(values[0], values[1]);
    if (axes.empty() || axes.size() > limits::rank || table.layout.has_complex_cells || table.date_column ||
        (!std::ranges::is_permutation(names, Cells{"re", "im"}) && values != Picks{axes.size()}))
        return {};
    const Role first = axes.front().role, last = axes.back().role;
    // Times beside frames or frequencies are as likely to be somebody's measurements, with their own name.
    if (first != Role::channel && (first == Role::sample || last == Role::sample) && names[0].empty())
        return {};
    // Without a channel or a frame, "sample,time_s,value" is somebody's table with a row counter.
    const bool is_signal =
        axes.size() > 1 && first != Role::sample && last != Role::channel && last != Role::frame;
    return last == Role::bin || is_signal ? axes : std::vector<GridAxis>();
}

/// Reads the rows, and orders the axes from the slowest to the fastest. False if they form no grid.
bool measure(Table& table, std::vector<GridAxis>& axes, bool complex) {
    std::uint64_t rows = 0;
    for (Row row; !(row = table.read_ahead()).empty(); ++rows) {
        for (GridAxis& axis : axes) {
            const double position = row[axis.column];
            const bool moved = std::exchange(axis.last, position) != position && rows > 0;
            if (rows == 0) axis.first = position;
            if (axis.period == 0) axis.second = position;
            if (axis.period == 0 && moved) axis.period = rows;
            axis.lowest = std::min(axis.lowest, position);
            axis.highest = std::max(axis.highest, position);
            if (axis.period != 0 && moved != (rows % axis.period == 0))
                table.lines.fail("a row is missing or out of order. Keep the rows as fftpipe wrote them");
        }
    }
    for (GridAxis& axis : axes) {
        if (axis.period == 0) axis.period = &axis == &axes.back() ? 1 : rows;
    }
    std::ranges::stable_sort(axes, std::greater(), &GridAxis::period);
    for (GridAxis& axis : axes) {
        axis.size = rows / axis.period;
        const bool may_be_uneven = axis.role == Role::channel || (axis.role == Role::bin && !complex);
        if (std::exchange(rows, axis.period) % axis.period != 0 ||
            (axis.size > 1) != (axis.highest > axis.lowest) || !(may_be_uneven || axis.is_even()))
            return false;
    }
    return rows == 1;
}

/// Up to the last one that is not 0, and apart from rounding noise.
std::size_t significant_digits(double value) {
    return std::max<std::size_t>(fmt::format("{:.11e}", value).substr(0, 13).find_last_not_of("0."), 1);
}

/// Of a real signal, whose bins fit an even length and the next odd one, each with a rate of its own.
std::uint64_t real_length(Table& table, const GridAxis& axis, const Picks& values, double stated_rate) {
    const std::uint64_t even = 2 * (axis.size - 1);
    const std::array rates{axis.step() * static_cast<double>(even),
                           axis.step() * static_cast<double>(even + 1)};
    const auto is_whole = [](double rate) { return tidied(rate) == std::round(rate); };
    for (const std::size_t odd : {0, 1}) {
        if (std::abs(rates[odd] / (axis.has_unit ? stated_rate : 1) - 1) < 1e-9) return even + odd;
        // Nobody samples at 44100.97 Hz.
        if (is_whole(rates[odd]) && !is_whole(rates[1 - odd]) && significant_digits(rates[1 - odd]) > 4)
            return even + odd;
    }
    const bool odd_is_rounder =
        significant_digits(rates[1]) < significant_digits(rates[0]) && !std::has_single_bit(even);
    if (values.size() == 1) return even + odd_is_rounder;
    // An even length has a real top bin. That shows nothing if the bin is empty, or if all are real.
    std::array<double, 2> top{}, largest{};
    for (std::uint64_t i = 0; i < table.kept.size(); ++i) {
        const Row row = table.kept[i];
        for (const std::size_t part : {0, 1}) {
            largest[part] = std::max(largest[part], std::abs(row[values[part]]));
            if (row[axis.column] == axis.highest)
                top[part] = std::max(top[part], std::abs(row[values[part]]));
        }
    }
    const double noise = 1e-6 * std::max(largest[0], largest[1]);
    if (top[1] > noise) return even + 1;
    if (top[0] > noise && largest[1] > noise && top[1] < 1e-6 * top[0]) return even;
    const std::uint64_t guess = even + (top[1] > 1e-3 * top[0] || odd_is_rounder);
    table.lines.note(
        "the frequencies fit {} samples as well as {}, and {} is a guess. To settle it, give the signal's "
        "`rate`",
        even, even + 1, guess);
    return guess;
}

void add_transform(ArrayInfo& array, const GridAxis& axis, std::optional<std::uint64_t> real_length) {
    TransformParameters& parameters = array.parameters ? *array.parameters : array.parameters.emplace();
    const std::uint64_t length = real_length.value_or(axis.size);
    // The real axis stays last.
    const std::size_t place = parameters.axes.size() - (parameters.real ? 1 : 0);
    parameters.axes.insert(parameters.axes.begin() + place, axis.numpy_axis);
    parameters.lengths.insert(parameters.lengths.begin() + place, length);
    parameters.input_sizes = parameters.lengths;
    const bool shifted = axis.rises() && !real_length;
    parameters.shift |= shifted;
    parameters.real |= real_length.has_value();
    parameters.complex_signal = !parameters.real;
    if (!axis.has_unit || axis.size == 1) return;
    array.rate = tidied(axis.step() * static_cast<double>(length));
    const std::uint64_t zero_bin = shifted ? length / 2 : 0;
    const double centre = axis.first + axis.step() * static_cast<double>(zero_bin);
    array.centre_frequency = std::abs(centre) < 1e-6 * axis.step() ? 0 : centre;
}

}  // namespace

std::optional<ArrayInfo> read_long_table(Table& table, std::optional<double> rate, Picks& values) {
    std::vector<GridAxis> axes = find_grid_axes(table, values);
    if (axes.empty()) return std::nullopt;
    ArrayInfo array{.type = {Scalar::f64, values.size() == 2}, .numpy_order = Picks(axes.size())};
    if (!measure(table, axes, array.type.complex))
        table.lines.input().fail("rows are missing from its grid. Keep the rows as fftpipe wrote them");
    const auto has = [&](Role role) { return std::ranges::count(axes, role, &GridAxis::role) > 0; };
    for (GridAxis& axis : axes) {
        // Channels have the first columns wherever their axis was. In an array's spectra, the rows show it.
        if (has(Role::channel) && !has(Role::frame) && !has(Role::sample))
            axis.numpy_axis = array.dimensions.size();
        array.numpy_order[axis.numpy_axis] = array.dimensions.size();
        // Uneven frequencies are those of mel bands.
        array.dimensions.push_back({axis.is_even() ? axis.role : Role::other, axis.size});
    }
    std::ranges::sort(axes, {}, &GridAxis::column);
    for (const GridAxis& axis : axes) {
        if (axis.role == Role::sample && axis.has_unit && axis.size > 1) array.rate = tidied(1 / axis.step());
        if (axis.role != Role::bin || !axis.is_even()) continue;
        std::optional<std::uint64_t> length;
        if (axis.rises() && axis.first == 0) length = real_length(table, axis, values, rate.value_or(0));
        add_transform(array, axis, length);
    }
    if (rate) array.rate = rate;
    array.restore_grids();
    // CSV does not record the hop.
    if (const auto frame = array.find(Role::frame)) array.dimensions[*frame].grid.step = 0;
    return array;
}

}  // namespace fftpipe::text
