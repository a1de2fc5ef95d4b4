#include <doctest/doctest.h>
#include <sched.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <filesystem>
#include <future>
#include <iterator>
#include <random>
#include <stdexcept>
#include <string>

#include "core/cores.hpp"
#include "core/thread_pool.hpp"
#include "scratch_folder.hpp"

namespace fftpipe::test {
namespace {

/// Seeded loops, each of which reads what the one before wrote at the other end.
class Chain {
public:
    explicit Chain(std::uint64_t seed) {
        std::mt19937_64 random(seed);
        values_.assign(2 + random() % 5, std::vector<std::size_t>(1 + random() % 20000));
        for (std::size_t step = 1; step < values_.size(); ++step) {
            queue_.push({values_[0].size(), 1 + random() % 3000,
                         [this, step](std::uint64_t first, std::uint64_t end) {
                             for (std::uint64_t i = first; i < end; ++i)
                                 values_[step][i] = values_[step - 1].rbegin()[i] + 1;
                         }});
        }
        if (seed % 2 == 0) queue_.start();
    }

    bool finishes_rightly() {
        queue_.finish();
        return std::ranges::all_of(values_.back(),
                                   [&](std::size_t value) { return value == values_.size() - 1; });
    }

private:
    std::vector<std::vector<std::size_t>> values_;
    WorkQueue queue_;
};

template <typename Test>
bool holds_in_a_child(Test test) {
    const pid_t child = fork();
    if (child == 0) {
        alarm(60);
        _exit(test() ? 0 : 1);
    }
    int status = -1;
    waitpid(child, &status, 0);
    return status == 0;
}

std::size_t threads_in_process() {
    return std::distance(std::filesystem::directory_iterator("/proc/self/task"), {});
}

/// The threads that the process gains by one loop.
std::size_t threads_started_by(std::uint64_t count, std::uint64_t grain) {
    const std::size_t before = threads_in_process();
    WorkQueue queue;
    queue.push({count, grain, [](std::uint64_t, std::uint64_t) {}});
    queue.start();
    queue.finish();
    return threads_in_process() - before;
}

}  // namespace

TEST_CASE("loops run in order, from many threads at once") {
    std::vector<std::future<bool>> callers;
    callers.reserve(8);
    for (std::uint64_t caller = 0; caller < 8; ++caller) {
        callers.push_back(std::async(std::launch::async, [caller] {
            bool right = true;
            for (std::uint64_t seed = 100 * caller; seed < 100 * caller + 40; ++seed) {
                const Chain abandoned(seed + 50);
                right = Chain(seed).finishes_rightly() && right;
            }
            return right;
        }));
    }
    for (std::future<bool>& caller : callers) CHECK(caller.get());
}

TEST_CASE("each iteration runs once") {
    std::vector<std::atomic<int>> runs(100003);
    WorkQueue queue;
    queue.push({runs.size(), 7, [&](std::uint64_t first, std::uint64_t end) {
                    for (std::uint64_t i = first; i < end; ++i) ++runs[i];
                }});
    queue.finish();
    CHECK(std::ranges::all_of(runs, [](int count) { return count == 1; }));
}

TEST_CASE("a parallel loop may hold another, and throws for its first range that does") {
    std::atomic<std::uint64_t> runs = 0;
    parallel_for(50, 1, [&](std::uint64_t first, std::uint64_t end) {
        parallel_for(1000 * (end - first), 10,
                     [&](std::uint64_t from, std::uint64_t to) { runs += to - from; });
    });
    CHECK(runs == 50000);
    const auto fail_from_700 = [](std::uint64_t first, std::uint64_t end) {
        if (end > 700) throw std::runtime_error(std::to_string(std::max<std::uint64_t>(first, 700)));
    };
    CHECK_THROWS_WITH(parallel_for(1000, 1, fail_from_700), "700");
}

TEST_CASE("a backlog gives its jobs and their failures in order") {
    std::vector<int> done(200);
    Backlog backlog;
    for (std::size_t pushed = 0, popped = 0; popped < 150; ++popped) {
        for (; backlog.size() < 1 + popped % 9; ++pushed) {
            backlog.push([&done, pushed] {
                ++done[pushed];
                if (pushed % 7 == 0) throw std::runtime_error(std::to_string(pushed));
            });
        }
        if (popped % 7 == 0) {
            CHECK_THROWS_WITH(backlog.pop(), std::to_string(popped).c_str());
        } else {
            backlog.pop();
        }
        CHECK(done[popped] == 1);
    }
}

TEST_CASE("a job that is alone starts no thread") {
    CHECK(holds_in_a_child([] {
        const std::size_t before = threads_in_process();
        Backlog backlog;
        backlog.push([] {});
        backlog.pop();
        return threads_in_process() == before;
    }));
}

TEST_CASE("a thread with its own core leaves the pool one fewer") {
    CHECK(holds_in_a_child([] {
        const WorkQueue::OwnCore core;
        const std::size_t before = threads_in_process();
        WorkQueue queue;
        queue.push({1000000, 1, [](std::uint64_t, std::uint64_t) {}});
        queue.start();
        return threads_in_process() - before == cores_allowed() - 1;
    }));
}

TEST_CASE("work that is under way at a fork finishes on both sides") {
    for (std::uint64_t seed = 0; seed < 20; seed += 2) {
        Chain chain(seed);
        CHECK(holds_in_a_child(
            [&] { return chain.finishes_rightly() && Chain(seed + 100).finishes_rightly(); }));
        CHECK(chain.finishes_rightly());
    }
}

TEST_CASE("a small loop starts no thread, and a large one as many as there are cores") {
    CHECK(holds_in_a_child([] {
        return threads_started_by(99, 100) == 0 && threads_started_by(1000000, 1) == cores_allowed();
    }));
}

TEST_CASE("a thread that works alone starts no other") {
    CHECK(holds_in_a_child([] {
        const WorkQueue::Alone alone;
        return threads_started_by(1000000, 1) == 0 && pool_cores() == 1;
    }));
}

TEST_CASE("the cores are those of the affinity") {
    CHECK(holds_in_a_child([] {
        cpu_set_t one;
        CPU_ZERO(&one);
        CPU_SET(sched_getcpu(), &one);
        return sched_setaffinity(0, sizeof one, &one) == 0 && cores_allowed() == 1 &&
               threads_started_by(1000000, 1) == 1;
    }));
}

TEST_CASE("the cores are within the quota of the cgroup and of those above it") {
    const ScratchFolder root;
    const std::size_t all = cores_allowed(root / "");
    for (const char* folder : {"proc/self", "sys/fs/cgroup/jobs/ours", "sys/fs/cgroup/cpu"})
        std::filesystem::create_directories(root / folder);
    SUBCASE("version 2") {
        root.write("proc/self/cgroup", "0::/jobs/ours\n");
        root.write("sys/fs/cgroup/jobs/ours/cpu.max", "max 100000\n");
        CHECK(cores_allowed(root / "") == all);
        root.write("sys/fs/cgroup/cpu.max", "150000 100000\n");
        CHECK(cores_allowed(root / "") == std::min<std::size_t>(all, 2));
        root.write("sys/fs/cgroup/jobs/cpu.max", "50000 100000\n");
    }
    SUBCASE("version 1, in a container that sees only its own group") {
        root.write("proc/self/cgroup", "12:cpuset:/other\n3:cpu,cpuacct:/docker/ours\n");
        root.write("sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
        root.write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n");
        CHECK(cores_allowed(root / "") == all);
        root.write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "100000\n");
    }
    CHECK(cores_allowed(root / "") == 1);
}

}  // namespace fftpipe::test
