#pragma once

#include <span>

#include "batch/packer.hpp"
#include "run/job.hpp"

namespace fftpipe::batch {

/// Items that follow each other in a batch's order, and have one input: a file, a tar, or a recording's
/// segments by their start.
struct Lot {
    std::vector<const Item*> items;
    /// How many items come before them.
    std::uint64_t first_turn = 0;
};

/// The clips of a file or of segments. With a `packer`, their results go to that.
std::shared_ptr<Feed> feed_files(const Lot& lot, const JobDefinition& job, Ledger& ledger, Packer* packer);

/// The members of a tar that are inputs. It writes the tar of their results and of all other members.
std::shared_ptr<Feed> feed_tar(const Item& item, Ledger& ledger);

/// The first of those members, or nothing. It has only its entry and its bytes.
std::optional<Clip> first_clip_in_tar(const Item& item, const Options& options);

}  // namespace fftpipe::batch
