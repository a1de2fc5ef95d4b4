#include <spdlog/fmt/fmt.h>

#include <cmath>
#include <filesystem>
#include <random>

#include "core/limits.hpp"
#include "inputs.hpp"

namespace fftpipe::test {
namespace {

using doctest::Contains;

TEST_CASE("a table reads the same however it was saved") {
    for (const char* text : {
             "0,1.5\n0.1,-2.25\n0.2,4",
             "time,volt\r0,1.5\r0.1,-2.25\r0.2,+4e0\r",
             "\xEF\xBB\xBFMessung 1\r\n\r\nZeit;Größe\r\n0,0;1,5\r\n0,1;-2,25\r\n;\r\n0,2;4\r\n\r\n",
             "\"Points =\",3,\n\"Time (s)\",\"U (V)\"\n0,1.5,\n1E-1,-2.25, \n2E-1,4,\n,,\n",
             "X,CH1\nSecond,Volt\n\"0\",\"1,5\"\n\"0,1\",\"-2,25\"\n\"0,2\",\"4\"\n",
             "# t (ms)  volt\n    0   1.5\n  100  -2.25\n# a remark\n  200   4\n",
             "time_us\tv\n-\tV\n0\t1,5\n100000\t-2,25\n200000\t4\n",
             "Time [\xB5s];v\n0;1.5\n1e5;-2.25\n2e5;4\n",
             ",time,v\n0,0,1.5\n1,0.1,-2.25\n2,0.2,4\n",
             "v,time\n1.5,0\n-2.25,0.1\n4,0.2\n",
             "Sample rate,10\n0,1.5\n0.1,-2.25\n0.2,4\n",
             "Gain,3\n0,1.5\n0.1,-2.25\n0.2,4\n",
             "t,v\n0,1.5\n0.1,\u22122.25\n2e\u22121,4\n",
             "Time (s),State,v,Remark\n0,ok,1.5,first\n0.1,low battery,-2.25\n0.2,ok,4,last\n",
             "Record Length,3,,0,1.5,\n,,,0.1,-2.25,\nVertical Scale,0.5,,0.2,4,\n",
         }) {
        CAPTURE(std::string(text));
        const Reading reading = read_input(text);
        CHECK(reading.error + reading.warnings == "");
        CHECK(reading.values == std::vector{1.5, -2.25, 4.0});
        CHECK(reading.info.array.rate == 10);
    }
}

TEST_CASE("--column takes a name or a number") {
    const std::string text = "Time (s),Left (V),Right (V)\n0,1,2\n0.5,3,4\n";
    for (const char* column : {"3", "Right (V)", "right"}) {
        const Reading reading = read_input(text, {.column = column});
        CHECK(reading.values == std::vector<double>{2, 4});
        CHECK(reading.info.array.rate == 2);
    }
    CHECK(read_input(text, {.column = "4"}).failure() == Contains("from 1 to 3"));
    CHECK(read_input("a,a\n1,2\n", {.column = "a"}).failure() == Contains("more than one"));
}

TEST_CASE("a single row is one signal") {
    const Reading reading = read_input("1 2 3 4\n");
    CHECK(reading.values == std::vector<double>{1, 2, 3, 4});
    CHECK(reading.channels() == 1);
}

TEST_CASE("complex numbers are read in their usual spellings") {
    for (const char* text : {
             "1+2i\n-0.5-3i\n4+0i\n",
             " (1.0e+00+2.0e+00j)\n (-5.0e-01+-3.0e+00j)\n (4.0e+00+0.0e+00j)\n",
             "   1.0000 + 2.0000i  -0.5000 - 3.0000i   4.0000 + 0.0000i\n",
             "t;z\n0;1+2i\n0,5;-0,5-3i\n1;4\n",
             "I,Q\n1,2\n-0.5,-3\n4,0\n",
             "Time,ch1_q (V),ch1_i (V)\n0,2,1\n0.5,-3,-0.5\n1,0,4\n",
             "Real\tImaginary\n1\t2\n-0.5\t-3\n4\t0\n",
         }) {
        CAPTURE(std::string(text));
        const Reading reading = read_input(text);
        CHECK(reading.values == std::vector<double>{1, 2, -0.5, -3, 4, 0});
        CHECK(reading.info.array.type.complex);
        CHECK(reading.channels() == 1);
    }
    CHECK(read_input("3\n2j\n").values == std::vector<double>{3, 0, 0, 2});
    CHECK(read_input("I,Q,gain\n1,2,5\n0,3,4\n").values == std::vector<double>{1, 2, 5, 0, 0, 3, 4, 0});
    CHECK_FALSE(read_input("I,Q\n1,2\n-0.5,-3\n", {.channels = 2}).info.array.type.complex);
    CHECK_FALSE(read_input("I (A),Q (C)\n1,2\n-0.5,-3\n").info.array.type.complex);
}

TEST_CASE("text that is cut while it is read gets a warning, and loses its broken line") {
    const ScratchFolder folder;
    std::string text;
    for (int row = 0; row < 50000; ++row) text += "1234\n";
    const std::string path = folder.write("a.csv", text);
    WarningLog log;
    const auto source = FileEntry(path).open({}, log);
    std::filesystem::resize_file(path, 5 * 30000 + 2);
    std::vector<double> values(50000);
    CHECK(source->read(std::as_writable_bytes(std::span(values))) == 30000 * sizeof(double));
    CHECK(log.text.find("ends early, after line 30000") != std::string::npos);
}

TEST_CASE("with --column, other columns may hold words or nothing") {
    for (const char* text : {
             "t,w,v,label\n0,1,5,walk\n0.5,,7,run\n1,n/a,6\n",
             "t,w,v,event\n0,1,5,\n0.5,1,7,start\n1,1,6,\n",
             "Length,0,5\nSource,0.5,7\n,1,6\n",
             "Gain,2,4\nt,w,v\n0,1,5\n0.5,1,7\n1,1,6\n",
         }) {
        CAPTURE(std::string(text));
        const Reading reading = read_input(text, {.column = "3"});
        CHECK(reading.values == std::vector<double>{5, 7, 6});
        CHECK(reading.info.array.rate == 2);
    }
    CHECK(read_input("t,v,label\n0,1,a\n1,,a\n2,3,a\n", {.column = "v"}).failure() == Contains("line 3"));
    CHECK(read_input("t,v,label\n0,,a\n1,2,a\n2,3,a\n", {.column = "v"}).failure() == Contains("line 2"));
    CHECK(read_input("t,v\n0,1\n0.5,2\n,3\n", {.column = "v"}).failure() == Contains("line 4"));
    CHECK(read_input("label,1,2\na,0.5,3\n", {.column = "3"}).failure() == Contains("heading or a row"));
}

TEST_CASE("a comma that could mean two things is settled by the text, or refused") {
    CHECK(read_input("3,5\n1,05\n").values == std::vector{3.5, 1.05});
    CHECK(read_input("volt\n3,5\n1,25\n").values == std::vector{3.5, 1.25});
    CHECK(read_input("3,5\n1,-25\n").values == std::vector<double>{3, 5, 1, -25});
    CHECK(read_input("a,b\n3,5\n1,25\n").channels() == 2);
    CHECK(read_input("3,5\n1,25\n").failure() == Contains("`channels` 1"));
    CHECK(read_input("3,5\n1,25\n", {.channels = 1}).values == std::vector{3.5, 1.25});
    CHECK(read_input("3,5\n1,25\n", {.channels = 2}).channels() == 2);
    CHECK(read_input("a\tb\n999\t1,234\n5\t2,000\n").failure() == Contains("thousands"));
}

TEST_CASE("a bad cell is an error that names its line, in the first row too") {
    const std::vector<std::pair<std::string, const char*>> cases{
        {"1.5\n\n2\nabc\n", "line 4: \"abc\""},
        {"t,a,b\n0,1,2\n1,,2\n", "line 3: column 2 is empty"},
        {"t,a,b\r\n0,1,2\r\n1,2\r\n", "line 3: column 3 is empty"},
        {"0;1\n1;2;3\n", "line 2: column 3 holds"},
        {"1\nnan\n", "line 2: \"nan\" is not a finite"},
        {"1e999\n", "line 1: \"1e999\" is not a finite"},
        {"1,5;2\n1.500;2\n", "line 2: \"1.500\""},
        {"t,v\n0,N/A\n1,2.5\n", "line 2: \"N/A\""},
        {"t,v\n#VALUE!,1\n1,2.5\n", "line 2: \"#VALUE!\""},
        {"t,v\n12:00,\n12:01,2.5\n", "line 2"},
        {"t,v\nlost,1\n1,2.5\n", "line 2: \"lost\""},
        {"t,v\n0,1.5 V\n1,2.5 V\n", "line 2: \"1.5 V\""},
        {"0.9 V\n0.8 V\n700 mV\n", "line 3: the unit is \"mV\""},
        {"t,v,w\n0,off,1\n1,2.5,1\n", "line 2: \"off\""},
        {"t,v,s\n0,1.5,ok\nreset\n1,2,ok\n2,3,ok\n", "line 3"},
        {"volt\nabout 0.5\n1.5\n", "line 2"},
        {"1\n2\n3+4i\n", "line 3: \"3+4i\" is complex"},
        {"t,v\n0.0,\n0.1,2.5\n", "no number in line 2"},
        {"1000\n0.001\n0.0,0.5\n", "remove the lines above the table"},
        {"only\nwords\n", "`from`"},
        {std::string(limits::line_bytes + 1, '1'), "limit of 4 MiB"},
    };
    for (const auto& example : cases) CHECK(read_input(example.first).failure() == Contains(example.second));
}

TEST_CASE("seeded numbers come back exactly") {
    std::mt19937_64 random(3);
    std::vector<double> values(6000);
    std::string text;
    for (std::size_t i = 0; i < values.size(); ++i) {
        values[i] = std::ldexp(std::normal_distribution()(random), static_cast<int>(random() % 400) - 200);
        text += fmt::format("{}{}", values[i], i % 3 == 2 ? "\r\n" : ", ");
    }
    CHECK(read_input(text).values == values);
}

TEST_CASE("our own CSV gives back its values, its shape and its transform") {
    const ScratchFolder folder;
    for (const std::uint64_t length : {2, 7, 8}) {
        for (const int variant : {0, 1, 2, 3, 4, 5}) {
            CAPTURE(length);
            CAPTURE(variant);
            const bool real = variant % 3 == 1;
            const bool shift = variant % 3 == 2;
            ArrayInfo array{
                .type = {Scalar::f64, true},
                .dimensions = {{Role::frame, 3},
                               {Role::channel, 2},
                               {Role::bin, real ? length / 2 + 1 : length}},
                .numpy_order = {1, 0, 2},
                .rate = variant < 3 ? std::optional(44101.0) : std::nullopt,
                .parameters = TransformParameters{
                    .axes = {2}, .lengths = {length}, .input_sizes = {length}, .real = real, .shift = shift}};
            const std::vector<float> numbers = counting_numbers(array);
            write_array({.path = folder / "a.csv"}, array, numbers);
            const Reading reading = read_input(folder.read("a.csv"));
            CHECK(reading.values == std::vector<double>(numbers.begin(), numbers.end()));
            const ArrayInfo& found = reading.info.array;
            CHECK(found.numpy_shape() == array.numpy_shape());
            CHECK(found.rate == array.rate);
            REQUIRE(found.parameters);
            CHECK(found.parameters->lengths == array.parameters->lengths);
            CHECK(found.parameters->real == real);
            CHECK(found.parameters->shift == shift);
        }
    }
    const Reading signal = read_input("channel,time_s,value\n1,0,5\n2,0,6\n1,0.25,7\n2,0.25,8\n");
    CHECK(signal.channels() == 2);
    CHECK(signal.info.array.rate == 4);
    CHECK(read_input("time_s,re,im\n0,1,2\n0.5,3,4\n").info.array.type.complex);
    CHECK(read_input("frequency_hz,re,im\n0,1,0\n1,2,3\n3,4,0\n").failure() == Contains("missing"));
}

TEST_CASE("the length of a real signal is told from its bins where they allow") {
    const auto length_of = [](double step, const char* top, const InputOptions& options = {}) {
        std::string text = "frequency_hz,re,im\n";
        for (int bin = 0; bin < 62; ++bin) text += fmt::format("{},1,{}\n", bin * step, bin % 2);
        const Reading reading = read_input(text + fmt::format("{},{}\n", 62 * step, top), options);
        return reading.info.array.parameters.value_or(TransformParameters{}).lengths.at(0);
    };
    CHECK(length_of(0.5, "1,1") == 125);
    CHECK(length_of(8, "1,0") == 124);
    CHECK(length_of(8, "0,0") == 125);
    CHECK(length_of(8, "0,0", {.rate = 992}) == 124);
    CHECK(length_of(1000 / 124.0, "1,1") == 124);
}

}  // namespace
}  // namespace fftpipe::test
