#include "plan/axis.hpp"

#include <bit>
#include <utility>

#include "plan/outer_passes.hpp"

namespace fftpipe {
namespace {

// Shorter rows would leave the shared passes too few columns.
constexpr std::uint64_t shortest_shared = 8 * shared_tile;
constexpr std::uint64_t longest_tile = 1 << 20;
constexpr std::uint64_t longest_usual_tile = 16384;
constexpr std::uint32_t largest_group_prime = 31;

/// A real signal of odd length keeps half of its bins, and in Bluestein's algorithm the rest may wrap around.
std::uint64_t shortest_convolution(const Operation& whole) {
    const std::uint64_t points = whole.shape.points;
    const std::uint64_t stored = whole.store.bands ? whole.bins : whole.shape.output_size;
    // The chirp is even, so its two ends may share a place: 65537 points fit 2^17.
    return points - 1 + std::min(whole.store.untangled ? points : stored, points - 1);
}

/// Bluestein's algorithm: a transform of any length as a convolution of a smooth one, between two chirps.
void use_bluestein(Operation& whole, bool power_of_two) {
    whole.shape.chirp_size = whole.shape.points;
    whole.convolution = bluestein_length(shortest_convolution(whole), power_of_two);
    whole.load.chirp = whole.store.convolved = true;
    // The last chirp only turns each bin.
    const Value value = whole.store.value;
    whole.store.chirp = whole.store.untangled || (value != Value::power && value != Value::magnitude);
}

std::optional<Launch> with_tile(const Operation& whole, Kernel kernel, const std::optional<Tile>& tile) {
    return tile ? std::optional(Launch{whole, kernel, *tile, whole.convolution != 0}) : std::nullopt;
}

std::optional<Launch> single_tile(const Operation& whole, Kernel kernel, const Target& target) {
    const std::uint64_t points = whole.shape.points;
    return with_tile(whole, kernel,
                     target.tile({.size = static_cast<std::uint32_t>(whole.length()),
                                  .convolves = whole.convolution != 0,
                                  .framed = whole.load.windowed,
                                  .levels = whole.store.value != Value::complex,
                                  .untangled = whole.store.untangled ? points : 0,
                                  .ring = kernel == Kernel::synthesis ? points : 0,
                                  .single_samples = kernel == Kernel::synthesis &&
                                                    (!whole.store.packed || whole.shape.hop % 2 != 0),
                                  .bins = whole.store.bands ? whole.bins : 0}));
}

/// Short rows on a CPU, one to a lane.
std::optional<Launch> stacked(const Operation& whole, const Target& target) {
    if (target.schedule != Schedule::serial || whole.store.valid) return std::nullopt;
    const auto numbers = [](std::int64_t values, Format format) {
        return static_cast<std::uint64_t>(format.complex ? 2 * values : values);
    };
    return with_tile(
        whole, Kernel::stacked,
        target.tile({.size = static_cast<std::uint32_t>(whole.length()),
                     .convolves = whole.convolution != 0,
                     .untangled = whole.store.untangled ? whole.length() : 0,
                     .bins = whole.store.bands ? whole.bins : 0,
                     .stacked = std::max(numbers(whole.shape.input_size, whole.load.format),
                                         numbers(whole.shape.output_size, whole.store.format))}));
}

/// On a CPU, the fused overlap-add moves whole vectors of packed samples.
std::optional<Launch> synthesis(Operation whole, std::int64_t hop, const Target& target) {
    if (target.limits.general_programs) return std::nullopt;
    if (hop == 0 || hop > whole.shape.output_size || whole.store.format.complex) return std::nullopt;
    whole.shape.hop = hop;
    std::optional<Launch> launch = single_tile(whole, Kernel::synthesis, target);
    if (!launch) return std::nullopt;
    const std::int64_t lanes = launch->tile.lanes;
    const bool whole_vectors = whole.store.packed && launch->tile.lane_radix == lanes &&
                               hop % (2 * lanes) == 0 && whole.shape.points % lanes == 0;
    if (launch->tile.serial && !whole_vectors) return std::nullopt;
    launch->store.scaled = true;  // by 0, for the frames past either end
    return launch;
}

/// Reading a row twice pays only where the second read is fast and the tile leaves registers to spare.
std::optional<Launch> folded(const Operation& whole, const Target& target) {
    const bool plain =
        whole.convolution == 0 && !whole.store.untangled && !whole.store.bands && !whole.load.remove_mean;
    const bool pays = target.schedule == Schedule::group && target.work.scalar == Scalar::f32;
    if (!plain || !pays || whole.length() % 2 != 0) return std::nullopt;
    return with_tile(whole, Kernel::folded,
                     target.tile({.size = static_cast<std::uint32_t>(whole.length() / 2), .folded = true}));
}

std::optional<Launch> one_launch(const Operation& whole, std::int64_t hop, const Target& target) {
    if (whole.shape.inner > 1 || whole.shared || whole.split > 1 || whole.length() > longest_tile ||
        takes_classic_plan(whole, target))
        return std::nullopt;
    if (std::optional<Launch> launch = synthesis(whole, hop, target)) return launch;
    if (std::optional<Launch> launch = stacked(whole, target)) return launch;
    if (std::optional<Launch> launch = single_tile(whole, Kernel::rows, target)) return launch;
    return folded(whole, target);
}

/// Near the size of a GPU's largest tile, few lengths fit. Any with three passes and no exchange between its
/// two transforms beats the usual choice.
std::optional<Launch> fitted_bluestein(Operation whole, const Target& target) {
    const std::uint64_t least = shortest_convolution(whole);
    if (target.schedule != Schedule::group || whole.shared || target.classic || least <= longest_usual_tile ||
        least * target.work.bytes() > target.limits.local_bytes)
        return std::nullopt;
    for (whole.convolution = least; whole.convolution < least + least / 4; ++whole.convolution) {
        if (!is_smooth(whole.convolution)) continue;
        std::optional<Launch> launch = single_tile(whole, Kernel::rows, target);
        if (!launch) continue;
        const Radices& radices = launch->tile.radices;
        if (radices.size() == 3 && radices.front() == radices.back()) return launch;
    }
    return std::nullopt;
}

// Each of these moves steps that an outer pass cannot do from `whole` to a launch of their own.

Launch detach_bands(Operation& whole, const Target& target) {
    Launch bands = target.untiled(whole, Kernel::bands);
    target.read_plain(bands, whole.bins);
    bands.load.format.complex = false;
    bands.store = {.format = whole.store.format, .bands = true, .logarithm = whole.store.logarithm};
    whole.store.format = bands.load.format;
    whole.store.bands = whole.store.logarithm = false;
    whole.shape.output_size = bands.shape.input_size;
    return bands;
}

Launch detach_store(Operation& whole, const Target& target) {
    Launch finish = target.untiled(whole, Kernel::pointwise);
    target.read_plain(finish, whole.shape.points);
    finish.load.conjugated = std::exchange(finish.store.convolved, false);
    finish.load.chirp = std::exchange(finish.store.chirp, false);
    target.write_plain(whole, whole.shape.points);
    return finish;
}

Launch detach_load(Operation& whole, const Target& target) {
    Launch prepare = target.untiled(whole, Kernel::pointwise);
    target.write_plain(prepare, whole.shape.points);
    if (prepare.load.remove_mean) prepare.shape.slice = prepare.shape.points;
    target.read_plain(whole, whole.shape.points);
    return prepare;
}

std::vector<Launch> several_launches(Operation whole, const Target& target) {
    if (whole.convolution != 0) whole.split = convolution_split(whole, target);
    const Radices radices = whole.split > 1 ? Radices{whole.split} : outer_radices(whole, target);
    std::vector<Launch> before;
    std::vector<Launch> after;
    if (whole.store.bands) after.push_back(detach_bands(whole, target));
    // Shared passes serve every format, so they fuse no stage.
    const bool stays_tangled = whole.store.untangled && !untangles_in_pass(whole, radices.back(), target);
    if (stays_tangled || (whole.shared && whole.store != StoreSteps{target.work}))
        after.insert(after.begin(), detach_store(whole, target));
    if (whole.load.remove_mean || (whole.shared && whole.load != LoadSteps{target.work}))
        before.push_back(detach_load(whole, target));

    std::vector<Launch> launches =
        whole.split > 1 ? split_passes(whole, target) : outer_passes(whole, radices, target);
    launches.insert(launches.begin(), before.begin(), before.end());
    launches.insert(launches.end(), after.begin(), after.end());
    return launches;
}

}  // namespace

std::vector<Launch> plan_axis(Operation whole, const Target& target) {
    whole.shared = target.one_off && !target.classic && whole.length() > shortest_shared;
    const bool direct = whole.shared ? std::has_single_bit(whole.length()) : is_smooth(whole.length());
    const std::int64_t hop = std::exchange(whole.shape.hop, 0);
    // A GPU's work-item has the registers for butterflies of larger primes.
    if (direct || (target.schedule == Schedule::group && is_smooth(whole.length(), largest_group_prime))) {
        if (std::optional<Launch> launch = one_launch(whole, hop, target)) return {*launch};
    }
    if (!direct) {
        use_bluestein(whole, whole.shared || target.classic);
        if (std::optional<Launch> launch = fitted_bluestein(whole, target)) return {*launch};
        if (std::optional<Launch> launch = one_launch(whole, hop, target)) return {*launch};
    }
    return several_launches(whole, target);
}

}  // namespace fftpipe
