#pragma once

#include <memory>
#include <string>

#include "fftpipe/reporter.hpp"

namespace fftpipe {

enum class Verbosity { quiet, normal, verbose };

/// Standard error: messages, and below them one line of progress on a terminal.
class Console final : public Reporter {
public:
    Console();
    ~Console() override;

    void set_verbosity(Verbosity verbosity);
    /// For when data goes to the same terminal.
    void hide_progress();
    /// For when data fills that terminal: messages to it wait until they are released, or until an error.
    void hold_messages();
    void release_messages();

    void error(const std::string& message);
    void warning(const std::string& message) override;
    void note(const std::string& message) override;
    void detail(const std::string& message) override;
    void progress(std::optional<double> seconds, std::optional<double> share) override;

    /// Shows a bar, where `share` is known, and `text`. Short work shows nothing, and a share of 1 clears the
    /// line.
    void status(std::optional<double> share, const std::string& text);

private:
    struct State;
    std::unique_ptr<State> state_;
};

/// m:ss, or h:mm:ss.
std::string clock_time(double seconds);

}  // namespace fftpipe
