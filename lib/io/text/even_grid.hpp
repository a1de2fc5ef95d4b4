// Samples at given times, as samples at even steps.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace fftpipe::text {

/// The step of times that are even but for rounding or slight jitter. They must not fall.
std::optional<double> even_step(std::span<const double> times);

/// One over `step`, or the whole number within a share `tolerance` of that.
double rate_for(double step, double tolerance);

class EvenGrid {
public:
    /// The grid has at most this many points for each row.
    static constexpr double most_growth = 16;

    /// `times` start at 0, end above it and never fall. `values` has a row for each.
    EvenGrid(std::vector<double> times, std::vector<double> values);

    double rate() const { return rate_; }
    std::uint64_t size() const { return size_; }
    /// False where the times were even already, so that the rows stay as they are.
    bool interpolates() const { return interpolates_; }
    /// Whether gaps take so much of the time that the grid is too coarse for the rest.
    bool is_mostly_gaps() const { return is_mostly_gaps_; }
    void sample(std::uint64_t index, std::span<double> row);

private:
    void spread_repeats();
    bool wants_straight_line() const;
    void choose_nodes();

    std::vector<double> times_;
    std::vector<double> values_;
    double rate_ = 0;
    std::uint64_t size_ = 0;
    bool interpolates_ = false;
    bool is_mostly_gaps_ = false;
    /// The row before the latest point, and the rows that the polynomial from there to the next goes through.
    std::size_t left_ = 0;
    std::vector<std::size_t> nodes_;
};

}  // namespace fftpipe::text
