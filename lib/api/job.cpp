#include "fftpipe/job.hpp"

#include "core/arithmetic.hpp"
#include "io/memory_entry.hpp"
#include "run/runner.hpp"

namespace fftpipe {
namespace {

void run_on(const std::shared_ptr<Device>& device, const Job& job, const Entry& input,
            const Destination& destination, Reporter* reporter) {
    Reporter silent;
    Runner(device).run(job.definition(), input, destination, reporter != nullptr ? *reporter : silent);
}

StridedArray in_bytes(const ArrayView& view) {
    StridedArray array{static_cast<const std::byte*>(view.data), format_of(view.scalar), view.complex,
                       view.shape, view.strides};
    for (std::size_t axis = 0; view.strides.empty() && axis < view.shape.size(); ++axis)
        array.strides.push_back(product(std::vector(view.shape.begin() + axis + 1, view.shape.end())));
    for (std::int64_t& stride : array.strides) stride *= SampleType{view.scalar, view.complex}.bytes();
    return array;
}

}  // namespace

void Job::write(const Context& context, const std::string& input, const std::string& output,
                Reporter* reporter) const {
    run_on(context.device_, *this, FileEntry(input), FileDestination(output), reporter);
}

Array Job::compute(const Context& context, const std::string& input, Reporter* reporter) const {
    Array array;
    run_on(context.device_, *this, FileEntry(input), MemoryDestination(array), reporter);
    return array;
}

Array Job::compute(const Context& context, const ArrayView& input, Reporter* reporter) const {
    Array array;
    run_on(context.device_, *this, MemoryEntry("the array", in_bytes(input)), MemoryDestination(array),
           reporter);
    return array;
}

}  // namespace fftpipe
