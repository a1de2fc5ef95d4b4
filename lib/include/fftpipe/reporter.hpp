#pragma once

#include <optional>
#include <string>

namespace fftpipe {

/// Where the library's remarks go. It may be called from any thread. This one drops them all.
class __attribute__((visibility("default"))) Reporter {
public:
    virtual ~Reporter() = default;
    /// The result may not be what the user expects.
    virtual void warning(const std::string& /*message*/) {}
    /// A warning that holds for any input like this one, so that a batch gives it once.
    virtual void settings_warning(const std::string& message) { warning(message); }
    /// Something was assumed or added.
    virtual void note(const std::string& /*message*/) {}
    /// Shown on request only.
    virtual void detail(const std::string& /*message*/) {}
    /// Seconds of signal done, where the rate is known, and the share of the whole, where that is known.
    virtual void progress(std::optional<double> /*seconds*/, std::optional<double> /*share*/) {}
};

}  // namespace fftpipe
