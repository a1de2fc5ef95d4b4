#include <spdlog/fmt/fmt.h>
#include <spdlog/fmt/ranges.h>

#include <algorithm>
#include <map>
#include <span>

#include "manual/outline.hpp"

namespace fftpipe {
namespace {

constexpr std::string_view closing_sections = R"(.SH ENVIRONMENT
.TP
.B FFTPIPE_DEVICE
The default of \fB\-\-device\fR.
.TP
.B FFTPIPE_SIMD
The widest instruction set that the built\-in device may use: sse2, avx2 or avx512.
.TP
.B XDG_CACHE_HOME
Kernels that a driver has compiled are kept in its folder \fIfftpipe\fR, by default \fI~/.cache/fftpipe\fR.
.TP
.B TMPDIR
Where work that needs a second pass keeps its data.
.SH EXIT STATUS
0 for success, 1 for a failure, and 2 for wrong usage.
.SH SEE ALSO
.BR sox (1),
.BR clinfo (1),
and the pages in \fIshare/doc/fftpipe\fR under the installation's prefix.
)";

/// Text that troff prints as it is, at the start of a line too.
std::string roff(std::string_view text) {
    return "\\&" + escaped(text, "\\-");
}

std::string entry_of(const Option& option) {
    const std::string names = roff(fmt::to_string(fmt::join(split_list(option.names), ", ")));
    const bool shows_value = !option.is_operand() || !option.choices.empty();
    return fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}\n", names, roff(shows_value ? option.value_name : ""),
                       roff(option.help));
}

std::string examples_of(const CommandText& text) {
    std::string lines = ".PP\n.EX\n";
    for (const std::string& example : text.examples) lines += roff(example) + "\n";
    return lines + ".EE\n";
}

/// Describes each option once. Later commands that have the very same one only name it.
class OptionWriter {
public:
    std::string describe(const Topic& topic) {
        std::string entries;
        std::map<std::string, std::vector<std::string>> repeated;
        for (const Option& option : topic.options) {
            const std::string entry = entry_of(option);
            const auto [known, is_new] = first_topics_.emplace(entry, topic.path);
            if (is_new)
                entries += entry;
            else
                repeated[known->second].push_back(split_list(option.names).back());
        }
        for (const auto& [path, names] : repeated) {
            entries += fmt::format(".PP\nAs in {}: \\fB{}\\fR.\n", path,
                                   roff(fmt::to_string(fmt::join(names, " "))));
        }
        return entries;
    }

private:
    std::map<std::string, std::string> first_topics_;
};

}  // namespace

std::string man_page(const Outline& outline) {
    const CommandText& program = outline.topics.front().text;
    std::string page = fmt::format(R"(.TH FFTPIPE 1 "" "fftpipe {}" "User Commands"
.nh
.ad l
.SH NAME
fftpipe \- {}
.SH SYNOPSIS
\fBfftpipe\fR \fICOMMAND\fR [\fIOPTION\fR...] [\fIINPUT\fR]
.SH DESCRIPTION
Transforms audio, arrays, text and raw samples on the CPU, or on a GPU through OpenCL.
Data goes to standard output or to the file of \fB\-o\fR, and messages go to standard error.
Defaults are shown in square brackets.
{}.SH OPTIONS
Every command takes these.
)",
                                   FFTPIPE_VERSION, program.summary, examples_of(program));
    for (const Option& option : outline.dashed_options(outline.topics.front())) page += entry_of(option);

    page += ".SH COMMANDS\n";
    OptionWriter options;
    for (const Topic& topic : std::span(outline.topics).subspan(1)) {
        const std::string described = options.describe(topic);
        // A command under another one repeats what is said above, unless it brings new options.
        if (std::count(topic.path.begin(), topic.path.end(), ' ') == 1) {
            page += fmt::format(".SS {}\n{}.\n{}{}", topic.path, roff(topic.text.summary),
                                examples_of(topic.text), described);
        } else {
            page += described.substr(0, described.find(".PP\nAs in"));
        }
    }
    return page.append(closing_sections);
}

}  // namespace fftpipe
