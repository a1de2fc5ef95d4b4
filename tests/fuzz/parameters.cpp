#include "feed.hpp"
#include "io/formats/array_json.hpp"

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace fftpipe;
    try {
        parameter_mismatch(array_from_json({reinterpret_cast<const char*>(data), size}, "parameters"));
    } catch (const Error&) {
        return 0;
    }
    return 0;
}
