#pragma once

#include "io/bytes/output_file.hpp"

namespace fftpipe {

/// A terminal's alternate screen, with no cursor and no wrapping of lines. The terminal gets its own screen
/// back at destruction, at a fatal signal, and while the process is suspended. A process has one at a time.
///
/// The terminal's input modes stay as they are. A program before this one in the pipeline may be changing
/// those, and whichever restored them last would undo the other.
class FullScreen {
public:
    explicit FullScreen(OutputFile terminal);
    FullScreen(const FullScreen&) = delete;
    FullScreen& operator=(const FullScreen&) = delete;
    ~FullScreen();

    /// Columns and rows.
    std::pair<int, int> size() const { return terminal_.terminal_size(); }
    /// Takes the screen if it is not ours, as at first and after a suspension. True if so: it is then blank.
    bool take();
    /// Does nothing while the screen is not ours.
    void write(std::string_view text);

private:
    OutputFile terminal_;
    bool was_taken_ = false;
};

}  // namespace fftpipe
