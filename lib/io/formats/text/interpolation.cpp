#include "io/formats/text/interpolation.hpp"

#include <algorithm>
#include <cmath>

namespace fftpipe::text {
namespace {

/// The rows that the polynomial from row `left` to the next goes through: up to four on each side.
Picks nodes_around(std::size_t left, const std::vector<double>& times, const Rows& rows, const Picks& picks) {
    const double width = times[left + 1] - times[left];
    const auto back = [&](std::size_t steps) { return left - std::min(left, steps); };
    const auto on = [&](std::size_t steps) { return std::min(left + 1 + steps, times.size() - 1); };
    const auto span_of = [&](std::size_t steps) {
        return std::max(times[left] - times[back(steps)], times[on(steps)] - times[on(0)]);
    };
    const auto has_edge = [&](std::size_t i) {
        const auto rise = [&](std::size_t a, std::size_t b) { return std::abs(rows[a][i] - rows[b][i]); };
        return std::max(rise(back(1), left), rise(on(0), on(1))) > 4 * rise(left, on(0));
    };
    Picks nodes{left, left + 1};
    // A curve would ring across a gap, or between sharp edges.
    if (span_of(16) <= width || (16 * span_of(1) <= width && std::ranges::any_of(picks, has_edge)))
        return nodes;
    // Crowded rows are passed over, since they would make it swing.
    auto low = times.begin() + left, high = low + 1;
    for (int i = 0; i < 3; ++i) {
        const auto before = std::upper_bound(times.begin(), low, *low - 0.4 * width);
        const auto after = std::lower_bound(high + 1, times.end(), *high + 0.4 * width);
        if (before != times.begin()) nodes.push_back((low = before - 1) - times.begin());
        if (after != times.end()) nodes.push_back((high = after) - times.begin());
    }
    return nodes;
}

}  // namespace

KeptRows interpolate(const std::vector<double>& times, const Rows& rows, const Picks& picks, double step,
                     const Lines& lines) {
    KeptRows even;
    Picks nodes;
    std::vector<double> row;
    const auto size = static_cast<std::uint64_t>((times.back() - times.front()) / step + 1.01);
    for (std::size_t left = 0; even.size() < size; even.push_back(row)) {
        const double time = std::min(times.front() + static_cast<double>(even.size()) * step, times.back());
        while (times[left + 1] < time || times[left + 1] == times[left]) ++left;
        if (nodes.empty() || nodes[0] != left) nodes = nodes_around(left, times, rows, picks);
        row.assign(rows.front().size(), 0);
        for (const std::size_t node : nodes) {
            double weight = 1;  // Lagrange's
            for (const std::size_t other : nodes) {
                if (other != node) weight *= (time - times[other]) / (times[node] - times[other]);
            }
            for (const std::size_t pick : picks) row[pick] += weight * rows[node][pick];
        }
        if (std::ranges::any_of(row, [](double value) { return !std::isfinite(value); }))
            lines.input().fail("its values are too large to interpolate");
    }
    return even;
}

}  // namespace fftpipe::text
