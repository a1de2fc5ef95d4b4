#include <spdlog/fmt/fmt.h>

#include "commands/command.hpp"
#include "device/open_device.hpp"
#include "io/bytes/output_file.hpp"

namespace fftpipe {
namespace {

class DevicesCommand final : public Command {
    void declare(OptionList& options) override { options.hide({"device"}); }

    int run(const Invocation&, Console&) override {
        std::string lines;
        for (const DeviceInfo& device : list_devices()) {
            const DeviceLimits& limits = device.limits;
            lines += fmt::format("{}  {}  {}\n   {} compute units, {:.1f} GiB, {}; {}, {}{}\n", device.index,
                                 limits.gpu ? "gpu" : "cpu", device.name, limits.compute_units,
                                 static_cast<double>(limits.memory_bytes) / (1 << 30),
                                 limits.f64 ? "f64" : "no f64", device.platform,
                                 device.kind == DeviceInfo::Kind::builtin ? "" : "driver ", device.driver);
        }
        OutputFile("-").write(lines);
        return 0;
    }
};

}  // namespace

CommandEntry devices_command() {
    return {
        {"devices", "List the devices, with the indexes and names that --device takes", {"fftpipe devices"}},
        [] { return std::make_unique<DevicesCommand>(); }};
}

}  // namespace fftpipe
