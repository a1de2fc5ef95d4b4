#pragma once

#include <memory>

#include "signal/feeder.hpp"

namespace fftpipe {

/// Lays out what another feeder does, and has the device read other rows of that.
class AdjustedFeeder : public Feeder {
public:
    explicit AdjustedFeeder(std::unique_ptr<Feeder> feeder) : feeder_(std::move(feeder)) {}

    Rows rows(std::uint64_t frames) const final { return adjusted(feeder_->rows(frames)); }
    std::uint64_t buffer_bytes(std::uint64_t frames) const final { return feeder_->buffer_bytes(frames); }
    std::optional<std::uint64_t> expected_frames() const final { return feeder_->expected_frames(); }
    bool done() const final { return feeder_->done(); }

    Chunk next(std::span<std::byte> buffer, std::uint64_t frames, Pace pace) override {
        Chunk chunk = feeder_->next(buffer, frames, pace);
        chunk.rows = adjusted(chunk.rows);
        return chunk;
    }

private:
    virtual Rows adjusted(Rows rows) const = 0;

    const std::unique_ptr<Feeder> feeder_;
};

}  // namespace fftpipe
