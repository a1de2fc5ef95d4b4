#include "io/formats/npy/npy.hpp"

#include "io/arrays.hpp"
#include "io/formats/array_json.hpp"
#include "io/values/reorder.hpp"

namespace fftpipe::test {
namespace {

using doctest::Contains;
using namespace std::string_literals;

std::string npy_file(const std::string& dictionary, const std::string& values, char version = 1) {
    const std::string length{static_cast<char>(dictionary.size()), '\0'};
    return "\223NUMPY"s + version + '\0' + length + std::string(version == 1 ? 0 : 2, '\0') + dictionary +
           values;
}

std::string npy_of(const std::string& type, const std::string& shape, const std::string& values) {
    return npy_file("{'descr': '" + type + "', 'fortran_order': False, 'shape': " + shape + ", }\n", values);
}

struct NpyFolder : ScratchFolder {
    std::unique_ptr<Source> open(const InputOptions& options = {}) {
        return open_npy(ByteInput(*this / "a.npy"), *this / "a.npy", options, log);
    }

    std::vector<float> values_of(const std::string& file) {
        write("a.npy", file);
        return read_array(*open());
    }

    doctest::String refusal_of(const std::string& file) {
        return failure_of([&] { values_of(file); });
    }

    /// Replaces `before` in the parameter file.
    /// As NumPy would: with its own header, and nothing after the values.
    void save_again() const {
        std::string file = read("a.npy");
        file.replace(file.find(",  }"), 4, ", } ");
        write("a.npy", file.substr(0, file.size() - read("a.npy.json").size()));
    }

    void edit_parameters(const std::string& before, const std::string& after) const {
        std::string json = read("a.npy.json");
        write("a.npy.json", json.replace(json.find(before), before.size(), after));
    }

    WarningLog log;
};

TEST_CASE_FIXTURE(NpyFolder, "npy: every kind of number is read without rescaling") {
    CHECK(values_of(npy_of("|u1", "(2,)", "\xff\x01")) == std::vector<float>{255, 1});
    CHECK(open()->info().unscaled_integers);
    CHECK(values_of(npy_of("|b1", "(2,)", "\1\0"s)) == std::vector<float>{1, 0});
    CHECK(values_of(npy_of(">i2", "(1L,)", "\xff\xfe")) == std::vector<float>{-2});
    CHECK(values_of(npy_of("<i8", "()", "\5\0\0\0\0\0\0\0"s)) == std::vector<float>{5});
    CHECK(values_of(npy_of("<f2", "(1,)", "\0\x3c"s)) == std::vector<float>{1});
    CHECK(values_of(npy_of(">c8", "(1, 1)", "\x3f\x80\0\0\xc0\0\0\0"s)) == std::vector<float>{1, -2});
    CHECK(open()->info().array.type == SampleType{Scalar::f32, true});
    const std::string terse = R"({"shape":(2,3),"fortran_order":True,"descr":"i1"})";
    CHECK(values_of(npy_file(terse, "abcdef", 3)).size() == 6);
    CHECK(open()->info().array.sizes() == std::vector<std::uint64_t>{3, 2});
    CHECK(open()->info().array.numpy_shape() == std::vector<std::uint64_t>{2, 3});
    CHECK(log.text.empty());
}

TEST_CASE_FIXTURE(NpyFolder, "npy: what is no array of finite numbers is refused with its cause") {
    CHECK(refusal_of(npy_of("|O", "(1,)", "x")) == Contains("'|O'"));
    CHECK(refusal_of(npy_of("<U3", "(1,)", "x")) == Contains("not a number"));
    CHECK(refusal_of(npy_file("{'descr': [('a', '<f4')], 'fortran_order': False, 'shape': (1,)}", "")) ==
          Contains("fields"));
    CHECK(refusal_of(npy_of("<f4", "(3, 0)", "")) == Contains("no samples"));
    CHECK(refusal_of(npy_of("<f4", "(-1,)", "")) == Contains("'shape'"));
    CHECK(refusal_of(npy_of("<f4", "(4294967296, 4294967296)", "")) == Contains("more than"));
    CHECK(refusal_of(npy_of("<f4", "(1,)", "").substr(0, 30)) == Contains("within its .npy header"));
    CHECK(refusal_of(npy_of("<f4", "(2,)", "\0\0\0\0\0\0\xc0\x7f"s)) == Contains("value 1 (from 0) is NaN"));
}

TEST_CASE_FIXTURE(NpyFolder, "npy: a cut file gives its whole rows and a warning") {
    CHECK(values_of(npy_of("|u1", "(4, 2)", "\1\2\3\4\5")) == std::vector<float>{1, 2, 3, 4});
    CHECK(doctest::String(log.text.c_str()) == Contains("ends early"));
}

TEST_CASE_FIXTURE(NpyFolder,
                  "npy: the order is the one that streams, and the bytes never depend on the way there") {
    const auto check = [&](const ArrayInfo& array, const std::string& dictionary,
                           const std::vector<std::size_t>& order) {
        const std::vector<float> numbers = counting_numbers(array);
        write_array({*this / "a.npy"}, array, numbers);
        const std::string file = read("a.npy");
        const std::size_t start = file.find('\n') + 1;
        CHECK(start % 64 == 0);
        CHECK(file.substr(10, dictionary.size()) == dictionary);
        CHECK(numbers_in<float>(file.substr(start, numbers.size() * sizeof(float))) ==
              transposed(numbers, array.sizes(), order, array.type.complex ? 2 : 1));
        write_array({*this / "a.npy"}, array, numbers, Length::unknown, 1);
        CHECK(read("a.npy") == file);
        for (const Length length : {Length::known, Length::unknown}) {
            CHECK(write_to_fifo({*this / "fifo", OutputFormat::npy}, array, numbers, length) == file);
        }
    };
    check(mono_or_more(9, 1), "{'descr': '<f4', 'fortran_order': False, 'shape': (9,),  }", {0, 1});
    check(stft_array(1, 1), "{'descr': '<c8', 'fortran_order': True, 'shape': (5, 1),  }", {0, 1, 2});
    ArrayInfo stereo = stft_array(7, 2);
    check(stereo, "{'descr': '<c8', 'fortran_order': True, 'shape': (2, 5, 7),  }", {0, 2, 1});
    stereo.numpy_order = {1, 0, 2};
    check(stereo, "{'descr': '<c8', 'fortran_order': False, 'shape': (2, 7, 5),  }", {1, 0, 2});
}

TEST_CASE_FIXTURE(NpyFolder, "npy: every precision and layout comes back through the parameter file") {
    for (const Scalar scalar : {Scalar::f16, Scalar::f32, Scalar::f64}) {
        for (const Layout layout : {Layout::interleaved, Layout::block}) {
            ArrayInfo array = stft_array(7, 2);
            array.type.scalar = scalar;
            array.layout = layout;
            const std::vector<float> numbers = counting_numbers(array);
            write_array({*this / "a.npy"}, array, numbers, Length::unknown);
            auto source = open();
            std::vector<DimensionGroup> groups;
            for (const Role role : {Role::frame, Role::channel, Role::bin}) {
                groups.push_back({role, {source->info().array.find(role).value()}});
            }
            source = reorder(std::move(source), groups);
            CHECK(read_array(*source) ==
                  (layout == Layout::block ? transposed(numbers, {14, 2, 5}, {0, 2, 1}) : numbers));
            array.layout = Layout::interleaved;
            CHECK(array_to_json(source->info().array) == array_to_json(array));
        }
    }
}

TEST_CASE_FIXTURE(NpyFolder, "npy: --input-layout block splits the last axis in either order") {
    write("a.npy", npy_file("{'descr': 'u1', 'fortran_order': True, 'shape': (2, 4)}", "\1\5\2\6\3\7\4\10"));
    const auto source = open({.layout = Layout::block});
    CHECK(source->info().array.numpy_shape() == std::vector<std::uint64_t>{2, 2});
    CHECK(read_array(*source) == std::vector<float>{1, 3, 5, 7, 2, 4, 6, 8});
    write("a.npy", npy_of("u1", "(3,)", "abc"));
    CHECK_THROWS_AS(open({.layout = Layout::block}), UsageError);
}

TEST_CASE_FIXTURE(NpyFolder, "npy: parameters that do not fit are an error, and a new array removes them") {
    const ArrayInfo array = stft_array(7, 1);
    const auto refusal_after = [&](const std::string& before, const std::string& after) {
        write_array({*this / "a.npy"}, array, counting_numbers(array));
        save_again();
        edit_parameters(before, after);
        return failure_of([&] { open(); });
    };
    CHECK(refusal_after("\"lengths\":[8]", "\"lengths\":[16]") == Contains("gives 9 bins"));
    CHECK(refusal_after("\"signal_length\":13", "\"signal_length\":99") == Contains("50 frames"));
    CHECK(refusal_after("\"version\":1", "\"version\":2") == Contains("Update fftpipe"));
    CHECK(refusal_after("\"hop\":2", "\"hop\":0") == Contains("\"hop\""));
    CHECK(refusal_after("\"axes\":[0]", "\"axes\":[2]") == Contains("\"axes\""));
    CHECK(refusal_after("{", "") == Contains("a.npy.json: the parameters are damaged"));
    CHECK(refusal_after("reflect", "zeros") == "");
    CHECK(refusal_of(npy_of("u1", "(5, 7)", std::string(35, 'a'))) == Contains("not complex"));
    write_array({*this / "a.npy"}, mono_or_more(1, 1), {0});
    CHECK(names() == std::vector<std::string>{"a.npy"});
}

}  // namespace
}  // namespace fftpipe::test
