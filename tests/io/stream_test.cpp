#include "io/formats/stream.hpp"

#include <cmath>

#include "io/arrays.hpp"
#include "io/formats/array_json.hpp"

namespace fftpipe::test {
namespace {

TEST_CASE("a stream carries the whole description, in bytes that do not depend on the chunks") {
    const ScratchFolder folder;
    for (const Scalar scalar : {Scalar::f16, Scalar::f32, Scalar::f64}) {
        for (ArrayInfo array : {stft_array(7, 2), stft_array(1, 1), mono_or_more(10, 1, std::nullopt)}) {
            array.type.scalar = scalar;
            write_array({folder / "a.fftpipe"}, array, counting_numbers(array), Length::known, 100);
            write_array({folder / "b.fftpipe"}, array, counting_numbers(array), Length::unknown, 1);
            CHECK(folder.read("a.fftpipe") == folder.read("b.fftpipe"));
            for (const std::uint64_t steps : {1, 4, 1000}) {
                const auto source = open_stream(ByteInput(folder / "a.fftpipe"));
                CHECK(read_array(*source, steps) == counting_numbers(array));
                CHECK(array_to_json(source->info().array) == array_to_json(array));
            }
        }
    }
}

TEST_CASE("a stream that is cut anywhere, or damaged, is an error") {
    const ScratchFolder folder;
    const ArrayInfo array = stft_array(3, 1);
    write_array({folder / "a.fftpipe"}, array, counting_numbers(array));
    const std::string whole = folder.read("a.fftpipe");
    const auto refusal_of = [&](const std::string& bytes) {
        return failure_of([&] { read_array(*open_stream(ByteInput(folder.write("b", bytes)))); });
    };
    for (std::size_t size = 8; size < whole.size(); ++size) {
        CAPTURE(size);
        CHECK(refusal_of(whole.substr(0, size)) == doctest::Contains("no end mark"));
    }
    CHECK(refusal_of(std::string(whole).erase(whole.find('\n') + 1, array.step_bytes())) ==
          doctest::Contains("length"));
    CHECK(refusal_of(whole + whole) == doctest::Contains("damaged"));
    write_array({folder / "a.fftpipe"}, mono_or_more(2, 1), {0, INFINITY});
    CHECK(refusal_of(folder.read("a.fftpipe")) == doctest::Contains("sample 1"));
}

}  // namespace
}  // namespace fftpipe::test
