#include "run/chunk_loop.hpp"

#include <doctest/doctest.h>

#include <cstdlib>

#include "device/open_device.hpp"
#include "fftpipe/commands.hpp"
#include "fftpipe/error.hpp"
#include "reference/numbers.hpp"
#include "run/job.hpp"
#include "run/memory.hpp"
#include "run/stages.hpp"

namespace fftpipe::test {
namespace {

struct Arrival {
    std::uint64_t chunk_bytes;
    Pace pace;
    bool read_ahead;
    /// Frames after which the loop stops, and is run again.
    std::uint64_t pause = unknown_size;
    bool to_memory = false;
};

class FullDisk final : public SinkFilter {
public:
    using SinkFilter::SinkFilter;
    void write(std::span<const std::byte>) override { throw Error("full"); }
};

std::vector<float> stereo_stft(const Arrival& arrival, const std::vector<Stage>& last_stages = {}) {
    static const char* const wanted = std::getenv("FFTPIPE_DEVICE");
    static const std::shared_ptr<Device> device = open_device(wanted != nullptr ? wanted : "auto", {});
    Reporter silent;
    const FftProblem noise = rfft(2 * 5000);
    auto source = std::make_unique<MemorySignal>(numbers_of<float>(reference::random_input(noise, {}, 7)), 2,
                                                 arrival.pace == Pace::full, 333);
    const FileDestination unused("/dev/null");
    Task task =
        make_job(StftSettings{.frames = {.n = 64}}).definition().start(std::move(source), unused, silent);
    std::vector<float> result;
    task.open_output = [&](const ArrayInfo&) { return std::make_unique<MemorySink>(result); };
    task.stages.insert(task.stages.end(), last_stages.begin(), last_stages.end());

    Delivery delivery(task, silent);
    ChunkLoop loop(task, arrival.pace, arrival.to_memory);
    if (arrival.read_ahead) loop.read_ahead();
    const auto transform = device->prepare(task.problem);
    std::uint64_t pauses = 0;
    while (loop.run(*device, *transform, arrival.chunk_bytes, delivery, arrival.pause)) ++pauses;
    CHECK(pauses == 313 / arrival.pause);
    const ArrayInfo whole = delivery.finish();
    CHECK(whole.numpy_shape() == std::vector<std::uint64_t>{2, 33, 313});
    CHECK(whole.parameters->signal_length == 5000);
    return result;
}

TEST_CASE("the result's bytes do not depend on the chunks") {
    const std::vector<float> in_one = stereo_stft({1 << 24, Pace::full, false});
    REQUIRE(in_one.size() == 2 * 33 * 313 * 2);
    for (const Arrival& arrival :
         {Arrival{1, Pace::full, false}, Arrival{9000, Pace::full, false}, Arrival{9000, Pace::full, true},
          Arrival{50000, Pace::prompt, true}, Arrival{9000, Pace::lockstep, false},
          Arrival{9000, Pace::prompt, false, 100}, Arrival{9000, Pace::full, true, unknown_size, true},
          Arrival{9000, Pace::full, false, 100, true}}) {
        CHECK((stereo_stft(arrival) == in_one));
    }
}

TEST_CASE("an error of the writer stops the reader and reaches the caller") {
    CHECK_THROWS_WITH_AS(stereo_stft({9000, Pace::full, false}, {stage_of<FullDisk>()}), "full", Error);
}

}  // namespace
}  // namespace fftpipe::test
