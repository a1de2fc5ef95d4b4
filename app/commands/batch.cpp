// Runs a transform command on many files.
#include "batch/batch.hpp"

#include <spdlog/fmt/fmt.h>

#include <chrono>
#include <set>

#include "commands/command.hpp"
#include "fftpipe/error.hpp"

namespace fftpipe {
namespace {

std::string rough_duration(double seconds) {
    if (seconds >= 3600) return fmt::format("{:.1f} h", seconds / 3600);
    return seconds >= 120 ? fmt::format("{:.1f} min", seconds / 60) : fmt::format("{:.1f} s", seconds);
}

class BatchDisplay final : public batch::Observer {
public:
    explicit BatchDisplay(Console& console) : console_(console) {}

    void warning(const std::string& message) override { console_.warning(message); }
    void note(const std::string& message) override { console_.note(message); }
    void detail(const std::string& message) override { console_.detail(message); }
    void failure(const std::string& message) override { console_.error(message); }

    void update(const batch::Totals& totals) override {
        const double share = static_cast<double>(totals.bytes_done) / (static_cast<double>(totals.bytes) + 1);
        std::string text = fmt::format("{}/{}", totals.ok + totals.failed + totals.skipped, totals.files);
        if (totals.signal_seconds > 0) {
            text += fmt::format(", {}, {:.0f}x", rough_duration(totals.signal_seconds),
                                totals.signal_seconds / elapsed());
        }
        if (share > 0) text += fmt::format(", {} left", clock_time(elapsed() * (1 - share) / share));
        console_.status(share, text);
    }

    void summarise(const batch::Totals& totals) {
        std::string text =
            fmt::format("{} file{}: {} ok, {} failed, {} skipped", totals.files, totals.files == 1 ? "" : "s",
                        totals.ok, totals.failed, totals.skipped);
        if (totals.warnings > 0)
            text += fmt::format(", {} warning{}", totals.warnings, totals.warnings == 1 ? "" : "s");
        if (totals.ok > 0 && totals.signal_seconds > 0) {
            text +=
                fmt::format("; {} of signal in {}, {:.0f}x real time", rough_duration(totals.signal_seconds),
                            rough_duration(elapsed()), totals.signal_seconds / elapsed());
        }
        console_.note(text);
    }

private:
    double elapsed() const {
        return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
    }

    Console& console_;
    const std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

batch::Shard parse_shard(const std::string& text) {
    const std::vector<std::string> parts = split_list(text, '/');
    if (parts.size() != 2) throw UsageError("give it as I/N, such as 0/8");
    const std::uint64_t count = parse_count(parts[1], {1, 1 << 20});
    const std::uint64_t index = parse_count(parts[0], {0});
    if (index >= count)
        throw UsageError(fmt::format("shards count from 0, so the last is {}/{}", count - 1, count));
    return {index, count};
}

class BatchCommand final : public Command {
public:
    explicit BatchCommand(const JobCommandEntry& entry) : name_(entry.text.name), command_(entry.make()) {}

    void declare(OptionList& options) override {
        batch::Inputs& inputs = options_.inputs;
        options.group("Operands");
        options
            .add("INPUT", "PATH", "Files, tar shards, and folders to search",
                 [&](const std::string& path) { inputs.paths.push_back(path); })
            .repeats = true;
        options.group("Batch");
        options.text("-o,--output", "DIR", "The folder for the results and the manifest", options_.folder)
            .required = true;
        options.text("--list", "FILE",
                     "Paths, one a line, or segments as X.jsonl or wav.scp; - is standard input",
                     inputs.list);
        options.add("--ext", "EXT,...",
                    "The extensions to search folders and tars for [audio, raw types, sigmf-meta]",
                    [&](const std::string& text) { inputs.extensions = split_list(text); });
        options.text("--root", "DIR", "Files named directly keep their path below this [their common folder]",
                     inputs.root);
        options.flag("--resume", "Skip what is finished from the same input and options", options_.resume);
        options.flag("--overwrite", "Replace files in DIR that no batch made", options_.overwrite);
        options.flag("--pack", "Write the results into numbered tars, as WebDataset reads them", packs_);
        options.number("--pack-size", "MB", "The size at which a pack ends [1000]", pack_megabytes_,
                       Sign::positive);
        options.add("--shard", "I/N", "Take share I of N, counted from 0",
                    [&](const std::string& text) { inputs.shard = parse_shard(text); });
        options.count("-j,--jobs", "J", "Inputs at a time [the cores allowed]", options_.jobs, {1, 1024});
        const std::size_t own_options = options.options().size();
        command_->declare(options);
        options.hide_group("Terminal");
        for (std::size_t i = own_options; i < options.options().size(); ++i)
            job_options_.insert(options.options()[i].names);
    }

    int run(const Invocation& invocation, Console& console) override {
        if (options_.inputs.paths.empty() && !options_.inputs.list)
            throw UsageError("name the files or folders, or give --list");
        if (options_.folder.empty() || options_.folder == "-") throw UsageError("-o needs a folder");
        const Job job = command_->job();
        options_.device = invocation.device;
        describe_options(invocation);
        if (pack_megabytes_ && !packs_) throw UsageError("--pack-size is for --pack");
        if (packs_) options_.pack_bytes = std::min(pack_megabytes_.value_or(1000), 1e12) * 1e6;

        BatchDisplay display(console);
        const batch::Totals totals = batch_.emplace(options_).run(job.definition(), display);
        display.summarise(totals);
        return totals.failed == 0 ? 0 : 1;
    }

private:
    /// The output's extension already says what --to does.
    void describe_options(const Invocation& invocation) {
        options_.recipe = name_ + '\0';
        options_.words = {name_};
        for (const auto& [names, value] : invocation.given) {
            if (!job_options_.contains(names) || names == "--to") continue;
            options_.recipe += fmt::format("{1}{0}{2}{0}", '\0', names, value);
            options_.words.push_back(split_list(names).back());
            if (!value.empty()) options_.words.push_back(value);
        }
    }

    const std::string name_;
    const std::unique_ptr<JobCommand> command_;
    std::set<std::string> job_options_;
    batch::Options options_;
    bool packs_ = false;
    std::optional<double> pack_megabytes_;
    std::optional<batch::Batch> batch_;
};

}  // namespace

CommandEntry batch_command() {
    CommandEntry entry{
        .text = {"batch",
                 "Run a command on many files, on all cores",
                 {"fftpipe batch spectrogram --preset kaldi --mel 80 corpus/ -o features/",
                  "fftpipe batch spectrogram --to png recordings/ -o pictures/ --resume",
                  "fftpipe batch spectrogram --preset whisper shards/*.tar -o features/",
                  "fftpipe batch spectrogram --preset kaldi --list data/train/wav.scp --pack -o features/",
                  "find data -name '*.flac' | fftpipe batch stft --list - -o spectra/ --shard 0/8"}}};
    for (const JobCommandEntry& job : job_commands()) {
        const std::string& name = job.text.name;
        entry.subcommands.push_back(
            {{name,
              "Run " + name + " on each input, and write .npy or what --to says",
              {fmt::format("fftpipe batch {} {}in/ -o out/ --resume", name, job.batch_options)}},
             [job] { return std::make_unique<BatchCommand>(job); }});
    }
    return entry;
}

}  // namespace fftpipe
