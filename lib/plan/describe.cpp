#include <spdlog/fmt/fmt.h>
#include <spdlog/fmt/ranges.h>

#include <algorithm>

#include "plan/plan.hpp"

namespace fftpipe {
namespace {

std::string kind_of(const Launch& launch) {
    std::string kind(launch.has_outer_twiddles() ? "outer"
                     : launch.tile.size != 0     ? "tile"
                                                 : name_of(launch.kernel));
    std::ranges::replace(kind, '_', '-');
    return kind;
}

const char* size_name(const Launch& launch) {
    return launch.has_outer_twiddles() ? "radix" : "size";
}

const char* schedule_name(const FftGpuPlan& plan) {
    return plan.schedule() == Schedule::group ? "group" : "serial";
}

std::vector<std::uint32_t> passes_of(const Tile& tile) {
    std::vector<std::uint32_t> radices = tile.radices;
    if (tile.lane_radix > 1) radices.insert(radices.begin(), tile.lane_radix);
    return radices;
}

std::string describe_launch(const Launch& launch) {
    const Tile& tile = launch.tile;
    if (tile.size == 0) return kind_of(launch);
    std::string line = fmt::format("{} {} {} = {}, ", kind_of(launch), size_name(launch), tile.size,
                                   fmt::join(passes_of(tile), " x "));
    line += !tile.serial ? fmt::format("{} a work-group, {} work-items each", tile.per_group, tile.items)
                         : fmt::format("{} lanes", tile.lanes);
    if (launch.kernel == Kernel::stacked) line += ", a row each";
    if (launch.shape.chirp_size != 0) line += fmt::format(", Bluestein over {}", launch.convolution);
    if (launch.convolves && launch.shape.chirp_size == 0)
        line += fmt::format(", overlap-save in blocks of {}", launch.convolution);
    return line;
}

std::string launch_json(const Launch& launch) {
    const Tile& tile = launch.tile;
    std::string json = fmt::format(R"({{"kind":"{}")", kind_of(launch));
    if (tile.size != 0) {
        json +=
            fmt::format(R"(,"{}":{},"passes":[{}],"lanes":{},"work_items":{},"batch":{})", size_name(launch),
                        tile.size, fmt::join(passes_of(tile), ","), tile.lanes, tile.items, tile.per_group);
    }
    if (launch.shape.chirp_size != 0) json += fmt::format(R"(,"bluestein":{})", launch.convolution);
    return json + "}";
}

}  // namespace

std::string describe(const FftGpuPlan& plan) {
    std::string text = fmt::format("{} schedule\n", schedule_name(plan));
    for (std::size_t i = 0; i < plan.launches.size(); ++i) {
        text += fmt::format("{}. {}{}\n", i + 1, describe_launch(plan.launches[i]),
                            plan.launches[i].general ? " (general program)" : "");
    }
    return text;
}

std::string to_json(const FftGpuPlan& plan) {
    std::vector<std::string> launches;
    launches.reserve(plan.launches.size());
    for (const Launch& launch : plan.launches) launches.push_back(launch_json(launch));
    return fmt::format(R"({{"n":{},"schedule":"{}","launches":[{}]}})", plan.problem.axes.back().length,
                       schedule_name(plan), fmt::join(launches, ","));
}

}  // namespace fftpipe
