#include "dsp/matches.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <set>

namespace fftpipe {
namespace {

constexpr std::int64_t half_kernel = MatchFinder::reach / 2;

/// `std::norm` takes a root and squares it.
float power_of(std::complex<float> score) {
    return score.real() * score.real() + score.imag() * score.imag();
}

bool is_peak(const std::complex<float>* score) {
    return power_of(*score) > power_of(score[-1]) && power_of(*score) >= power_of(score[1]);
}

/// Lagrange's polynomial through the scores around `middle`, in its barycentric form. It is near the sinc
/// function, but without the ripple that would move a broad peak.
std::complex<double> score_between(const std::complex<float>* middle, double offset) {
    std::complex<double> sum;
    double total = 0;
    double binomial = 1;
    for (std::int64_t i = -half_kernel; i <= half_kernel; ++i) {
        const double distance = offset - static_cast<double>(i);
        if (distance == 0) return middle[i];
        sum += binomial / distance * std::complex<double>(middle[i]);
        total += binomial / distance;
        binomial *= static_cast<double>(i - half_kernel) / static_cast<double>(i + half_kernel + 1);
    }
    return sum / total;
}

/// The summit of the peak at `middle`, from which its lag counts, by golden-section search.
Match summit_near(const std::complex<float>* middle) {
    double low = -0.6;
    double high = 0.6;
    while (high - low > 1e-4) {
        const double step = (high - low) / std::numbers::phi;
        const bool rises =
            std::abs(score_between(middle, high - step)) < std::abs(score_between(middle, low + step));
        (rises ? low : high) = rises ? high - step : low + step;
    }
    Match match{(low + high) / 2, score_between(middle, (low + high) / 2)};
    // No score exceeds 1, so what overshoots that by more than the sample falls short is interpolation's
    // error.
    if (std::abs(match.score) + std::abs(*middle) > 2) match = {0, *middle};
    match.score /= std::max(std::abs(match.score), 1.0);
    return match;
}

/// Up to `count` of `items`, strongest first, passing over those within `distance` of one that was taken.
template <typename Item, typename Strength, typename Place>
std::vector<Item> strongest_apart(std::vector<Item> items, std::size_t count, double distance,
                                  Strength strength, Place place_of) {
    std::ranges::stable_sort(items, std::greater(), strength);
    std::vector<Item> taken;
    std::set<double> places;
    for (const Item& item : items) {
        const double place = place_of(item);
        const auto next = places.upper_bound(place - distance);
        if (next != places.end() && *next < place + distance) continue;
        places.insert(place);
        taken.push_back(item);
        if (taken.size() == count) break;
    }
    return taken;
}

}  // namespace

MatchFinder::MatchFinder(const MatchSearch& search)
    : search_(search),
      cell_(static_cast<std::int64_t>(search.distance / 8) + 1),
      scores_(reach),
      lag_of_scores_(search.first_lag - reach),
      prune_at_(2 * shortlist_size()) {}

/// A later peak may displace two that are listed now. The others are for peaks that gain by interpolation.
std::size_t MatchFinder::shortlist_size() const {
    return 2 * search_.count + 8;
}

void MatchFinder::add(std::span<const std::complex<float>> scores) {
    scores_.insert(scores_.end(), scores.begin(), scores.end());
    const std::int64_t ready = std::max<std::int64_t>(std::ssize(scores_) - 2 * reach, 0);
    for (std::int64_t index = reach; index < reach + ready; ++index) {
        const float power = power_of(scores_[index]);
        if (power > least_power_ && is_peak(&scores_[index])) consider(index, power);
    }
    scores_.erase(scores_.begin(), scores_.begin() + ready);
    lag_of_scores_ += ready;
}

void MatchFinder::consider(std::size_t index, float power) {
    const std::int64_t lag = lag_of_scores_ + static_cast<std::int64_t>(index);
    if (static_cast<double>(std::abs(lag)) > search_.most_lag) return;
    const auto cell_of = [&](std::int64_t each) { return (each - search_.first_lag) / cell_; };
    if (!candidates_.empty() && cell_of(candidates_.back().lag) == cell_of(lag)) {
        if (candidates_.back().power >= power) return;
        candidates_.pop_back();
    } else if (candidates_.size() >= prune_at_) {
        prune();
    }
    Candidate& candidate = candidates_.emplace_back(Candidate{lag, power});
    std::copy_n(&scores_[index - reach], candidate.scores.size(), candidate.scores.begin());
}

std::vector<const MatchFinder::Candidate*> MatchFinder::shortlist() const {
    std::vector<const Candidate*> all;
    all.reserve(candidates_.size());
    for (const Candidate& candidate : candidates_) all.push_back(&candidate);
    return strongest_apart(
        all, shortlist_size(), search_.distance, [](const Candidate* each) { return each->power; },
        [](const Candidate* each) { return static_cast<double>(each->lag); });
}

void MatchFinder::prune() {
    if (const auto best = shortlist(); best.size() == shortlist_size()) least_power_ = best.back()->power;
    std::erase_if(candidates_, [&](const Candidate& each) { return each.power < least_power_; });
    prune_at_ = 2 * std::max(candidates_.size(), shortlist_size());
}

/// Where the correlation oscillates, the highest summit may lie between two lower samples, a few cycles away.
Match MatchFinder::refined(const Candidate& candidate) const {
    Match best;
    for (std::int64_t offset = -half_kernel; offset <= half_kernel; ++offset) {
        const std::complex<float>* const score = &candidate.scores[reach + offset];
        const auto lag = static_cast<double>(candidate.lag + offset);
        if (!is_peak(score) || power_of(*score) < 0.4F * candidate.power ||
            std::abs(lag) > search_.most_lag || static_cast<double>(std::abs(offset)) >= search_.distance)
            continue;
        const Match summit = summit_near(score);
        if (std::abs(summit.score) > std::abs(best.score))
            best = {std::clamp(lag + summit.lag, -search_.most_lag, search_.most_lag), summit.score};
    }
    return best;
}

std::vector<Match> MatchFinder::finish() {
    add(std::vector<std::complex<float>>(reach));
    std::vector<Match> matches;
    for (const Candidate* candidate : shortlist()) matches.push_back(refined(*candidate));
    return strongest_apart(
        matches, search_.count, search_.distance, [](const Match& each) { return std::abs(each.score); },
        [](const Match& each) { return std::round(each.lag); });
}

}  // namespace fftpipe
