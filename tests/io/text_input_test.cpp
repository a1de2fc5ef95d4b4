#include <spdlog/fmt/fmt.h>

#include <random>

#include "inputs.hpp"
#include "io/limits.hpp"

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
             "FORM,TAG\n0,1.5\n0.1,-2.25\n0.2,4\n",
         }) {
        CAPTURE(std::string(text));
        const Reading reading = read_input(text);
        CHECK(reading.error + reading.warnings == "");
        CHECK(reading.values == std::vector{1.5, -2.25, 4.0});
        CHECK(reading.info.array.rate == 10);
    }
}

TEST_CASE("counters, dates and other quantities give no rate") {
    for (const char* text : {
             "5\n7\n6\n",
             "22,5.0\n23,7\n24,6\n",
             ",0\n0,5\n1,7\n2,6\n",
             "Sequence,Volt\n0,5\n2,7\n4,6\n",
             "2024-01-31 23:59:58,5\n2024-01-31 23:59:59,7\n2024-02-01 00:00:00,6\n",
             "31.01.2024 12:00:00.5 5\n31.01.2024 12:00:01.0 7\n31.01.2024 12:00:01.5 6\n",
             "20240130;5\n20240131;7\n20240201;6\n",
             "Date,v\n45000.25,5\n45000.5,7\n45000.75,6\n",
             "timestamp,v\n1700000000010,5\n1700000000020,7\n1700000000030,6\n",
             "Position (mm),v\n0.5,5\n1,7\n1.5,6\n",
         }) {
        CAPTURE(std::string(text));
        const Reading reading = read_input(text);
        CHECK(reading.values == std::vector<double>{5, 7, 6});
        CHECK_FALSE(reading.info.array.rate);
    }
    CHECK(read_input("Time (min),v\n0,5\n1,7\n2,6\n").info.array.rate == 1 / 60.0);
}

TEST_CASE("a first column is time only if it rises throughout") {
    std::string text;
    for (int row = 0; row < 30000; ++row) text += fmt::format("{:.7f},{}\n", row / 44100.0, row % 7);
    const Reading timed = read_input(text);
    CHECK(timed.channels() == 1);
    CHECK(timed.info.array.rate == 44100);
    CHECK(timed.values.at(29999) == 29999 % 7);
    const Reading falling = read_input(text + "0.1,3\n0.2,4\n");
    CHECK(falling.channels() == 2);
    CHECK(falling.values.size() == 2 * 30002);
    CHECK(read_input(text + "5,3\n").warned("uneven"));
    CHECK(read_input("time,v\n" + text + "0,3\n").warned("no rate"));
    CHECK(read_input(text, {.rate = 5}).info.array.rate == 5);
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

/// 200 rows, in which {0} is the row's number, {1} its time at 1 kHz and {2} a signal.
std::string table_of(const std::string& heading, const std::string& row) {
    std::string text = heading;
    for (int i = 0; i < 200; ++i) text += fmt::format(fmt::runtime(row), i, i / 1000.0, i % 7) + '\n';
    return text;
}

TEST_CASE("a column that is set aside or kept on doubtful grounds gets a warning") {
    CHECK(read_input("1 5\n2 3\n3 8\n5 1\n").warned("--column 1"));
    CHECK(read_input("1 5\n2 3\n3 8\n4 1\n").warnings.empty());
    CHECK(read_input(table_of("v,odometer\n", "{2},{1:.3f}")).warned("column 2 only ever rises"));
    CHECK(read_input(table_of("time,a,time,b\n", "{1},{2},{0},{2}")).warned("columns 1 and 3 differ"));
    CHECK(read_input(table_of("Units,ms\nTIME,CH1\n", "{0}.0,{2}")).warned("says \"ms\""));
    const std::string scope = table_of("x-axis,1,2\nsecond,Volt,Volt\n", "{1},{2},{2}");
    CHECK(read_input(scope, {.column = "1"}).warned("time axis. For the one headed \"1\", give --column 2"));
    CHECK(read_input(scope, {.column = "3"}).warnings.empty());
    CHECK(read_input(table_of("t,v\n", "{1},{2}"), {.column = "t"}).warned("time axis"));
}

TEST_CASE("every column of times is an axis") {
    for (const std::string& text : {
             table_of(",t,v\n", "{0},{1},{2}"),
             table_of("time,seconds_elapsed,v\n", "1700000000{0:03}000000,{1},{2}"),
             table_of("Time (s),v,Time (s)\n", "{1},{2},{1}"),
             table_of("frame,time_s,x\n", "{0},{1},{2}"),
             table_of("t,v\n", "{1:.2f},{2}"),
             table_of("", "{1:.2f},{2}"),
         }) {
        CAPTURE(text.substr(0, 40));
        const Reading reading = read_input(text);
        CHECK(reading.values.size() == 200);
        CHECK(reading.info.array.rate.value_or(0) == doctest::Approx(1000).epsilon(0.01));
    }
    CHECK(read_input(table_of("time_s,frequency_hz,v\n", "{1},5{2},{2}")).channels() == 2);
}

TEST_CASE("a single row is one signal") {
    const Reading reading = read_input("1 2 3 4\n");
    CHECK(reading.values == std::vector<double>{1, 2, 3, 4});
    CHECK(reading.channels() == 1);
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
    CHECK(read_input("3,5\n1,25\n").failure() == Contains("--channels 1"));
    CHECK(read_input("3,5\n1,25\n", {.channels = 1}).values == std::vector{3.5, 1.25});
    CHECK(read_input("3,5\n1,25\n", {.channels = 2}).channels() == 2);
    CHECK(read_input("a\tb\n999\t1,234\n5\t2,000\n").failure() == Contains("thousands"));
}

TEST_CASE("a bad cell is an error that names its line, in the first row too") {
    const std::vector<std::pair<std::string, const char*>> cases{
        {"1.5\n\n2\nabc\n", "line 4: \"abc\""},
        {"t,a,b\n0,1,2\n1,,2\n", "line 3: column 2 is empty"},
        {"t,a,b\r\n0,1,2\r\n1,2\r\n", "line 3: column 3 is empty"},
        {"0;1\n1;2;3\n", "line 2: it has 3 cells"},
        {"1\nnan\n", "line 2: \"nan\" is not a finite"},
        {"1e999\n", "line 1: \"1e999\" is not a finite"},
        {"1,5;2\n1.500;2\n", "line 2: \"1.500\""},
        {"t,v\n0,N/A\n1,2.5\n", "line 2: \"N/A\""},
        {"t,v\n#VALUE!,1\n1,2.5\n", "line 2: \"#VALUE!\""},
        {"t,v\n12:00,\n12:01,2.5\n", "line 2"},
        {"t,v,state\n0,1.5,ok\n", "line 2: \"ok\" in column 3"},
        {"t,v\n0.0,\n0.1,2.5\n", "line 2: column 2 is empty"},
        {"1000\n0.001\n0.0,0.5\n", "remove the lines above the table"},
        {"only\nwords\n", "--from"},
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
            ArrayInfo array{.type = {Scalar::f64, true},
                            .dimensions = {{Role::frame, 3},
                                           {Role::channel, 2},
                                           {Role::bin, real ? length / 2 + 1 : length}},
                            .numpy_order = {1, 0, 2},
                            .rate = variant < 3 ? std::optional(44101.0) : std::nullopt,
                            .parameters = TransformParameters{
                                .axes = {2}, .lengths = {length}, .real = real, .shift = shift}};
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

}  // namespace
}  // namespace fftpipe::test
