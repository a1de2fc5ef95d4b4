#include "io/bytes/output_file.hpp"

#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <random>

#include "io/arrays.hpp"
#include "io/bytes/draft_file.hpp"
#include "io/bytes/signals.hpp"

namespace fftpipe::test {
namespace {

namespace fs = std::filesystem;
using FileNames = std::vector<std::string>;

/// Runs `action` in a child process, and returns its exit status, or the negative signal that ended it.
template <typename Action>
int outcome_in_child(const Action& action) {
    const pid_t child = fork();
    if (child == 0) {
        std::signal(SIGINT, SIG_DFL);
        std::signal(SIGTERM, SIG_DFL);
        _exit(action());
    }
    int status = 0;
    waitpid(child, &status, 0);
    return WIFSIGNALED(status) ? -WTERMSIG(status) : WEXITSTATUS(status);
}

void write_whole(const std::string& path, std::string_view text) {
    OutputFile file(path);
    file.write(text);
    file.commit();
}

TEST_CASE("large blocks of any size arrive in order, and the file ends with the last") {
    const ScratchFolder folder;
    std::mt19937 random(14);
    std::string expected;
    OutputFile file(folder / "a");
    // The first 32 MB are written plainly, and the next through a mapping.
    for (char letter = 'a'; expected.size() < 70 << 20; ++letter) {
        std::string block(letter % 4 == 0 ? random() % 100 : (4 << 20) + random() % (5 << 20), letter);
        block += std::to_string(expected.size());
        file.write(block);
        expected += block;
    }
    file.write_at(50 << 20, std::as_bytes(std::span("X", 1)));
    expected[50 << 20] = 'X';
    file.commit();
    CHECK((folder.read("a") == expected));
}

TEST_CASE("an earlier file stays until the commit, and the new one keeps its mode") {
    const ScratchFolder folder;
    fs::permissions(folder.write("a", "earlier"), fs::perms::owner_read | fs::perms::owner_write);
    OutputFile(folder / "a").write("abandoned");
    OutputFile file(folder / "a");
    file.write("later");
    CHECK(folder.read("a") == "earlier");
    file.commit();
    CHECK(folder.read("a") == "later");
    CHECK(fs::status(folder / "a").permissions() == (fs::perms::owner_read | fs::perms::owner_write));
    CHECK(folder.names() == FileNames{"a"});
}

TEST_CASE(
    "no signal leaves a partial file, and without nameless files only a kill does, until the next run") {
    const ScratchFolder folder;
    folder.write("a", "earlier");
    for (const bool nameless : {true, false}) {
        for (const int signal_number : {SIGINT, SIGTERM, SIGKILL}) {
            CHECK(outcome_in_child([&] {
                      allow_signal_handlers();
                      const DraftFile draft(folder / "a", 0644, "a", nameless);
                      return write(draft.descriptor(), "part", 4) + std::raise(signal_number);
                  }) == -signal_number);
            CHECK(folder.read("a") == "earlier");
            if (signal_number != SIGKILL) CHECK(folder.names() == FileNames{"a"});
        }
    }
    CHECK(folder.names().size() == 2);
    write_whole(folder / "a", "later");
    CHECK(folder.names() == FileNames{"a"});
}

TEST_CASE("of two named drafts of one file, only the later is published") {
    const ScratchFolder folder;
    CHECK(outcome_in_child([&] {
              DraftFile first(folder / "a", std::nullopt, "a", false);
              DraftFile second(folder / "a", std::nullopt, "a", false);
              const bool refused =
                  failure_of([&] { first.publish(); }) == doctest::Contains("another process");
              second.publish();
              return refused ? 0 : 1;
          }) == 0);
    CHECK(folder.names() == FileNames{"a"});
}

TEST_CASE("running out of room is an error in every format, and keeps the earlier file") {
    CHECK(failure_of([] { write_whole("/dev/full", "x"); }) == doctest::Contains("No space left"));
    for (const std::string name : {"a.npy", "a.raw", "a.csv", "a.wav", "a.flac", "a.fftpipe"}) {
        const ScratchFolder folder;
        folder.write(name, "earlier");
        CHECK(outcome_in_child([&] {
                  std::signal(SIGXFSZ, SIG_IGN);
                  const rlimit limit{60, 60};
                  setrlimit(RLIMIT_FSIZE, &limit);
                  const ArrayInfo array = mono_or_more(100, 1);
                  const auto failure =
                      failure_of([&] { write_array({folder / name}, array, counting_numbers(array)); });
                  return failure == doctest::Contains("cannot write") ? 0 : 1;
              }) == 0);
        CHECK(folder.read(name) == "earlier");
        CHECK(folder.names() == FileNames{name});
    }
}

TEST_CASE("links are written through, dangling ones too, and devices are not replaced") {
    const ScratchFolder folder;
    fs::create_symlink("target", folder / "link");
    for (const char* text : {"first", "second"}) {
        write_whole(folder / "link", text);
        CHECK(folder.read("target") == text);
    }
    CHECK(fs::is_symlink(folder / "link"));
    CHECK_FALSE(OutputFile("/dev/null").is_named_file());
    CHECK(failure_of([&] { write_whole(folder / "missing/a", ""); }) == doctest::Contains("missing/a"));
}

TEST_CASE("an output that is the input is refused under any name") {
    const ScratchFolder folder;
    fs::create_hard_link(folder.write("a", "x"), folder / "b");
    CHECK_THROWS_AS(refuse_overwriting_input({folder / "z", folder / "a"}, folder / "./b"), UsageError);
    CHECK_NOTHROW(refuse_overwriting_input({folder / "z", folder / "a"}, folder.write("c", "x")));
    CHECK_NOTHROW(refuse_overwriting_input({"/dev/null"}, "/dev/null"));
}

TEST_CASE("a closed pipe is told apart from other failures") {
    CHECK(outcome_in_child([] {
              std::signal(SIGPIPE, SIG_IGN);
              int ends[2];
              if (pipe(ends) != 0 || dup2(ends[1], STDOUT_FILENO) < 0 || close(ends[0]) != 0) return 2;
              try {
                  write_whole("-", "x");
              } catch (const OutputClosed&) {
                  return 0;
              }
              return 1;
          }) == 0);
}

}  // namespace
}  // namespace fftpipe::test
