#pragma once

#include <deque>

#include "batch/feeds.hpp"

namespace fftpipe::batch {

/// Hands the unfinished items to workers. Each gets an input of its own while there are any, and then joins
/// in the tars and recordings of the others.
class Dispatcher {
public:
    Dispatcher(const JobDefinition& job, Ledger& ledger, Packer* packer);

    /// How many workers could have something to do.
    std::size_t most_workers() const { return most_workers_; }
    /// `spent` is the worker's last feed, which has come to its end. Null when all have.
    std::shared_ptr<Feed> next(const std::shared_ptr<Feed>& spent);

private:
    const JobDefinition& job_;
    Ledger& ledger_;
    Packer* const packer_;
    std::vector<Lot> lots_;
    std::size_t most_workers_ = 0;
    std::mutex mutex_;
    std::size_t begun_ = 0;
    /// Those that are begun, have many clips, and may have more to give.
    std::deque<std::shared_ptr<Feed>> joinable_;
};

}  // namespace fftpipe::batch
