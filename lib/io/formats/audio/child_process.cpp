#include "io/formats/audio/child_process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>

namespace fftpipe::audio {

ChildProcess::ChildProcess(std::vector<std::string> arguments, const Descriptor& standard_input)
    // A file, since a second pipe could fill up while we wait on the first.
    : messages_(memfd_create("messages", MFD_CLOEXEC)) {
    const std::string failure = "cannot start " + arguments.front();
    std::array<int, 2> ends{};
    if (messages_.get() < 0 || pipe2(ends.data(), O_CLOEXEC) != 0) throw_system_error(failure);
    output_ = Descriptor(ends[0]);
    const Descriptor child_end(ends[1]);

    std::vector<char*> pointers(arguments.size() + 1);
    std::ranges::transform(arguments, pointers.begin(),
                           [](std::string& argument) { return argument.data(); });
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, standard_input.get(), STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, child_end.get(), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, messages_.get(), STDERR_FILENO);
    // Ctrl-C reaches the child too, but it is ours to act on. If that ends us, the broken pipe ends the
    // child.
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    sigset_t blocked;
    sigemptyset(&blocked);
    sigaddset(&blocked, SIGINT);
    posix_spawnattr_setsigmask(&attributes, &blocked);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    const int error = posix_spawnp(&id_, pointers.front(), &actions, &attributes, pointers.data(), environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    if (error == 0) return;
    id_ = 0;
    errno = error;
    if (error != ENOENT) throw_system_error(failure);
}

ChildProcess::~ChildProcess() {
    if (!started()) return;
    kill(id_, SIGKILL);
    wait();
}

bool ChildProcess::wait() {
    int status = 0;
    while (waitpid(id_, &status, 0) < 0 && errno == EINTR) {
    }
    id_ = 0;
    return WIFEXITED(status) && WEXITSTATUS(status) == 0;
}

bool ChildProcess::append_messages(std::string& text) {
    std::array<char, 16 << 10> block;
    const ssize_t count = pread(messages_.get(), block.data(), block.size(), messages_taken_);
    if (count <= 0) return false;
    text.append(block.data(), count);
    // Now and then, give back the memory of what has been taken.
    if (messages_taken_ >> 20 != (messages_taken_ + count) >> 20)
        fallocate(messages_.get(), FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0, messages_taken_);
    messages_taken_ += count;
    return true;
}

}  // namespace fftpipe::audio
