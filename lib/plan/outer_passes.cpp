#include "plan/outer_passes.hpp"

#include <algorithm>
#include <bit>

#include "core/arithmetic.hpp"
#include "fftpipe/error.hpp"

namespace fftpipe {
namespace {

constexpr std::uint32_t longest_column = 4096;
constexpr const char* no_room = "the device has too little local memory for this transform";

/// Appends radix `large` while it divides what is left, then radix 4, then a trailing radix 2.
Radices with_trailing_passes(Radices radices, std::uint64_t length, std::uint32_t large) {
    for (const std::uint32_t radix : {large, 4U, 2U}) {
        while (length / product(radices) % radix == 0) radices.push_back(radix);
    }
    return radices;
}

bool fits_a_pass(const Operation& whole, std::uint32_t radix, const Target& target) {
    return target
        .tile({.size = radix, .columns = true, .transposed = true, .convolves = whole.convolution != 0})
        .has_value();
}

/// Half of an untangling pass's columns are mirror images, so it wants a short tile and many of them.
void shorten_last_pass(const Operation& whole, Radices& radices, const Target& target) {
    std::uint32_t& first = radices.front();
    std::uint32_t& last = radices.back();
    if (!untangles_in_pass(whole, std::min(first, last), target)) return;
    if (first < last) std::swap(first, last);
    const bool worth_shifting = last > 256 && first <= 1024 && last % 4 == 0;
    if (worth_shifting && untangles_in_pass(whole, last / 2, target) &&
        fits_a_pass(whole, 2 * first, target)) {
        first *= 2;
        last /= 2;
    }
}

/// The pass of `radix` that follows passes whose radices multiply to `done`.
Launch outer_pass(const Operation& whole, std::uint32_t radix, std::uint64_t done, bool convolves,
                  const Target& target) {
    const std::uint64_t length = whole.length();
    const std::uint64_t inner = whole.shape.inner;
    const bool transposed = convolves || done * inner == 1;
    const std::optional<Tile> tile =
        target.tile({.size = radix,
                     .columns = true,
                     .transposed = transposed,
                     .convolves = convolves,
                     .untangled = whole.store.untangled && done * radix == length ? radix : 0,
                     .insist = true});
    if (!tile) throw Error(no_room);
    Launch pass{whole, Kernel::columns, *tile, convolves, done > 1, transposed};
    pass.shape.columns = static_cast<std::int64_t>(length / radix * inner);
    pass.shape.span = static_cast<std::int64_t>(done * inner);
    pass.shape.twiddle_step = static_cast<std::int64_t>(length / (done * radix));
    pass.shape.twiddle_bits = static_cast<std::int64_t>(std::bit_width(length) / 2);
    return pass;
}

/// Makes the passes hand plain rows of `size` values to each other.
void link(std::vector<Launch>& passes, std::uint64_t size, const Target& target) {
    for (std::size_t i = 0; i + 1 < passes.size(); ++i) {
        target.write_plain(passes[i], size);
        target.read_plain(passes[i + 1], size);
        if (i > 0) passes[i].shape.points = static_cast<std::int64_t>(size);
    }
}

}  // namespace

bool takes_classic_plan(const Operation& whole, const Target& target) {
    return target.classic && whole.shape.inner == 1 && std::has_single_bit(whole.length()) &&
           whole.length() > classic_tile;
}

Radices outer_radices(const Operation& whole, const Target& target) {
    if (takes_classic_plan(whole, target)) return with_trailing_passes({classic_tile}, whole.length(), 4);
    if (whole.shared) return with_trailing_passes({}, whole.length(), shared_tile);
    Radices radices =
        balanced_factors(whole.length(), whole.shape.inner > 1 ? 1 : 2, longest_column,
                         [&](std::uint32_t radix) { return fits_a_pass(whole, radix, target); });
    if (radices.empty()) throw Error(no_room);
    if (whole.store.untangled) shorten_last_pass(whole, radices, target);
    return radices;
}

bool untangles_in_pass(const Operation& whole, std::uint32_t radix, const Target& target) {
    if (target.schedule != Schedule::group || whole.shared || whole.convolution != 0) return false;
    if (radix % 2 != 0 || whole.length() / radix % 2 != 0) return false;
    const std::optional<Tile> tile = target.tile({.size = radix, .columns = true, .untangled = radix});
    return tile && tile->per_group % 2 == 0;
}

std::uint32_t convolution_split(const Operation& whole, const Target& target) {
    if (whole.shared || target.classic) return 1;
    // The rows that convolve fastest, in bytes: those that a CPU's second-level cache holds beside their
    // filter, and those of which a GPU runs several work-groups side by side.
    std::uint32_t best = (target.schedule == Schedule::serial ? 128 << 10 : 32 << 10) / target.work.bytes();
    const auto fits = [&](std::uint32_t size) {
        return target.tile({.size = size, .convolves = true}).has_value();
    };
    while (best > shared_tile && !fits(best)) best /= 2;
    for (const std::uint32_t size : {best, 4 * best}) {
        const std::uint64_t split = whole.length() / size;
        if (whole.length() % size == 0 && split > 1 && split <= longest_column && fits(size) &&
            target.tile({.size = static_cast<std::uint32_t>(split), .columns = true}))
            return split;
    }
    return 1;
}

std::vector<Launch> split_passes(const Operation& whole, const Target& target) {
    const std::uint64_t size = whole.length() / whole.split;
    const bool convolves = whole.convolution != 0;
    const std::optional<Tile> tile =
        target.tile({.size = static_cast<std::uint32_t>(size), .convolves = convolves});
    if (!tile) throw Error(no_room);
    Launch join = outer_pass(whole, whole.split, size, false, target);
    Launch split = join;
    std::swap(split.twiddled, split.splits);
    target.write_plain(split, whole.length());

    Launch rows{whole, Kernel::rows, *tile, convolves};
    rows.repeat *= whole.split;
    rows.shape = {
        .points = static_cast<std::int64_t>(size), .chirp_size = whole.shape.chirp_size, .inner = 1};
    target.read_plain(rows, size);
    target.write_plain(rows, size);
    if (!convolves) return {split, rows};
    target.read_plain(join, whole.length());
    return {split, rows, join};
}

std::vector<Launch> outer_passes(const Operation& whole, Radices radices, const Target& target) {
    // A transform's last pass leaves each tile with the points that a first pass of the same radix takes. So
    // one launch can end the first transform of a convolution, and begin the second.
    const bool fused = whole.convolution != 0 && !whole.shared;
    std::vector<Launch> passes;
    std::uint64_t done = 1;
    for (std::size_t i = 0; i < radices.size(); done *= radices[i++]) {
        passes.push_back(outer_pass(whole, radices[i], done, fused && i + 1 == radices.size(), target));
    }
    if (fused) std::rotate(radices.begin(), radices.end() - 1, radices.end());
    done = 1;
    for (std::size_t i = 0; whole.convolution != 0 && i < radices.size(); done *= radices[i++]) {
        if (i > 0 || !fused) passes.push_back(outer_pass(whole, radices[i], done, false, target));
    }
    link(passes, whole.length() * whole.shape.inner, target);
    if (whole.convolution != 0 && !fused)
        passes[radices.size()].load.conjugated = passes[radices.size()].load.filter = true;
    return passes;
}

}  // namespace fftpipe
