#pragma once

#include <functional>
#include <memory>

#include "io/bytes/spool.hpp"
#include "io/entry.hpp"
#include "signal/views.hpp"

namespace fftpipe {

/// The signal that a job combines with each of its inputs.
class SecondSignal {
public:
    /// Opens the entry as a {sample, channel} signal.
    using Opener = std::function<View(const Entry&, Reporter&)>;

    SecondSignal(std::shared_ptr<const Entry> entry, Opener opener)
        : entry_(std::move(entry)), opener_(std::move(opener)) {}

    /// Replaces the entry. Call it before the first task starts.
    void read_from(std::shared_ptr<const Entry> entry) { entry_ = std::move(entry); }
    std::vector<std::string> files() const { return entry_->files(); }

    /// Reads it now, once for all later tasks. Returns a text that changes when its samples do.
    std::string keep(Reporter& reporter);
    /// From its start. Threads may call it at once. `reporter` must outlive the result.
    View open(Reporter& reporter) const;

private:
    std::shared_ptr<const Entry> entry_;
    const Opener opener_;
    std::shared_ptr<Spool> kept_;
    SourceInfo kept_info_;
    Channels kept_channels_;
};

}  // namespace fftpipe
