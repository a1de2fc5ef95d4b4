#include "core/reporter.hpp"

namespace fftpipe {

void Reporter::warning(const std::string&) {}
void Reporter::note(const std::string&) {}
void Reporter::detail(const std::string&) {}
void Reporter::progress(std::optional<double>, std::optional<double>) {}

}  // namespace fftpipe
