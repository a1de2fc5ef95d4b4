#include "signal/frame_feeder.hpp"

#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "core/setting.hpp"
#include "core/thread_pool.hpp"
#include "fftpipe/error.hpp"
#include "io/values/permutation.hpp"
#include "signal/padded_signal.hpp"

namespace fftpipe {
namespace {

/// The usual case, with strides that the compiler knows and so can vectorise.
template <std::size_t Bytes>
void split_stereo(const std::byte* __restrict pairs, std::size_t count, std::byte* __restrict left,
                  std::byte* __restrict right) {
    for (std::size_t i = 0; i < count; ++i) {
        std::memcpy(left + i * Bytes, pairs + 2 * i * Bytes, Bytes);
        std::memcpy(right + i * Bytes, pairs + (2 * i + 1) * Bytes, Bytes);
    }
}

class FrameFeeder final : public Feeder {
public:
    /// Without `dense_rows`, the channels get a plane of the buffer each.
    FrameFeeder(Source& source, const Framing& framing, std::optional<std::uint32_t> dense_rows,
                std::uint64_t pool, Reporter& reporter)
        : input_(source.info()),
          signal_(source, framing),
          framing_(framing),
          dense_rows_(dense_rows),
          pool_(pool),
          planes_(dense_rows ? 1 : input_.array.dimensions.back().size),
          sample_bytes_(input_.array.step_bytes() / planes_),
          reporter_(reporter) {
        require_frames(input_.array.dimensions.front().size);
    }

    Rows rows(std::uint64_t frames) const override {
        if (dense_rows_) return {.frames = frames, .channels = *dense_rows_};
        return {.frames = frames,
                .channels = planes_,
                .hop = framing_.hop,
                .channel_stride = framing_.span_of(frames)};
    }

    std::uint64_t buffer_bytes(std::uint64_t frames) const override {
        return framing_.span_of(frames) * sample_bytes_ * planes_;
    }

    std::optional<std::uint64_t> expected_frames() const override {
        const std::uint64_t known = input_.array.dimensions.front().size;
        const std::uint64_t samples = known != unknown_size ? known : input_.size_hint.value_or(unknown_size);
        return samples == unknown_size ? std::nullopt : std::optional(framing_.frames_of(samples));
    }

    Chunk next(std::span<std::byte> buffer, std::uint64_t frames, Pace pace) override {
        const Planes planes{buffer.data(), framing_.span_of(frames) * sample_bytes_};
        const std::size_t wanted =
            pace == Pace::full ? planes.bytes : framing_.span_of(pool_) * sample_bytes_;
        skip_gap(buffer.first(buffer_bytes(frames)));
        std::size_t filled = restore_overlap(planes);
        while (filled < wanted && !signal_.ended()) filled += read_into(planes, filled);

        Chunk chunk{.rows = rows(frames), .frames = framing_.frames_within(filled / sample_bytes_)};
        if (!signal_.ended()) chunk.frames -= chunk.frames % pool_;
        chunk.rows.frames = chunk.frames;
        mark_padding(chunk.rows);
        if (signal_.ended()) {
            check_end();
        } else {
            save_overlap(planes, chunk.frames * framing_.hop * sample_bytes_, filled);
        }
        return chunk;
    }

    bool done() const override { return signal_.ended(); }
    std::uint64_t whole_frames() const override { return pool_; }

private:
    struct Planes {
        std::byte* start;
        std::size_t bytes;

        std::byte* operator[](std::size_t plane) const { return start + plane * bytes; }
    };

    /// Returns the bytes that each plane gained.
    std::size_t read_into(const Planes& planes, std::size_t filled) {
        const std::size_t room = planes.bytes - filled;
        if (planes_ == 1) return signal_.read({planes[0] + filled, room});
        const std::size_t step = sample_bytes_ * planes_;
        const std::size_t samples = std::min(room / sample_bytes_, items_at_once(step));
        const std::span<std::byte> interleaved = interleaved_.take(samples * step);
        const std::size_t count = signal_.read(interleaved) / step;
        if (planes_ == 2 && (sample_bytes_ == 2 || sample_bytes_ == 4)) {
            for_each_block(count, step, [&](std::uint64_t first, std::uint64_t end) {
                const std::size_t at = filled + first * sample_bytes_;
                (sample_bytes_ == 2 ? split_stereo<2> : split_stereo<4>)(interleaved.data() + first * step,
                                                                         end - first, planes[0] + at,
                                                                         planes[1] + at);
            });
        } else {
            copy_strided({{planes_, sample_bytes_, planes.bytes}, {count, step, sample_bytes_}},
                         sample_bytes_, interleaved.data(), planes[0] + filled);
        }
        return count * sample_bytes_;
    }

    /// Tells the device which samples are zeros, for a type that has no value for those.
    void mark_padding(Rows& rows) {
        const std::uint64_t start = std::exchange(next_start_, next_start_ + rows.frames * framing_.hop);
        if (input_.array.type.scalar != Scalar::u8 || framing_.mirrors()) return;
        const auto in_chunk = [&](std::uint64_t position) { return position - std::min(position, start); };
        rows.signal_begin = in_chunk(framing_.padding_before());
        rows.signal_end = in_chunk(framing_.padding_before() + signal_.samples());
    }

    void save_overlap(const Planes& planes, std::size_t from, std::size_t to) {
        gap_ = from > to ? (from - to) * planes_ : 0;
        overlap_.clear();
        for (std::size_t plane = 0; plane < planes_ && from < to; ++plane) {
            overlap_.insert(overlap_.end(), planes[plane] + from, planes[plane] + to);
        }
    }

    std::size_t restore_overlap(const Planes& planes) const {
        const std::size_t bytes = overlap_.size() / planes_;
        for (std::size_t plane = 0; plane < planes_; ++plane) {
            std::copy_n(overlap_.data() + plane * bytes, bytes, planes[plane]);
        }
        return bytes;
    }

    void skip_gap(std::span<std::byte> scratch) {
        while (gap_ > 0 && !signal_.ended())
            gap_ -= signal_.read(scratch.first(std::min(gap_, scratch.size())));
    }

    void require_frames(std::uint64_t samples) const {
        if (framing_.frames_of(samples) > 0) return;
        throw Error(fmt::format(
            "{}: {} samples are too few for a frame, which needs {}; use a smaller {}", input_.name, samples,
            framing_.span_of(1) - framing_.padding_before() - framing_.end_overhang(),
            framing_.padding == Padding::none ? spelled("`n` and `win_length`, or a longer signal")
                                              : spelled("`hop`")));
    }

    void check_end() const {
        require_frames(signal_.samples());
        const std::uint64_t rest = signal_.samples() % framing_.size();
        if (rest == 0 || framing_.remainder == Remainder::dropped) return;
        const std::string fact =
            fmt::format("{}: the last frame has {} of {} values", input_.name, rest, framing_.size());
        if (framing_.remainder == Remainder::zero_padded)
            return reporter_.note(fact + ", and was padded with zeros");
        reporter_.warning(fact + spelled(", and was left out; check `n` and `channels`"));
    }

    const SourceInfo& input_;
    PaddedSignal signal_;
    const Framing framing_;
    const std::optional<std::uint32_t> dense_rows_;
    const std::uint64_t pool_;
    const std::uint32_t planes_;
    const std::size_t sample_bytes_;
    Reporter& reporter_;
    Scratch interleaved_;
    /// The samples that the next chunk starts with, plane by plane.
    std::vector<std::byte> overlap_;
    /// Or the bytes to pass over before it starts, where the hop is longer than a frame.
    std::size_t gap_ = 0;
    /// Of the next chunk, in the padded signal.
    std::uint64_t next_start_ = 0;
};

}  // namespace

std::unique_ptr<Feeder> feed_signal(Source& source, const Framing& framing, Reporter& reporter,
                                    std::uint64_t pool) {
    return std::make_unique<FrameFeeder>(source, framing, std::nullopt, pool, reporter);
}

std::unique_ptr<Feeder> feed_rows(Source& source, const Framing& framing, std::uint32_t rows_per_frame,
                                  Reporter& reporter) {
    return std::make_unique<FrameFeeder>(source, framing, rows_per_frame, 1, reporter);
}

}  // namespace fftpipe
