// Samples with no header: their type comes from the user, or from SigMF metadata.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/bytes/byte_input.hpp"
#include "io/source.hpp"
#include "io/values/numbers.hpp"

namespace fftpipe {

struct RawType {
    NumberFormat numbers;
    bool complex = false;
};

/// Numbers of this kind, scaled as raw input is.
RawType raw_type(NumberFormat numbers, bool complex);

/// The type that `from` calls `name`, such as "s16" or "cu8".
std::optional<RawType> raw_type_named(std::string_view name);

/// What a raw source with these options reports.
SourceInfo describe_raw(const std::string& name, const RawType& type, const InputOptions& options);

/// Whether `path` has the extension of either file of a SigMF pair.
bool is_sigmf(const std::string& path);

/// The file of the pair that ends in `suffix`, "meta" or "data": in the letter case of `path`, or else with
/// the extension all in one case.
std::string sigmf_companion(const std::string& path, std::string suffix);

/// The metadata and the data of the recording that `path` names, whether or not they can be read.
std::vector<std::string> sigmf_files(const std::string& path);

/// `path` names either file of the pair.
std::unique_ptr<Source> open_sigmf(const std::string& path, const InputOptions& options, Reporter& reporter);

}  // namespace fftpipe
