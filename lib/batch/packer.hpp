#pragma once

#include "batch/clip.hpp"
#include "batch/ledger.hpp"
#include "batch/sequencer.hpp"
#include "io/tar/tar_writer.hpp"

namespace fftpipe::batch {

/// Writes results into numbered tars, in an order that does not depend on the workers.
class Packer {
public:
    Packer(Ledger& ledger, std::uint64_t pack_bytes) : ledger_(ledger), pack_bytes_(pack_bytes) {}

    /// Gives the item's clip its destination and its end. Turns count from 0, and none may be left out.
    void receive(Clip& clip, const Item& item, std::uint64_t turn, Worker& worker);
    /// Puts the pack that is being written in place.
    void end_pack();

private:
    void add(const Item& item, Record outcome, Spool& result);

    Ledger& ledger_;
    const std::uint64_t pack_bytes_;
    Sequencer sequencer_;
    std::string name_;
    std::optional<TarWriter> writer_;
    std::vector<Record> records_;
};

}  // namespace fftpipe::batch
