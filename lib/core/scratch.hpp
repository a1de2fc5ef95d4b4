#pragma once

#include <cstddef>
#include <memory>
#include <span>

namespace fftpipe {

/// Reused memory that is not cleared. A large block is in huge pages: faulting in small ones can take longer
/// than the work on it.
class Scratch {
public:
    /// `bytes` of it. The first `kept` keep their contents if it has to grow. Throws `std::bad_alloc`.
    std::span<std::byte> take(std::size_t bytes, std::size_t kept = 0);
    std::byte* data() const { return memory_.get(); }

    template <typename Value>
    std::span<Value> take_as(std::size_t count) {
        return {reinterpret_cast<Value*>(take(count * sizeof(Value)).data()), count};
    }

    /// From now on, up to 48 MB of freed blocks are kept for the next `take`. That suits a process of many
    /// short jobs, each of which would take longer to fault its memory in than to work on it.
    static void keep_spares();

private:
    struct Free {
        std::size_t capacity;
        void operator()(std::byte* memory) const;
    };
    std::unique_ptr<std::byte, Free> memory_{nullptr, Free{0}};
};

}  // namespace fftpipe
