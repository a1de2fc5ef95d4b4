#pragma once

#include <doctest/doctest.h>
#include <spdlog/fmt/fmt.h>

#include <map>
#include <nlohmann/json.hpp>
#include <sstream>

#include "cli/shell.hpp"

namespace fftpipe::test {

using Statuses = std::map<std::string, std::string>;

struct BatchShell : Shell {
    /// A .npy array of (channels, samples).
    void add_array(const std::string& name, std::uint64_t channels, std::uint64_t samples) const {
        std::filesystem::create_directories(path(name).parent_path());
        write(name, NpyFile{.shape = {channels, samples}, .numbers = white_noise(channels * samples, samples)}
                        .bytes());
    }

    void add_clips(std::initializer_list<std::string> names, std::size_t samples = 300) const {
        for (const std::string& name : names) {
            std::filesystem::create_directories(path(name).parent_path());
            write(name, white_noise(samples++));
        }
    }

    std::vector<nlohmann::json> manifest() const {
        std::vector<nlohmann::json> records;
        std::istringstream lines(run("cat out/manifest*.jsonl").out);
        for (std::string line; std::getline(lines, line);) records.push_back(nlohmann::json::parse(line));
        return records;
    }

    /// By output.
    Statuses statuses() const {
        Statuses found;
        for (const auto& record : manifest())
            CHECK(found.emplace(record.at("output"), record.at("status")).second);
        return found;
    }

    /// Kills `line` once `condition` holds, and returns whether it was still running.
    bool kills(const std::string& line, const std::string& condition) const {
        // The shell reports a process that signal 9 ended as 137.
        return attempt(fmt::format("{} & while kill -0 $! && ! {}; do :; done; kill -9 $!; wait $!", line,
                                   condition))
                   .status == 137;
    }

    bool kills_at_line(const std::string& line, int lines) const {
        return kills(line, fmt::format("[ $(cat out/manifest.jsonl | wc -l) -ge {} ]", lines));
    }

    /// Runs `command` as a batch on in/*.npy and on each file alone, and compares all that they write.
    void check_like_single_runs(const std::string& command, const std::string& format,
                                const std::string& batch_options = "") const {
        CAPTURE(command);
        run(fmt::format("rm -rf out one; fftpipe batch {} {} --ext npy --to {} in -o out", command,
                        batch_options, format));
        run(fmt::format(
            "set -e; mkdir one; for f in in/*.npy; do fftpipe {} $f -o one/$(basename $f .npy).{}; done",
            command, format));
        CHECK(attempt("diff -rq -x manifest.jsonl out one").out == "");
    }
};

inline const std::string batch_stft = "fftpipe batch stft -n 64 ";

}  // namespace fftpipe::test
