#include "inputs.hpp"
#include "io/redescribed_source.hpp"

namespace fftpipe::test {
namespace {

TEST_CASE("a changed description holds while its source ends, and gains the length") {
    TestPipe pipe;
    pipe.send(std::string(10, 'x'));
    pipe.end();
    Reporter silent;
    std::unique_ptr<Source> source;
    double seen_rate = 2000;
    source = redescribed(FileEntry(pipe.path()).open({.from = "s16", .rate = 1000}, silent),
                         [&](SourceInfo& info) {
                             // What another thread would see at this moment.
                             if (source) seen_rate = source->info().array.rate.value_or(0);
                             info.array.rate = 2000;
                         });
    REQUIRE(source->info().array.dimensions.front().size == unknown_size);
    for (Scratch memory; !read_some(*source, memory).empty();) {
    }
    CHECK(seen_rate == 2000);
    CHECK(source->info().array.rate == 2000);
    CHECK(source->info().array.dimensions.front().size == 5);
}

}  // namespace
}  // namespace fftpipe::test
