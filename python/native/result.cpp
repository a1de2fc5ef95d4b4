#include "native/result.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <new>

#include "core/setting.hpp"
#include "core/thread_pool.hpp"
#include "io/formats/npy/npy.hpp"
#include "io/values/permutation.hpp"

namespace fftpipe::python {
namespace {

/// The dimensions, slowest first. Fortran order stays where the values flow in it, as librosa's spectra do.
std::vector<std::size_t> stored_order(const ArrayInfo& array) {
    std::vector<std::size_t> order = array.numpy_order;
    if (std::ranges::is_sorted(order, std::greater()) && !array.c_order && !has_pair_axis(array))
        std::ranges::reverse(order);
    return order;
}

/// The bytes from an entry of each dimension to the next.
std::vector<std::uint64_t> stored_strides(const ArrayInfo& array) {
    std::vector<std::uint64_t> strides(array.dimensions.size());
    const std::vector<std::size_t> order = stored_order(array);
    std::uint64_t stride = array.type.bytes();
    for (auto index = order.rbegin(); index != order.rend(); ++index) {
        strides[*index] = stride;
        stride *= array.dimensions[*index].size;
    }
    return strides;
}

/// Puts whole `steps` of the flow, from the `first` on, in their places.
void scatter(const ArrayInfo& array, std::uint64_t first, std::span<const std::byte> steps,
             std::byte* values) {
    const std::vector<std::uint64_t> strides = stored_strides(array);
    std::vector<std::uint64_t> sizes = array.sizes();
    sizes.front() = steps.size() / array.step_bytes();
    std::vector<StridedAxis> axes(sizes.size());
    std::uint64_t stride = array.type.bytes();
    for (std::size_t index = sizes.size(); index-- > 0; stride *= sizes[index])
        axes[index] = {sizes[index], stride, strides[index]};
    copy_strided(axes, array.type.bytes(), steps.data(), values + first * strides.front());
}

/// `realloc` moves a large block by its page tables, and copies nothing.
void resize(std::unique_ptr<std::byte, Result::Free>& memory, std::size_t bytes) {
    constexpr std::size_t page_bytes = 4096;
    constexpr std::size_t worth_huge_pages = 4 << 20;
    auto* const block = static_cast<std::byte*>(std::realloc(memory.get(), std::max<std::size_t>(bytes, 1)));
    if (block == nullptr) throw std::bad_alloc();
    std::ignore = memory.release();
    memory.reset(block);
    const std::size_t lead = reinterpret_cast<std::uintptr_t>(block) % page_bytes;
    if (bytes >= worth_huge_pages) ::madvise(block - lead, lead + bytes, MADV_HUGEPAGE);
}

/// Where the length is known, each value goes straight to its place. Else they gather as they flow.
class ResultSink final : public Sink {
public:
    ResultSink(Result& result, const ArrayInfo& array)
        : result_(result), array_(array), reorders_(!std::ranges::is_sorted(stored_order(array))) {
        if (is_sized())
            resize(result_.values, capacity_ = array.dimensions.front().size * array.step_bytes());
    }

    void write(std::span<const std::byte> values) override {
        if (bytes_ + partial_.size() + values.size() > capacity_) {
            if (is_sized()) refuse_length();
            resize(result_.values, capacity_ = 2 * (bytes_ + values.size()));
        }
        if (reorders_ && is_sized()) return place(values);
        parallel_copy(values, result_.values.get() + bytes_);
        bytes_ += values.size();
    }

    void finish(const ArrayInfo& whole) override {
        if (is_sized() && bytes_ != capacity_) refuse_length();
        if (!is_sized()) {
            const auto flow = reorders_ ? std::move(result_.values) : nullptr;
            resize(result_.values, bytes_);
            if (reorders_) scatter(whole, 0, {flow.get(), bytes_}, result_.values.get());
        }
        result_.info = whole;
        result_.shape = npy_shape(whole);
        const std::vector<std::uint64_t> strides = stored_strides(whole);
        for (const std::size_t index : whole.numpy_order) result_.strides.push_back(strides[index]);
        result_.strides.resize(result_.shape.size(), size_of(whole.type.scalar));
    }

private:
    bool is_sized() const { return array_.dimensions.front().size != unknown_size; }
    [[noreturn]] static void refuse_length() {
        throw Error("the input did not have the length that it stated");
    }

    void place(std::span<const std::byte> values) {
        const std::uint64_t step = array_.step_bytes();
        const bool joins = !partial_.empty() || values.size() % step != 0;
        if (joins) {
            partial_.insert(partial_.end(), values.begin(), values.end());
            values = std::span(partial_).first(partial_.size() / step * step);
        }
        if (values.empty()) return;
        scatter(array_, bytes_ / step, values, result_.values.get());
        bytes_ += values.size();
        if (joins) partial_.erase(partial_.begin(), partial_.begin() + std::ssize(values));
    }

    Result& result_;
    const ArrayInfo array_;
    const bool reorders_;
    std::uint64_t capacity_ = 0;
    std::uint64_t bytes_ = 0;
    std::vector<std::byte> partial_;  ///< the start of a step
};

}  // namespace

std::string Result::typestr() const {
    return info.type.complex && !has_pair_axis(info) ? fmt::format("=c{}", info.type.bytes())
                                                     : fmt::format("=f{}", size_of(info.type.scalar));
}

std::optional<ArrayInfo> Result::saved() const {
    return info.type.complex && (info.parameters || has_pair_axis(info)) ? std::optional(info) : std::nullopt;
}

OutputFormat ResultDestination::format_for(const FormatRequest& request) const {
    if (request.format.value_or(OutputFormat::npy) != OutputFormat::npy || request.bits)
        throw UsageError(message("`to` and `bits` are for a file; name it as `output`"));
    return OutputFormat::npy;
}

std::unique_ptr<Sink> ResultDestination::open_array(const FormatRequest&, const ArrayInfo& array,
                                                    Reporter&) const {
    if (array.layout == Layout::block)
        throw UsageError(message("`layout` block is for a file; name it as `output`"));
    return std::make_unique<ResultSink>(result_, array);
}

OutputFile ResultDestination::open_file() const {
    throw UsageError(message("this result is no array; name a file for it as `output`"));
}

}  // namespace fftpipe::python
