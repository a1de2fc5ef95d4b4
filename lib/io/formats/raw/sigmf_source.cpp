#include "io/formats/raw/sigmf_source.hpp"

#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "core/limits.hpp"
#include "fftpipe/error.hpp"
#include "io/bytes/extension.hpp"
#include "io/formats/raw/raw_source.hpp"
#include "io/values/packed_source.hpp"

namespace fftpipe {
namespace {

struct SigmfMetadata {
    RawType type;
    std::uint64_t channels = 1;
    std::optional<double> rate;
    std::vector<Tuning> tunings;
    /// The first sample before which the receiver dropped some.
    std::optional<std::uint64_t> first_break;
    /// The name of a data file that is not the usual one, and the bytes around its samples.
    std::string dataset;
    Interruptions headers;
    std::uint64_t trailing_bytes = 0;
};

/// As in "cf32_le", "ri16_be" and "cu8".
std::optional<RawType> sigmf_type_named(const std::string& name) {
    for (const auto& [letter, kind] : {std::pair{'f', NumberKind::floating},
                                       {'i', NumberKind::signed_integer},
                                       {'u', NumberKind::unsigned_integer}}) {
        for (std::size_t bytes = kind == NumberKind::floating ? 2 : 1; bytes <= 8; bytes *= 2) {
            const std::string number = fmt::format("{}{}", letter, 8 * bytes);
            const std::string rest = name.substr(std::min<std::size_t>(1, name.size()));
            if (rest != number && rest != number + "_le" && rest != number + "_be") continue;
            if (name.front() == 'c' || name.front() == 'r')
                return raw_type({kind, bytes, name.ends_with("_be")}, name.front() == 'c');
        }
    }
    return std::nullopt;
}

nlohmann::json parse_without_annotations(ByteInput& input) {
    const std::string_view text =
        input.size() > limits::sigmf_bytes ? "" : input.peek(limits::sigmf_bytes + 1);
    if (input.size().value_or(text.size()) > limits::sigmf_bytes) {
        input.fail(fmt::format("it is larger than the limit of {} MiB. Remove its annotations",
                               limits::sigmf_bytes >> 20));
    }
    return nlohmann::json::parse(
        text, [&](int depth, nlohmann::json::parse_event_t event, const nlohmann::json& value) {
            if (depth > static_cast<int>(limits::rank))
                input.fail("its JSON is nested too deeply to be SigMF");
            return depth != 1 || event != nlohmann::json::parse_event_t::key || value != "annotations";
        });
}

/// `offset` is the index of the file's first sample, in a recording that is split over several.
void read_captures(const nlohmann::json& captures, std::uint64_t offset, SigmfMetadata& metadata) {
    std::optional<std::uint64_t> dropped;
    for (const nlohmann::json& capture : captures) {
        const std::uint64_t index = capture.value("core:sample_start", offset);
        // Some writers count from the start of the file all the same.
        if (index < offset) offset = 0;
        const std::uint64_t start = index - offset;
        if (capture.contains("core:frequency"))
            metadata.tunings.push_back({start, capture.at("core:frequency").get<double>()});
        if (const auto bytes = capture.value("core:header_bytes", std::uint64_t{0}); bytes > 0)
            metadata.headers[start] += bytes;
        const std::uint64_t lag = capture.value("core:global_index", index + dropped.value_or(0)) - index;
        if (dropped && lag != *dropped && !metadata.first_break) metadata.first_break = start;
        dropped = lag;
    }
    std::ranges::stable_sort(metadata.tunings, {}, &Tuning::first_sample);
}

SigmfMetadata read_sigmf_metadata(ByteInput input) try {
    const nlohmann::json document = parse_without_annotations(input);
    const nlohmann::json& global = document.at("global");
    const auto& datatype = global.at("core:datatype");
    const auto type = sigmf_type_named(datatype.get<std::string>());
    if (!type)
        input.fail(fmt::format("core:datatype is {:.40}, which is not a SigMF type such as cf32_le",
                               datatype.dump()));
    SigmfMetadata metadata{*type, global.value("core:num_channels", std::uint64_t{1})};
    if (const double rate = global.value("core:sample_rate", 0.0); rate > 0) metadata.rate = rate;
    metadata.dataset = global.value("core:dataset", "");
    metadata.trailing_bytes = global.value("core:trailing_bytes", std::uint64_t{0});
    read_captures(document.value("captures", nlohmann::json::array()),
                  global.value("core:offset", std::uint64_t{0}), metadata);
    return metadata;
} catch (const nlohmann::json::exception& error) {
    const std::string_view cause = error.what();
    input.fail(fmt::format("this is not valid SigMF metadata: {:.200}", cause.substr(cause.find(']') + 2)));
}

/// The data file lies beside the metadata, whatever folder `dataset` names.
std::string sigmf_data_file(const std::string& path, const std::string& dataset) {
    if (dataset.empty()) return sigmf_companion(path, "data");
    return std::filesystem::absolute(path).replace_filename(std::filesystem::path(dataset).filename());
}

}  // namespace

bool is_sigmf(const std::string& path) {
    const std::string extension = extension_of(path);
    return extension == "sigmf-meta" || extension == "sigmf-data";
}

std::string sigmf_companion(const std::string& path, std::string suffix) {
    const std::string stem = path.substr(0, path.rfind('.'));
    const std::string lower = stem + ".sigmf-" + suffix;
    const std::string upper = stem + (suffix == "meta" ? ".SIGMF-META" : ".SIGMF-DATA");
    const std::size_t start = path.size() - suffix.size();
    for (std::size_t i = 0; i < suffix.size(); ++i) {
        if (path[start + i] < 'a') suffix[i] = upper[start + i];
    }
    std::string alike = path.substr(0, start) + suffix;
    std::error_code unseen;
    for (const std::string& name : {alike, lower, upper}) {
        if (std::filesystem::exists(name, unseen)) return name;
    }
    return alike;
}

std::vector<std::string> sigmf_files(const std::string& path) {
    const std::string meta = sigmf_companion(path, "meta");
    try {
        // Reading a pipe would use it up.
        if (std::filesystem::is_regular_file(meta))
            return {meta, sigmf_data_file(path, read_sigmf_metadata(ByteInput(meta)).dataset)};
    } catch (const std::exception&) {
        // Opening it will name the fault.
    }
    return {meta, sigmf_companion(path, "data")};
}

std::unique_ptr<Source> open_sigmf(const std::string& path, const InputOptions& options, Reporter& reporter) {
    const SigmfMetadata metadata = read_sigmf_metadata(ByteInput(sigmf_companion(path, "meta")));
    ByteInput data(sigmf_data_file(path, metadata.dataset));

    InputOptions stated = options;
    stated.channels = static_cast<std::uint32_t>(std::min<std::uint64_t>(metadata.channels, UINT32_MAX));
    stated.layout = Layout::interleaved;
    if (metadata.rate) stated.rate = metadata.rate;
    SourceInfo info = describe_raw(path, metadata.type, stated);
    info.tunings = metadata.tunings;
    if (!info.tunings.empty()) info.array.centre_frequency = info.tunings.front().frequency;
    if (metadata.first_break) {
        reporter.warning(
            fmt::format("{}: its core:global_index says that samples were dropped before sample {}. Times "
                        "count those in the file",
                        path, *metadata.first_break));
    }
    if (const auto bytes = data.remaining(); bytes && metadata.trailing_bytes > 0) {
        const std::uint64_t stored_step =
            metadata.channels * metadata.type.numbers.bytes * (metadata.type.complex ? 2 : 1);
        std::uint64_t samples_bytes = *bytes - std::min(*bytes, metadata.trailing_bytes);
        for (const auto& header : metadata.headers) samples_bytes -= std::min(samples_bytes, header.second);
        info.array.dimensions.front().size = samples_bytes / stored_step;
    }
    return open_packed(std::move(data), std::move(info), metadata.type.numbers, reporter, metadata.headers);
}

}  // namespace fftpipe
