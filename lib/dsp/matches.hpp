// The best peaks of a normalised correlation of any length, in memory that does not grow with it.
#pragma once

#include <array>
#include <complex>
#include <cstdint>
#include <span>
#include <vector>

namespace fftpipe {

struct Match {
    /// In samples, and interpolated between them.
    double lag = 0;
    /// Its magnitude is at most 1.
    std::complex<double> score;
};

struct MatchSearch {
    std::size_t count = 1;
    /// The least distance between two matches.
    double distance = 1;
    /// The lag of the first score.
    std::int64_t first_lag = 0;
    /// Lags of a greater magnitude serve only as neighbours.
    double most_lag = 0;
};

class MatchFinder {
public:
    /// The scores on each side of a peak that place it.
    static constexpr std::int64_t reach = 32;

    explicit MatchFinder(const MatchSearch& search);

    /// Those of the next lags.
    void add(std::span<const std::complex<float>> scores);
    /// By falling magnitude. Each is the best peak that keeps its distance from those before it.
    std::vector<Match> finish();

private:
    struct Candidate {
        std::int64_t lag;
        float power;
        std::array<std::complex<float>, 2 * reach + 1> scores;
    };

    void consider(std::size_t index, float power);
    std::vector<const Candidate*> shortlist() const;
    std::size_t shortlist_size() const;
    void prune();
    Match refined(const Candidate& candidate) const;

    const MatchSearch search_;
    /// Of each run of this many lags, only the best peak is a candidate.
    const std::int64_t cell_;
    /// The scores that have not been looked at, after `reach` that have.
    std::vector<std::complex<float>> scores_;
    std::int64_t lag_of_scores_;
    /// By rising lag.
    std::vector<Candidate> candidates_;
    /// What is no stronger than this cannot make the shortlist.
    float least_power_ = 0;
    std::size_t prune_at_;
};

}  // namespace fftpipe
