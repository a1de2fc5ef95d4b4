// The little work that is left to the host after the device's.
#pragma once

#include "run/task.hpp"

namespace fftpipe {

/// A sink that writes to another.
class SinkFilter : public Sink {
public:
    explicit SinkFilter(std::unique_ptr<Sink> next) : next_(std::move(next)) {}
    void finish(const ArrayInfo& whole) override { next_->finish(whole); }

protected:
    void pass_on(std::span<const std::byte> values) {
        if (!values.empty()) next_->write(values);
    }

private:
    std::unique_ptr<Sink> next_;
};

/// The stage that makes a `Filter` of the next sink and `arguments`.
template <typename Filter, typename... Arguments>
Stage stage_of(const Arguments&... arguments) {
    return [arguments...](std::unique_ptr<Sink> next) {
        return std::make_unique<Filter>(std::move(next), arguments...);
    };
}

/// Takes rows of dense `shape`, and passes on the first `kept` of each axis, with the axes in `order`.
struct Excerpt {
    std::vector<std::uint64_t> shape;
    std::vector<std::uint64_t> kept;
    std::vector<std::size_t> order;
};

Stage take_excerpt(const Excerpt& excerpt, std::size_t element_bytes);

/// Cuts a signal to `length` steps, or pads it with zeros. Where that is unknown until the input has ended,
/// the last `doubtful` steps of each write wait for the next.
Stage fit_length(std::size_t step_bytes, std::uint64_t doubtful,
                 const std::function<std::uint64_t()>& length);

/// Tells `counted` how many steps have passed, before the next sink is finished.
Stage count_steps(std::size_t step_bytes, const std::function<void(std::uint64_t)>& counted);

}  // namespace fftpipe
