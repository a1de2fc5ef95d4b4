#include "io/values/reorder.hpp"

#include <numeric>
#include <random>

#include "io/arrays.hpp"
#include "io/formats/npy/npy.hpp"
#include "io/formats/stream.hpp"
#include "io/values/permutation.hpp"

namespace fftpipe::test {
namespace {

using Sizes = std::vector<std::uint64_t>;
using Order = std::vector<std::size_t>;

ArrayInfo bare_array(const Sizes& sizes) {
    ArrayInfo array;
    for (const std::uint64_t size : sizes) {
        array.numpy_order.push_back(array.dimensions.size());
        array.dimensions.push_back({Role::other, size});
    }
    return array;
}

/// A .npy file can be read in any order, and a stream only from start to end.
std::unique_ptr<Source> stored_as(const std::string& path, const ArrayInfo& array) {
    static Reporter silent;
    write_array({path}, array, counting_numbers(array));
    return path.ends_with(".npy") ? open_npy(ByteInput(path), path, {}, silent)
                                  : open_stream(ByteInput(path));
}

TEST_CASE("any source flows in any order of its dimensions") {
    const ScratchFolder folder;
    std::mt19937 random(7);
    for (int trial = 0; trial < 200; ++trial) {
        Sizes sizes(1 + random() % 4);
        for (std::uint64_t& size : sizes) size = 1 + random() % (random() % 4 == 0 ? 40 : 3);
        Order order(sizes.size());
        std::iota(order.begin(), order.end(), 0);
        std::shuffle(order.begin(), order.end(), random);
        std::vector<DimensionGroup> groups;
        for (const std::size_t dimension : order) {
            if (groups.empty() || random() % 3 != 0) groups.emplace_back();
            groups.back().dimensions.push_back(dimension);
        }
        ArrayInfo array = bare_array(sizes);
        array.type.complex = random() % 2 == 0;
        if (random() % 2 == 0) array.dimensions.front().role = Role::frame;  // a stream then hides its size
        CAPTURE(trial);
        const auto source =
            reorder(stored_as(folder / (trial % 2 == 0 ? "a.npy" : "a.fftpipe"), array), groups);
        CHECK(read_array(*source) ==
              transposed(counting_numbers(array), sizes, order, array.type.complex ? 2 : 1));
        CHECK(source->info().array.dimensions.front().size * source->info().array.step_bytes() ==
              sizes.front() * array.step_bytes());
    }
}

TEST_CASE("reordering keeps NumPy's shape, and the parameters learn the final length") {
    const ScratchFolder folder;
    const auto source =
        reorder(stored_as(folder / "a.fftpipe", stft_array(6, 2)),
                {{Role::frame, {0}}, {Role::bin, {2}}, {Role::other, {}}, {Role::channel, {1}}});
    CHECK(source->info().array.dimensions.front().size == unknown_size);
    read_array(*source);
    CHECK(source->info().array.numpy_shape() == Sizes{2, 5, 6});
    CHECK(source->info().array.parameters->axes == Order{1});
    CHECK(source->info().array.parameters->signal_length == 11);
}

TEST_CASE("block layout stays while its rows do, and is interleaved once they move") {
    const ScratchFolder folder;
    ArrayInfo array = bare_array({3, 4});
    array.type.complex = true;
    array.layout = Layout::block;
    const auto kept = reorder(stored_as(folder / "a.fftpipe", array), {{Role::frame, {0}}, {Role::bin, {1}}});
    CHECK(kept->info().array.layout == Layout::block);
    CHECK(read_array(*kept) == counting_numbers(array));
    const auto moved =
        reorder(stored_as(folder / "a.fftpipe", array), {{Role::bin, {1}}, {Role::frame, {0}}});
    CHECK(moved->info().array.layout == Layout::interleaved);
    CHECK(read_array(*moved) == transposed(counting_numbers(array), {3, 2, 4}, {2, 0, 1}));
}

TEST_CASE("an array larger than a piece and than the spool's memory is permuted in bounded pieces") {
    const std::vector<std::pair<Sizes, Order>> cases{{{1100000, 2}, {1, 0}},
                                                     {{2, 1100000}, {1, 0}},
                                                     {{1025, 2200}, {1, 0}},
                                                     {{14000, 2, 80}, {1, 0, 2}},
                                                     {{3, 130, 6000}, {2, 0, 1}}};
    for (const auto& [sizes, order] : cases) {
        const std::vector<float> numbers = counting_numbers(bare_array(sizes));
        Spool spool;
        spool.append(std::as_bytes(std::span(numbers).first(1000)));
        spool.append(std::as_bytes(std::span(numbers).subspan(1000)));
        PermutedReader reader(spool, Permutation(sizes, order, sizeof(float)));
        std::string bytes;
        for (auto piece = reader.next(); !piece.empty(); piece = reader.next()) {
            CHECK(piece.size() <= 4 << 20);
            bytes.append(reinterpret_cast<const char*>(piece.data()), piece.size());
        }
        CHECK((numbers_in<float>(bytes) == transposed(numbers, sizes, order)));
    }
}

}  // namespace
}  // namespace fftpipe::test
