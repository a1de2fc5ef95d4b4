#pragma once

#include "commands/command.hpp"

namespace fftpipe {

/// The input that `bench` makes up, so that a command plans its work as it would for a real one.
class BenchInput {
public:
    explicit BenchInput(const Benchmark& benchmark) : benchmark_(benchmark) {}

    /// The options that give its size and type.
    void declare(OptionList& options);
    bool has_taps() const { return benchmark_.second == Benchmark::Second::taps; }

    /// The task is only to be asked for its problem, and must not outlive this.
    Task start(const JobDefinition& job, const Invocation& invocation);
    /// All of the input as one launch of that task.
    Rows rows(const JobDefinition& job, const Task& task) const;

private:
    void set_shape(const std::string& text);
    std::uint32_t channels_of(const JobDefinition& job) const;
    SourceInfo input_for(const JobDefinition& job, const Invocation& invocation) const;

    const Benchmark benchmark_;
    const FileDestination unused_{"/dev/null"};
    Reporter silent_;
    std::uint64_t points_ = std::uint64_t{1} << 24;
    std::uint64_t taps_ = 1025;
    std::vector<std::uint64_t> shape_;
    std::string type_;
};

}  // namespace fftpipe
