#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <optional>

namespace fftpipe {

/// Hands items from thread to thread.
template <typename Item>
class Queue {
public:
    /// Does nothing once the queue is closed.
    void push(Item item) {
        const std::lock_guard lock(mutex_);
        if (!closed_) items_.push_back(std::move(item));
        changed_.notify_one();
    }

    /// Waits for an item. There is none once the queue is closed and empty.
    std::optional<Item> pop() {
        std::unique_lock lock(mutex_);
        changed_.wait(lock, [this] { return closed_ || !items_.empty(); });
        if (items_.empty()) return std::nullopt;
        Item item = std::move(items_.front());
        items_.pop_front();
        return item;
    }

    bool empty() const {
        const std::lock_guard lock(mutex_);
        return items_.empty();
    }

    void close() {
        const std::lock_guard lock(mutex_);
        closed_ = true;
        changed_.notify_all();
    }

private:
    mutable std::mutex mutex_;
    std::condition_variable changed_;
    std::deque<Item> items_;
    bool closed_ = false;
};

/// Closes a queue when its producer leaves, by an exception too.
template <typename Item>
class Closer {
public:
    explicit Closer(Queue<Item>& queue) : queue_(queue) {}
    Closer(const Closer&) = delete;
    Closer& operator=(const Closer&) = delete;
    ~Closer() { queue_.close(); }

private:
    Queue<Item>& queue_;
};

}  // namespace fftpipe
