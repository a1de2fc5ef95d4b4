#pragma once

#include <functional>
#include <memory>

#include "batch/record.hpp"
#include "io/destination.hpp"
#include "io/entry.hpp"

namespace fftpipe::batch {

/// The input of one task, and where its result goes: a file, a tar's member or a segment.
struct Clip {
    /// For messages.
    std::string name;
    std::shared_ptr<const Entry> entry;
    /// The part of `entry` to take, if not all.
    const Segment* segment = nullptr;
    /// Its part of the batch's input.
    std::uint64_t bytes = 0;
    /// From preparing it.
    std::vector<std::string> warnings;

    std::shared_ptr<const Destination> destination;
    /// To create before the destination is opened, if any.
    std::string folder;
    /// Takes the outcome: its status, shape, seconds, rate, error and warnings.
    std::function<void(Record)> end;
};

class Worker;

/// Clips that are read from one place, in order.
class Feed {
public:
    virtual ~Feed() = default;
    /// Nothing at the end. Workers may call it at once, and it may have them flush and wait.
    virtual std::optional<Clip> next(Worker& worker) = 0;
};

/// The text for a failure of the input `name`.
std::string fault_of(const std::string& name, const std::exception& error);

}  // namespace fftpipe::batch
