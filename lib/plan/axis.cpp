#include "plan/axis.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "core/arithmetic.hpp"
#include "fftpipe/error.hpp"
#include "plan/factors.hpp"

namespace fftpipe {
namespace {

constexpr std::uint32_t classic_tile = 1024;
constexpr std::uint32_t shared_tile = 32;
// Shorter rows would leave the shared passes too few columns.
constexpr std::uint64_t shortest_shared = 256;
constexpr std::uint32_t longest_column = 4096;
constexpr std::uint64_t longest_tile = 1 << 20;

/// Appends radix `large` while it divides what is left, then radix 4, then a trailing radix 2.
Radices with_trailing_passes(Radices radices, std::uint64_t length, std::uint32_t large) {
    for (const std::uint32_t radix : {large, 4U, 2U}) {
        while (length / product(radices) % radix == 0) radices.push_back(radix);
    }
    return radices;
}

class AxisPlanner {
public:
    AxisPlanner(const Launch& whole, const Target& target)
        : target_(target), whole_(whole), inner_(whole.shape.inner), length_(whole.shape.points / inner_) {
        shared_ = target.one_off && !target.classic && length_ > shortest_shared;
        if (shared_ ? std::has_single_bit(length_) : is_smooth(length_)) return;
        whole_.chirp_length = length_;
        whole_.convolution_length = length_ = convolution_length(length_, shared_ || target.classic);
        whole_.shape.chirp_size = whole.shape.points;
        whole_.load.factor = Factor::chirp;
        whole_.store.chirp = true;
    }

    std::vector<Launch> plan() {
        if (std::optional<Launch> launch = synthesis(std::exchange(whole_.shape.hop, 0))) return {*launch};
        if (std::optional<Launch> launch = single_tile(Kernel::rows)) return {*launch};
        if (std::optional<Launch> launch = folded()) return {*launch};
        std::vector<Launch> before;
        std::vector<Launch> after;
        if (whole_.store.bands) after.push_back(detach_bands());
        Radices radices = outer_radices();
        if (radices.empty()) throw Error("the device has too little local memory for a transform");
        if (whole_.store.untangled) shorten_last_pass(radices);
        if ((whole_.store.untangled && !untangles_in_pass(radices.back())) ||
            (shared_ && whole_.store != plain_store()))
            after.insert(after.begin(), detach_store());
        if (whole_.load.remove_mean || (shared_ && whole_.load != plain_load()))
            before.push_back(detach_load());
        for (const std::vector<Launch>& part : {outer_passes(radices), after})
            before.insert(before.end(), part.begin(), part.end());
        return before;
    }

private:
    bool convolves() const { return whole_.convolution_length != 0; }
    bool classic() const {
        return target_.classic && inner_ == 1 && std::has_single_bit(length_) && length_ > classic_tile;
    }
    bool tiles_whole_rows() const { return inner_ == 1 && !shared_ && !classic() && length_ <= longest_tile; }
    LoadSteps plain_load() const { return {target_.work}; }
    StoreSteps plain_store() const { return {target_.work}; }

    /// Makes a launch read, or write, plain rows of `size` values in place of the problem's own.
    void read_plain(Launch& launch, std::uint64_t size) const {
        launch.load = plain_load();
        launch.shape.input_size = launch.shape.input_used = static_cast<std::int64_t>(size);
        launch.shape.input_rotation = 0;
    }

    void write_plain(Launch& launch, std::uint64_t size) const {
        launch.store = plain_store();
        launch.shape.output_size = static_cast<std::int64_t>(size);
        launch.shape.output_rotation = 0;
    }

    std::optional<Launch> single_tile(Kernel kernel) const {
        if (!tiles_whole_rows()) return std::nullopt;
        const std::uint64_t points = whole_.shape.points;
        const std::optional<Tile> tile = target_.tile({.size = static_cast<std::uint32_t>(length_),
                                                       .convolves = convolves(),
                                                       .framed = whole_.load.windowed,
                                                       .levels = whole_.store.value != Value::complex,
                                                       .untangled = whole_.store.untangled ? points : 0,
                                                       .ring = kernel == Kernel::synthesis ? points : 0,
                                                       .bins = whole_.store.bands ? whole_.bins : 0});
        if (!tile) return std::nullopt;
        Launch launch = whole_;
        launch.kernel = kernel;
        launch.tile = *tile;
        launch.convolves = convolves();
        return launch;
    }

    /// The fused overlap-add moves whole runs of packed samples.
    std::optional<Launch> synthesis(std::int64_t hop) const {
        if (hop == 0 || hop > 2 * whole_.shape.points || !whole_.store.packed) return std::nullopt;
        std::optional<Launch> launch = single_tile(Kernel::synthesis);
        if (!launch || hop % (2 * launch->tile.lanes) != 0 || launch->tile.split != launch->tile.lanes ||
            whole_.shape.points % launch->tile.lanes != 0)
            return std::nullopt;
        launch->shape.hop = hop;
        return launch;
    }

    /// Reading a row twice pays only where the second read is fast and the tile leaves registers to spare.
    std::optional<Launch> folded() const {
        const bool plain =
            !convolves() && !whole_.store.untangled && !whole_.store.bands && !whole_.load.remove_mean;
        if (!plain || !tiles_whole_rows() || length_ % 2 != 0 || target_.schedule != Schedule::group ||
            target_.work.scalar != Scalar::f32)
            return std::nullopt;
        const std::optional<Tile> tile = target_.tile({.size = static_cast<std::uint32_t>(length_ / 2)});
        if (!tile) return std::nullopt;
        Launch launch = whole_;
        launch.kernel = Kernel::folded;
        launch.tile = *tile;
        return launch;
    }

    // Each of these moves steps that an outer pass cannot do from `whole_` to a launch of their own.

    Launch detach_bands() {
        Launch bands = target_.untiled(whole_, Kernel::filter_bank);
        read_plain(bands, whole_.bins);
        bands.load.format.complex = false;
        bands.store = {.format = whole_.store.format, .bands = true, .logarithm = whole_.store.logarithm};
        whole_.store.format = bands.load.format;
        whole_.store.bands = whole_.store.logarithm = false;
        whole_.shape.output_size = bands.shape.input_size;
        return bands;
    }

    Launch detach_store() {
        Launch finish = target_.untiled(whole_, Kernel::pointwise);
        read_plain(finish, whole_.shape.points);
        if (finish.store.chirp) {
            finish.store.chirp = false;
            finish.load.conjugated = true;
            finish.load.factor = Factor::chirp;
        }
        write_plain(whole_, whole_.shape.points);
        return finish;
    }

    Launch detach_load() {
        Launch prepare = target_.untiled(whole_, Kernel::pointwise);
        write_plain(prepare, whole_.shape.points);
        if (prepare.load.remove_mean) prepare.shape.slice = prepare.shape.points;
        read_plain(whole_, whole_.shape.points);
        return prepare;
    }

    Radices outer_radices() const {
        if (classic()) return with_trailing_passes({classic_tile}, length_, 4);
        if (shared_) return with_trailing_passes({}, length_, shared_tile);
        return balanced_factors(length_, inner_ > 1 ? 1 : 2, longest_column,
                                [&](std::uint32_t radix) { return fits_a_pass(radix); });
    }

    bool fits_a_pass(std::uint32_t radix) const {
        return target_.tile({.size = radix, .columns = true, .transposed = true, .convolves = convolves()})
            .has_value();
    }

    /// Whether the last pass can give each work-group pairs of columns that mirror each other.
    bool untangles_in_pass(std::uint32_t radix) const {
        if (target_.schedule != Schedule::group || shared_ || convolves() || radix % 2 != 0 ||
            length_ / radix % 2 != 0)
            return false;
        const std::optional<Tile> tile = target_.tile({.size = radix, .columns = true, .untangled = radix});
        return tile && tile->batch % 2 == 0;
    }

    /// Half of an untangling pass's columns are mirror images, so it wants a short tile and many of them.
    void shorten_last_pass(Radices& radices) const {
        std::uint32_t& first = radices.front();
        std::uint32_t& last = radices.back();
        if (classic() || !untangles_in_pass(std::min(first, last))) return;
        if (first < last) std::swap(first, last);
        if (last > 256 && first <= 1024 && last % 4 == 0 && untangles_in_pass(last / 2) &&
            fits_a_pass(2 * first)) {
            first *= 2;
            last /= 2;
        }
    }

    /// The pass of `radix` that follows passes whose radices multiply to `done`.
    Launch outer_pass(std::uint32_t radix, std::uint64_t done, bool convolving = false) const {
        Launch pass = whole_;
        pass.kernel = Kernel::columns;
        pass.shared = shared_;
        pass.twiddled = done > 1;
        pass.convolves = convolving;
        pass.transposed = convolving || done * inner_ == 1;
        const std::optional<Tile> tile =
            target_.tile({.size = radix,
                          .columns = true,
                          .transposed = pass.transposed,
                          .convolves = convolving,
                          .untangled = whole_.store.untangled && done * radix == length_ ? radix : 0,
                          .insist = true});
        if (!tile) throw Error("the device has too little local memory for this plan");
        pass.tile = *tile;
        pass.shape.columns = static_cast<std::int64_t>(length_ / radix * inner_);
        pass.shape.span = static_cast<std::int64_t>(done * inner_);
        pass.shape.root_step = static_cast<std::int64_t>(length_ / (done * radix));
        pass.shape.root_bits = static_cast<std::int64_t>(std::bit_width(length_) / 2);
        return pass;
    }

    std::vector<Launch> outer_passes(Radices radices) const {
        std::vector<Launch> passes;
        // A transform's last pass leaves each tile with the points that a first pass of the same radix takes.
        const bool fused = convolves() && !shared_;
        std::uint64_t done = 1;
        for (const std::uint32_t radix : radices) {
            passes.push_back(outer_pass(radix, done, fused && done * radix == length_));
            done *= radix;
        }
        done = 1;
        if (fused) std::rotate(radices.begin(), radices.end() - 1, radices.end());
        for (std::size_t i = 0; convolves() && i < radices.size(); done *= radices[i++]) {
            if (i > 0 || !fused) passes.push_back(outer_pass(radices[i], done));
        }
        link(passes);
        if (convolves() && !fused) {
            Launch& filtering = passes[radices.size()];
            filtering.load.conjugated = true;
            filtering.load.factor = Factor::filter;
            filtering.shape.chirp_size = static_cast<std::int64_t>(length_);
        }
        return passes;
    }

    /// Leaves the load stage to the first pass and the store stage to the last.
    void link(std::vector<Launch>& passes) const {
        const std::uint64_t size = length_ * inner_;
        for (std::size_t i = 0; i < passes.size(); ++i) {
            if (i > 0) read_plain(passes[i], size);
            if (i + 1 == passes.size()) break;
            write_plain(passes[i], size);
            if (i > 0) passes[i].shape.points = static_cast<std::int64_t>(size);
        }
    }

    const Target& target_;
    Launch whole_;
    std::uint64_t inner_;
    std::uint64_t length_;  // of the complex transform that runs
    bool shared_ = false;
};

}  // namespace

std::optional<Tile> Target::tile(TileRequest request) const {
    request.real_bytes = size_of(work.scalar);
    return schedule == Schedule::group ? group_tile(request, limits) : serial_tile(request, limits);
}

Launch Target::untiled(Launch steps, Kernel kernel) const {
    const bool group = schedule == Schedule::group;
    steps.kernel = kernel;
    steps.shared = one_off;
    steps.tile = {.lanes = group ? 1 : native_lanes(size_of(work.scalar), limits),
                  .items = group ? std::min(256U, limits.group_size) : 1};
    steps.shape.slice = group ? 1024 : 8192;
    return steps;
}

std::vector<Launch> plan_axis(const Launch& whole, const Target& target) {
    return AxisPlanner(whole, target).plan();
}

}  // namespace fftpipe
