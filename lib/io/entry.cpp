#include "io/entry.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include "core/setting.hpp"
#include "io/formats/input_formats.hpp"
#include "io/iq.hpp"
#include "io/redescribed_source.hpp"

namespace fftpipe {
namespace {

/// An option that the input overrules would otherwise be ignored without a word.
void refuse_contradictions(const SourceInfo& source, const InputOptions& options) {
    const ArrayInfo& array = source.array;
    if (options.rate && array.rate && *array.rate != *options.rate) {
        throw UsageError(
            message("{}: it states its own rate of {} Hz. To convert it, give `resample` {} in place of "
                    "`rate`. If that rate is wrong, give `force_rate` {}",
                    source.name, *array.rate, *options.rate, *options.rate));
    }
    if (!options.column.empty() && source.kind != SourceKind::text) {
        throw UsageError(source.name + spelled(": `column` is for text. To pick a channel, give `channel`"));
    }
    const auto channel = array.find(Role::channel);
    if (options.channels && source.kind != SourceKind::text &&
        (!channel || array.dimensions[*channel].size != *options.channels)) {
        throw UsageError(source.name + spelled(": it states its own shape, and `channels` is for raw input. "
                                               "To pick a channel, give `channel`"));
    }
}

/// The same values at another rate. Parts that differ in theirs keep their proportions.
std::unique_ptr<Source> at_forced_rate(std::unique_ptr<Source> source, double rate) {
    const double stated = source->info().array.rate.value_or(rate);
    return redescribed(std::move(source), [rate, stated](SourceInfo& input) {
        ArrayInfo& array = input.array;
        array.rate = rate * (array.rate.value_or(stated) / stated);
        for (Dimension& dimension : array.dimensions) {
            for (double& frequency : dimension.grid.frequencies) frequency *= rate / stated;
        }
    });
}

}  // namespace

std::unique_ptr<Source> open_with_options(const InputOptions& options, Reporter& reporter,
                                          const SourceOpener& open) {
    InputOptions stated = options;
    if (options.forced_rate) stated.rate = options.forced_rate;
    auto source = open(stated);
    if (options.forced_rate) source = at_forced_rate(std::move(source), *options.forced_rate);
    refuse_contradictions(source->info(), options);
    return with_iq_options(std::move(source), options, reporter);
}

std::unique_ptr<Source> FileEntry::open(const InputOptions& options, Reporter& reporter) const {
    return open_with_options(options, reporter, [&](const InputOptions& stated) {
        return open_any_format(path_, stated, reporter);
    });
}

std::vector<std::string> FileEntry::files() const {
    return files_read_for(path_);
}

bool FileEntry::may_be_live() const {
    struct stat status {};
    return (path_ == "-" ? fstat(STDIN_FILENO, &status) : stat(path_.c_str(), &status)) != 0 ||
           !S_ISREG(status.st_mode);
}

std::unique_ptr<Source> PartEntry::open(const InputOptions& options, Reporter& reporter) const {
    return open_with_options(options, reporter, [&](const InputOptions& stated) {
        return open_any_format(part_, name_, stated, reporter);
    });
}

}  // namespace fftpipe
