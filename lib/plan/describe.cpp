#include <spdlog/fmt/fmt.h>

#include "plan/plan.hpp"

namespace fftpipe {
namespace {

const char* kind_of(const Launch& launch) {
    switch (launch.kernel) {
        case Kernel::rows:
        case Kernel::synthesis:
        case Kernel::folded:
            return "tile";
        case Kernel::columns:
            return launch.twiddled ? "outer" : "tile";
        case Kernel::pointwise:
            return "pointwise";
        case Kernel::filter_bank:
            return "bands";
        case Kernel::pool:
            return "pool";
        case Kernel::overlap_add:
            return "overlap-add";
        case Kernel::transpose:
            return "transpose";
    }
    return "";
}

const char* size_name(const Launch& launch) {
    return launch.twiddled ? "radix" : "size";
}

const char* schedule_name(const FftGpuPlan& plan) {
    return plan.schedule() == Schedule::group ? "group" : "serial";
}

std::vector<std::uint32_t> passes_of(const Tile& tile) {
    std::vector<std::uint32_t> radices = tile.radices;
    if (tile.split > 1) radices.insert(radices.begin(), tile.split);
    return radices;
}

std::string describe_launch(const Launch& launch) {
    const Tile& tile = launch.tile;
    if (tile.size == 0) return kind_of(launch);
    std::string line = fmt::format("{} {} {} = {}, ", kind_of(launch), size_name(launch), tile.size,
                                   fmt::join(passes_of(tile), " x "));
    line += tile.lanes == 1 ? fmt::format("{} a work-group, {} work-items each", tile.batch, tile.items)
                            : fmt::format("{} lanes", tile.lanes);
    if (launch.convolution_length != 0) line += fmt::format(", Bluestein over {}", launch.convolution_length);
    return line;
}

std::string launch_json(const Launch& launch) {
    const Tile& tile = launch.tile;
    std::string json = fmt::format(R"({{"kind":"{}")", kind_of(launch));
    if (tile.size != 0) {
        json +=
            fmt::format(R"(,"{}":{},"passes":[{}],"lanes":{},"work_items":{},"batch":{})", size_name(launch),
                        tile.size, fmt::join(passes_of(tile), ","), tile.lanes, tile.items, tile.batch);
    }
    if (launch.convolution_length != 0) json += fmt::format(R"(,"bluestein":{})", launch.convolution_length);
    return json + "}";
}

}  // namespace

std::string describe(const FftGpuPlan& plan) {
    std::string text = fmt::format("{} schedule\n", schedule_name(plan));
    for (std::size_t i = 0; i < plan.launches.size(); ++i) {
        text += fmt::format("{}. {}\n", i + 1, describe_launch(plan.launches[i]));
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
