#pragma once

#include "io/entry.hpp"
#include "signal/selection.hpp"

namespace fftpipe::batch {

/// Another entry, and how long and at what rate that turns out to be, whatever a task makes of it.
class MeasuredEntry final : public Entry {
public:
    explicit MeasuredEntry(const Entry& entry) : entry_(entry) {}

    std::unique_ptr<Source> open(const InputOptions& options, Reporter& reporter) const override;
    std::vector<std::string> files() const override { return entry_.files(); }
    bool may_be_live() const override { return entry_.may_be_live(); }

    std::optional<double> rate() const { return measure_.rate; }
    /// Once it has been read. Nothing unless it is a signal with a rate.
    std::optional<double> seconds_in(const Selection& selection) const;

    struct Measure {
        std::optional<double> rate;
        double origin = 0;
        /// All of it, or as far as it was read if its length is not stated.
        std::optional<double> seconds;
    };

private:
    const Entry& entry_;
    mutable Measure measure_;
};

}  // namespace fftpipe::batch
