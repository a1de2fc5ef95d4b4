#include "batch/dispatcher.hpp"

#include <algorithm>
#include <limits>
#include <unordered_map>

namespace fftpipe::batch {
namespace {

constexpr std::uint64_t large_input_bytes = 4 << 20;

/// Finished items count in the order, so a resumed run goes on as an unbroken one would.
std::vector<Lot> unfinished_lots(const std::vector<Item>& items) {
    std::vector<Lot> lots;
    std::unordered_map<std::string_view, std::size_t> lot_of_recording;
    for (const Item& item : items) {
        const std::size_t index = item.file.segment
                                      ? lot_of_recording.emplace(item.file.input, lots.size()).first->second
                                      : lots.size();
        if (index == lots.size()) lots.emplace_back();
        if (!item.finished) lots[index].items.push_back(&item);
    }
    std::erase_if(lots, [](const Lot& lot) { return lot.items.empty(); });
    for (Lot& lot : lots) {
        if (lot.items.size() > 1)
            std::ranges::stable_sort(lot.items, {},
                                     [](const Item* item) { return item->file.segment->start; });
    }
    return lots;
}

}  // namespace

Dispatcher::Dispatcher(const JobDefinition& job, Ledger& ledger, Packer* packer)
    : job_(job), ledger_(ledger), packer_(packer), lots_(unfinished_lots(ledger.items())) {
    // Large inputs start first, so that none is left running alone at the end. Packs keep to the names.
    if (packer == nullptr) {
        std::ranges::stable_sort(lots_, std::greater(), [](const Lot& lot) {
            return lot.items.size() * lot.items.front()->bytes / large_input_bytes;
        });
    }
    std::uint64_t turns = 0;
    for (Lot& lot : lots_) lot.first_turn = std::exchange(turns, turns + lot.items.size());
    const bool has_tars =
        std::ranges::any_of(lots_, [](const Lot& lot) { return lot.items.front()->file.is_tar(); });
    most_workers_ = has_tars ? std::numeric_limits<std::size_t>::max() : turns;
}

std::shared_ptr<Feed> Dispatcher::next(const std::shared_ptr<Feed>& spent) {
    const std::lock_guard lock(mutex_);
    std::erase(joinable_, spent);
    if (begun_ < lots_.size()) {
        const Lot& lot = lots_[begun_++];
        const Item& first = *lot.items.front();
        const bool is_tar = first.file.is_tar();
        auto feed = is_tar ? feed_tar(first, ledger_) : feed_files(lot, job_, ledger_, packer_);
        if (is_tar || lot.items.size() > 1) joinable_.push_back(feed);
        return feed;
    }
    if (joinable_.empty()) return nullptr;
    std::rotate(joinable_.begin(), joinable_.begin() + 1, joinable_.end());
    return joinable_.back();
}

}  // namespace fftpipe::batch
