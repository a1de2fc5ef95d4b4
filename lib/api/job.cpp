#include "fftpipe/job.hpp"

#include "run/runner.hpp"

namespace fftpipe {

void Job::write(const Context& context, const std::string& input, const std::string& output,
                Reporter* reporter) const {
    Reporter silent;
    Runner(context.device_)
        .run(definition(), FileEntry(input), FileDestination(output),
             reporter != nullptr ? *reporter : silent);
}

Array Job::compute(const Context& context, const std::string& input, Reporter* reporter) const {
    Reporter silent;
    Array array;
    Runner(context.device_)
        .run(definition(), FileEntry(input), MemoryDestination(array),
             reporter != nullptr ? *reporter : silent);
    return array;
}

}  // namespace fftpipe
