#include "io/iq.hpp"

#include "core/setting.hpp"
#include "io/redescribed_source.hpp"
#include "io/values/reorder.hpp"

namespace fftpipe {
namespace {

std::unique_ptr<Source> as_iq(std::unique_ptr<Source> source) {
    const auto require_pair = [](const SourceInfo& input) {
        if (!may_be_iq(input))
            throw UsageError(message("{}: `iq` needs two channels, as I and Q", input.name));
    };
    require_pair(source->info());
    const std::vector<Dimension>& dimensions = source->info().array.dimensions;
    if (dimensions.front().role != Role::sample) {
        const std::size_t parts = dimensions[1].size == 2 ? 1 : 0;
        source = reorder(std::move(source), {{Role::sample, {1 - parts}}, {Role::channel, {parts}}});
    }
    return redescribed(std::move(source), [require_pair](SourceInfo& input) {
        require_pair(input);
        input.array.type.complex = true;
        input.array.dimensions[1].size = 1;
        input.array.numpy_order = {0};
        input.headings.clear();
        if (!input.tunings.empty()) input.array.centre_frequency = input.tunings.front().frequency;
    });
}

std::unique_ptr<Source> tuned_to(double centre, std::unique_ptr<Source> source) {
    const SourceInfo& given = source->info();
    if (!given.array.type.complex) {
        throw UsageError(
            message("{}: `center` is for complex input, and this is real{}", given.name,
                    may_be_iq(given) ? spelled(". If its channels are I and Q, give `iq`") : ""));
    }
    if (!given.array.rate)
        throw UsageError(message("{}: `center` needs the sample rate; state it with `rate` HZ", given.name));
    return redescribed(std::move(source), [centre](SourceInfo& input) {
        input.array.centre_frequency = centre;
        input.tunings.clear();
    });
}

}  // namespace

bool may_be_iq(const SourceInfo& input) {
    const ArrayInfo& array = input.array;
    const std::vector<Dimension>& dimensions = array.dimensions;
    if (array.type.complex || array.parameters || dimensions.size() != 2) return false;
    return dimensions[1].size == 2 || (dimensions[0].size == 2 && dimensions[0].role != Role::sample);
}

std::unique_ptr<Source> with_iq_options(std::unique_ptr<Source> source, const InputOptions& options,
                                        Reporter& reporter) {
    const SourceInfo& given = source->info();
    const bool marked = given.kind == SourceKind::audio && !given.tunings.empty() && may_be_iq(given);
    if (marked && !options.iq && !options.channels) {
        reporter.note(message(
            "{}: its auxi chunk marks it as I and Q. For two real channels, give `channels` 2", given.name));
    }
    if (options.iq ? !given.array.type.complex : marked && !options.channels) {
        source = as_iq(std::move(source));
    } else if (given.kind == SourceKind::audio && !given.tunings.empty()) {
        // The radio's frequency says nothing of sound that it has demodulated.
        source = redescribed(std::move(source), [](SourceInfo& input) { input.tunings.clear(); });
    }
    return options.centre ? tuned_to(*options.centre, std::move(source)) : std::move(source);
}

}  // namespace fftpipe
