#include <filesystem>

#include "feed.hpp"
#include "io/lists/list_file.hpp"

namespace {

/// Aborts for an ID that leads out of a folder.
template <typename Read>
void check_ids(const Read& read) try {
    for (const fftpipe::ListedInput& input : read()) {
        if (!input.segment || input.segment->id.empty()) continue;
        const std::filesystem::path path = std::filesystem::path("/out") / input.segment->id;
        if (path.lexically_normal().native() != "/out/" + input.segment->id) std::abort();
    }
} catch (const fftpipe::Error&) {
    return;
}

}  // namespace

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace fftpipe;
    const fuzz::InputFile file("", data, size);
    check_ids([&] { return read_list(file.path()); });
    check_ids([&] {
        lists::ListFile list(file.path());
        return lists::read_kaldi_folder(list);
    });
    return 0;
}
