// Where the rate of a table comes from, and what becomes of uneven times.
#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numbers>
#include <random>

#include "inputs.hpp"

namespace fftpipe::test {
namespace {

using doctest::Approx;
using doctest::Contains;

struct NoteLog : Reporter {
    void note(const std::string& message) override { text += message + '\n'; }
    std::string text;
};

std::string notes_on(const std::string& text) {
    const ScratchFolder folder;
    NoteLog log;
    FileEntry(folder.write("input", text)).open({}, log);
    return log.text;
}

/// 200 rows, in which {0} is the row's number, {1} its time at 1 kHz and {2} a signal.
std::string table_of(const std::string& heading, const std::string& row) {
    std::string text = heading;
    for (int i = 0; i < 200; ++i) text += fmt::format(fmt::runtime(row), i, i / 1000.0, i % 7) + '\n';
    return text;
}

std::string sampled(const std::vector<double>& times, const std::function<double(double)>& signal) {
    std::string text = "time (s),v\n";
    for (const double time : times) text += fmt::format("{},{}\n", time, signal(time));
    return text;
}

void check_rate(const std::string& text, std::optional<double> rate) {
    CAPTURE(text);
    const Reading reading = read_input(text);
    CHECK(reading.error + reading.warnings == "");
    CHECK(reading.values == std::vector<double>{5, 7, 6});
    CHECK(reading.info.array.rate.value_or(0) / rate.value_or(1) == Approx(rate ? 1 : 0).epsilon(1e-9));
}

TEST_CASE("counters, ticks and other quantities give no rate") {
    for (const char* text : {
             "5\n7\n6\n",
             "22,5.0\n23,7\n24,6\n",
             ",0\n0,5\n1,7\n2,6\n",
             "n,v\n1,5\n2,7\n3,6\n",
             "Sequence,Volt\n0,5\n2,7\n4,6\n",
             "20240130;5\n20240131;7\n20240201;6\n",
             "Date,v\n45000.25,5\n45000.5,7\n45000.75,6\n",
             "timestamp,v\n1700000000010,5\n1700000000020,7\n1700000000030,6\n",
             "5000000 5\n5001000 7\n5002000 6\n",
             "timestamp,v\n45356.416667,5\n45356.417361,7\n45356.418056,6\n",
             "12:00;5\n12:01;7\n12:02;6\n",
             "Position (mm),v\n0.5,5\n1,7\n1.5,6\n",
             "x (m),v\n0.5,5\n1,7\n1.5,6\n",
             "Y increment,0.5\nSample interval,10\nDelta_X,0.5 mm\nBaud rate,9600\nv\n5\n7\n6\n",
             "Sample rate: 44,100 Hz\n5\n7\n6\n",
         })
        check_rate(text, std::nullopt);
    CHECK_FALSE(read_input(table_of("", "2024-01-30,{2}") + "2024-01-31,1\n").info.array.rate);
    CHECK(notes_on("timestamp,z\n5000000,5\n5001000,7\n5002000,6\n").find("`rate`") != std::string::npos);
}

TEST_CASE("a rising column with another name is a channel") {
    for (const char* heading : {"temperature,pressure\n", "T,p\n", "temp_min,p\n", "v (m/s),p\n"}) {
        CAPTURE(std::string(heading));
        const Reading reading = read_input(table_of(heading, "{1},{2}"));
        CHECK(reading.channels() == 2);
        CHECK_FALSE(reading.info.array.rate);
        CHECK(notes_on(table_of(heading, "{1},{2}")).find("column 1") != std::string::npos);
    }
    CHECK(notes_on("1 5\n2 3\n3 8\n5 1\n").find("`channels` 2") != std::string::npos);
    CHECK(notes_on("1 5\n2 3\n3 8\n4 1\n").empty());
}

TEST_CASE("a setting above the table gives the rate") {
    for (const char* text : {
             "X,CH1,Start,Increment,\nSequence,Volt,-1.4e-03,2.0e-03,\n22,5,\n23,7,\n24,6,\n",
             "Channels\t1\nDelta_X\t0,002000\n***End_of_Header***\nX_Value\tU\tComment\n\t5\tnew\n\t7\n\t6\n",
             "a.txt   1 channel (mono)\nSample Rate: 500 Hz. Sample values on linear scale.\n\n5\n7\n6\n",
             "CH1(V),t0 =-6e-03, tInc = 2e-03,\n5,,\n7,,\n6,,\n",
             "Record Length,Analog:3\nSample Interval,CH1:2.0E-03\nVolt\n5\n7\n6\n",
             "\"Sampling Frequency (kHz)=\",0.5,\n5\n7\n6\n",
             "Sample Rate,0.0005MSa/s\n5\n7\n6\n",
             "Sample rate: 0.5 kS/s\n5\n7\n6\n",
             "Sampling interval;2;ms\n5\n7\n6\n",
             "# recorded with sample rate 500\n5\n7\n6\n",
             "# fs=500\ntimestamp,v\n1000,5\n3000,7\n5000,6\n",
             "Horizontal Units,ms\nTIME,CH1\n0,5\n2,7\n4,6\n",
         })
        check_rate(text, 500);
}

TEST_CASE("dates and times of day give the rate") {
    for (const char* text : {
             "2024-01-31 23:59:58,5\n2024-02-01 00:00:00,7\n2024-02-01 00:00:02,6\n",
             "2024-03-31T01:59:58+01:00,5\n2024-03-31T03:00:00+02:00,7\n2024-03-31T01:00:02Z,6\n",
             "01.02.2024 23:59:58,5 5\n02.02.2024 00:00:00,5 7\n02.02.2024 00:00:02,5 6\n",
             "Date,Time,v\n1/2/2024,11:59:58 PM,5\n1/3/2024,12:00:00 AM,7\n1/3/2024,12:00:02 AM,6\n",
             "v;when\n5;31 Dec 2023 23:59:58\n7;1 Jan 2024 00:00:00\n6;1 Jan 2024 00:00:02\n",
             "23:59:58.250 -> 5\n00:00:00.250 -> 7\n00:00:02.250 -> 6\n",
         })
        check_rate(text, 0.5);
    check_rate("2024-02-28,5\n2024-02-29,7\n2024-03-01,6\n", 1 / 86400.0);
    check_rate("time,v\n45000.25,5\n45000.5,7\n45000.75,6\n", 4);
    check_rate("Time (min),v\n0,5\n1,7\n2,6\n", 1 / 60.0);
}

TEST_CASE("every column of times is an axis") {
    for (const std::string& text : {
             table_of(",t,v\n", "{0},{1},{2}"),
             table_of("", "{0},{1},{2}"),
             table_of("time,seconds_elapsed,v\n", "1700000000{0:03}000000,{1},{2}"),
             table_of("Time (s),v,Time (s)\n", "{1},{2},{1}"),
             table_of("frame,time_s,x\n", "{0},{1},{2}"),
             table_of("Index   time   v(out)\n--------\n", "{0}\t{1}\t{2}\t"),
             table_of("Time,Channel A\n(ms),(V)\n\n", "{0}.0,{2}"),
             table_of("X,CH 1 (V)\n", "{1},{2}"),
             table_of("t,v\n", "{1:.2f},{2}"),
             table_of("", "{1:.2f},{2}"),
         }) {
        CAPTURE(text.substr(0, 40));
        const Reading reading = read_input(text);
        CHECK(reading.values.size() == 200);
        CHECK(reading.info.array.rate.value_or(0) == Approx(1000).epsilon(0.01));
    }
    for (const char* heading : {"X_Value\ta\tX_Value\tb\tComment\n", ""}) {
        const Reading reading = read_input(table_of(heading, "{1}\t{2}\t{1}\t{2}"));
        CHECK(reading.channels() == 2);
        CHECK(reading.info.array.rate == 1000);
    }
    CHECK(read_input(table_of("time_s,frequency_hz,v\n", "{1},5{2},{2}")).channels() == 2);
    const std::string two_clocks = table_of("time,a,time (s),b\n", "{1},{2},{0},{2}");
    CHECK(read_input(two_clocks).failure() == Contains("columns 1 and 3"));
    CHECK(read_input(two_clocks, {.column = "a"}).info.array.rate == 1000);
    CHECK(read_input(two_clocks, {.column = "b"}).info.array.rate == 1);
}

TEST_CASE("a --column that is an axis gets a warning") {
    const std::string scope = table_of("x-axis,1,2\nsecond,Volt,Volt\n", "{1},{2},{2}");
    CHECK(read_input(scope, {.column = "1"}).warned("time axis. For the one headed \"1\", give `column` 2"));
    CHECK(read_input(scope, {.column = "3"}).warnings.empty());
    CHECK(read_input(table_of("t,v\n", "{1},{2}"), {.column = "t"}).warned("time axis"));
}

TEST_CASE("a first column without a heading is time only if it rises throughout") {
    std::string text;
    for (int row = 0; row < 30000; ++row) text += fmt::format("{:.5f},{}\n", row / 44100.0, row % 7);
    const Reading timed = read_input(text);
    CHECK(timed.channels() == 1);
    CHECK(timed.info.array.rate == 44100);
    CHECK(timed.values.at(29999) == 29999 % 7);
    CHECK(read_input(text + "0.1,3\n0.2,4\n").values.size() == 2 * 30002);
    CHECK(read_input(text, {.rate = 5}).info.array.rate == 5);
}

TEST_CASE("rows are put in the order of their times, unless the clock starts over or leaps") {
    check_rate("time,v\n1.5,6\n1,7\n0.5,5\n", 2);
    CHECK(read_input("time,v\n0,1\n1,3\n0.5,2\n1.5,4\n").values == std::vector<double>{1, 2, 3, 4});
    const std::string text = table_of("time,v\n", "{1},{2}");
    CHECK(read_input(table_of(text, "{1},{2}")).failure() ==
          Contains("line 202: the time in column 1 turns back"));
    CHECK(read_input(text + "1e9,3\n").failure() == Contains("line 202: the time in column 1 leaps"));
    CHECK(read_input(text + "1e9,3\n", {.rate = 1000}).values.size() == 201);
}

TEST_CASE("a missing row is filled in, and a step does not ring") {
    std::vector<double> times;
    for (int i = 0; i < 100; ++i) {
        if (i != 50) times.push_back(i / 100.0);
    }
    const std::string text = sampled(times, [](double time) { return time * time; });
    const Reading reading = read_input(text);
    CHECK(reading.info.array.rate == 100);
    CHECK(reading.values.at(50) == Approx(0.25));
    CHECK(notes_on(text).find("99 rows were interpolated onto 100") != std::string::npos);
    const Reading edges =
        read_input("time,v\n0,0\n1e-9,1\n0.001,1\n0.001000001,0\n0.002,0\n0.002000001,1\n0.003,1\n");
    REQUIRE(edges.values.size() <= 16 * 7 + 1);
    CHECK(std::ranges::max(edges.values) == Approx(1));
    CHECK(std::ranges::min(edges.values) == Approx(0));
}

TEST_CASE("doubled steps are rounding only where the times are printed coarsely, and no gap goes unsaid") {
    std::string fine = "time,v\n";
    std::string coarse = fine;
    for (int i = 0; i < 300; ++i) {
        if (i % 3 == 2) continue;
        fine += fmt::format("{:.6f},{}\n", i / 1000.0, i * i);
        coarse += fmt::format("{:.3f},{}\n", i / 1000.0, i * i);
    }
    const Reading reading = read_input(fine);
    CHECK(reading.info.array.rate == 1000);
    CHECK(reading.values.at(101) == Approx(101 * 101));
    CHECK(notes_on(fine).find("bridging any gap") != std::string::npos);
    CHECK(read_input(coarse).values.size() == 200);
    CHECK(notes_on(coarse).find("closing up any gap") != std::string::npos);
    CHECK(notes_on("dt,0.5\nSample,v\n0,5\n1,7\n5,6\n").find("closing up any gap") != std::string::npos);
}

TEST_CASE("seeded uneven steps keep a tone, and slight jitter keeps the rows") {
    std::mt19937_64 random(11);
    std::uniform_real_distribution<double> share(0, 1);
    for (int trial = 0; trial < 16; ++trial) {
        CAPTURE(trial);
        const double step = std::pow(10, -8 * share(random));
        // Up to a cycle in five of the longest steps.
        const double frequency = (0.02 + 0.18 * share(random)) / step;
        const auto tone = [&](double time) { return std::sin(2 * std::numbers::pi * frequency * time); };
        std::vector<double> uneven{0};
        std::vector<double> jittery{0};
        for (int i = 1; i < 600; ++i) {
            const double shares[] = {0.1 + 0.9 * share(random), i / 100 % 2 == 0 ? 1 : 0.25,
                                     share(random) < 0.05 ? 1 : 0.5, i % 50 < 3 ? 1e-6 : 1};
            uneven.push_back(uneven.back() + step * shares[trial % 4]);
            jittery.push_back(step * (i + 0.1 * (share(random) - 0.5)));
        }
        const Reading reading = read_input(sampled(uneven, tone));
        const double rate = reading.info.array.rate.value_or(0);
        CHECK(static_cast<double>(reading.values.size()) == Approx(uneven.back() * rate).epsilon(0.01));
        double squares = 0;
        for (std::size_t i = 0; i < reading.values.size(); ++i)
            squares += std::pow(reading.values[i] - tone(static_cast<double>(i) / rate), 2);
        CHECK(std::sqrt(2 * squares / static_cast<double>(reading.values.size())) < 0.005);

        const Reading kept = read_input(sampled(jittery, tone));
        CHECK(kept.info.array.rate.value_or(0) * step == Approx(1).epsilon(1e-3));
        std::ranges::transform(jittery, jittery.begin(), tone);
        CHECK(kept.values == jittery);
    }
}

}  // namespace
}  // namespace fftpipe::test
