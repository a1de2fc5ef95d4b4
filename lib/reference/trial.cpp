#include "reference/trial.hpp"

#include <cstdio>

#include "plan/shape.hpp"
#include "reference/numbers.hpp"

namespace fftpipe::reference {

Trial::Trial(const FftProblem& problem, const Rows& rows, bool paced)
    : problem_(problem),
      rows_(rows),
      paced_(paced),
      input_(random_input(problem, rows, 0)),
      output_(output_bytes(problem, rows)) {}

double Trial::relative_error() const {
    return compare(problem_, rows_, input_, output_).relative_error;
}

void Trial::pause(const char* state) const {
    if (!paced_) return;
    std::puts(state);
    std::fflush(stdout);
    for (int letter = 0; letter != '\n' && letter != EOF;) letter = std::getchar();
}

}  // namespace fftpipe::reference
