// Samples with no header: their type comes from the user, or from SigMF metadata.
#pragma once

#include <optional>
#include <string>
#include <string_view>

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

}  // namespace fftpipe
