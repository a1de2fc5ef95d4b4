// A job applied to one input: source -> feeder -> device -> stages -> output.
#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <vector>

#include "io/sink.hpp"
#include "io/source.hpp"
#include "signal/feeder.hpp"

namespace fftpipe {

/// Puts a step of host work in front of a sink.
using Stage = std::function<std::unique_ptr<Sink>(std::unique_ptr<Sink>)>;

/// A sink whose values pass `stages`, in their order, on the way to `sink`.
std::unique_ptr<Sink> in_front_of(std::unique_ptr<Sink> sink, const std::vector<Stage>& stages);

/// The largest magnitude that a source has given. It is followed only while it is faint.
using InputPeak = std::shared_ptr<std::atomic<double>>;

struct Task {
    std::unique_ptr<Source> source;
    /// Set where `source` pads the input or lays it out in pieces: the input before that.
    const SourceInfo* unpadded = nullptr;
    InputPeak input_peak = std::make_shared<std::atomic<double>>();
    /// Reads `source`.
    std::unique_ptr<Feeder> feeder;
    FftProblem problem;
    /// `Rows::pool`. Above 1, every chunk but the last is a whole number of pools.
    std::uint64_t pool = 1;
    /// The time from a frame to the next, for progress.
    std::optional<double> frame_seconds;

    /// In the order that the device's results pass them.
    std::vector<Stage> stages;
    /// What leaves the last stage.
    ArrayInfo output;
    /// Set by `record_signal_length`.
    bool records_signal_length = false;
    std::function<std::unique_ptr<Sink>(const ArrayInfo&)> open_output;

    /// The selected part of the input. Its length is known at the end.
    const SourceInfo& input() const { return unpadded != nullptr ? *unpadded : source->info(); }
    /// Has a sink of the command's own make a picture or a table. That is no array, and has no shape.
    void compose_output(decltype(open_output) open) {
        open_output = std::move(open);
        output.numpy_order.clear();
    }
    /// Of a chunk of this many frames.
    Rows rows(std::uint64_t frames) const;
    /// Lays the next chunk into `buffer`, which holds `feeder->buffer_bytes(frames)`. All input goes this
    /// way.
    Chunk next_chunk(std::span<std::byte> buffer, std::uint64_t frames, Pace pace);
};

/// Puts the source's length into the output's parameters: now if it is known, and else at the end.
void record_signal_length(Task& task);

/// The way from the device to a task's output, which it opens, and on which it reports progress. Without
/// `finish`, it leaves nothing behind.
class Delivery {
public:
    Delivery(const Task& task, Reporter& reporter);

    /// `result` is all that the device made of `chunk`.
    void write(const Chunk& chunk, std::span<const std::byte> result);
    /// Returns what was written, with its sizes known. The feeder must be done.
    ArrayInfo finish();

private:
    const Task& task_;
    Reporter& reporter_;
    /// The reader may change its own guess while this writes.
    const std::optional<std::uint64_t> expected_frames_;
    double frames_done_ = 0;
    /// On the heap, so that it stays where the sinks see it.
    std::unique_ptr<ArrayInfo> whole_;
    std::unique_ptr<Sink> sink_;
};

}  // namespace fftpipe
