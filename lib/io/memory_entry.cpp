#include "io/memory_entry.hpp"

#include <algorithm>
#include <cstring>

#include "core/limits.hpp"
#include "core/setting.hpp"
#include "core/thread_pool.hpp"
#include "io/formats/npy/array_source.hpp"

namespace fftpipe {
namespace {

struct MemoryAxis {
    std::uint64_t size;
    std::int64_t stride;
};

/// `Bytes` is 0 for any size.
template <std::size_t Bytes>
void gather_run(const std::byte* from, std::int64_t stride, std::int64_t count, std::size_t bytes,
                std::byte* to) {
    if (Bytes != 0) bytes = Bytes;
    for (std::int64_t i = 0; i < count; ++i) std::memcpy(to + i * bytes, from + i * stride, bytes);
}

/// A `NumberReader` of an array in C or Fortran order, whatever its strides.
class StridedNumbers {
public:
    StridedNumbers(const StridedArray& array, bool fortran_order)
        : data_(array.data), format_(array.format), parts_(array.complex ? 2 : 1) {
        const std::size_t rank = array.shape.size();
        for (std::size_t i = 0; i < rank; ++i) {
            const std::size_t axis = fortran_order ? i : rank - 1 - i;
            add_slower_axis({array.shape[axis], array.strides[axis]});
        }
        if (axes_.empty()) axes_.push_back({1, value_bytes()});
    }

    void operator()(std::uint64_t first, std::span<std::byte> buffer, Scalar scalar) const {
        const std::size_t count = buffer.size() / size_of(scalar);
        if (axes_.size() == 1 && axes_[0].stride == value_bytes()) {
            return convert_numbers({data_ + first * format_.bytes, count * format_.bytes}, format_,
                                   buffer.data(), scalar);
        }
        for_each_block(count / parts_, value_bytes(), [&](std::uint64_t begin, std::uint64_t end) {
            thread_local Scratch staging;
            std::byte* const to = buffer.data() + begin * parts_ * size_of(scalar);
            if (format_ == format_of(scalar)) return gather(first / parts_ + begin, end - begin, to);
            const std::span<std::byte> stored = staging.take((end - begin) * value_bytes());
            gather(first / parts_ + begin, end - begin, stored.data());
            convert_numbers(stored, format_, to, scalar);
        });
    }

private:
    std::int64_t value_bytes() const { return static_cast<std::int64_t>(parts_ * format_.bytes); }

    void add_slower_axis(MemoryAxis axis) {
        if (axis.size == 1) return;
        if (!axes_.empty() &&
            axis.stride == axes_.back().stride * static_cast<std::int64_t>(axes_.back().size)) {
            axes_.back().size *= axis.size;
        } else {
            axes_.push_back(axis);
        }
    }

    const std::byte* address_of(std::uint64_t index) const {
        std::int64_t offset = 0;
        for (const auto& [size, stride] : axes_) {
            offset += static_cast<std::int64_t>(index % size) * stride;
            index /= size;
        }
        return data_ + offset;
    }

    /// Copies `count` values, from the `first` on.
    void gather(std::uint64_t first, std::uint64_t count, std::byte* to) const {
        const auto [size, stride] = axes_[0];
        const std::int64_t bytes = value_bytes();
        const auto copy = bytes == 4 ? gather_run<4> : bytes == 8 ? gather_run<8> : gather_run<0>;
        for (const std::uint64_t end = first + count; first < end;) {
            const auto run = static_cast<std::int64_t>(std::min(size - first % size, end - first));
            if (stride == bytes) {
                std::memcpy(to, address_of(first), run * bytes);
            } else {
                copy(address_of(first), stride, run, bytes, to);
            }
            first += run;
            to += run * bytes;
        }
    }

    const std::byte* data_;
    NumberFormat format_;
    std::size_t parts_;
    std::vector<MemoryAxis> axes_;  ///< the fastest first, and joined where one continues another
};

/// Whether its first axis is denser than its last, so that Fortran order reads it more nearly in sequence.
bool suits_fortran_order(const StridedArray& array) {
    std::vector<std::int64_t> strides;
    for (std::size_t axis = 0; axis < array.shape.size(); ++axis) {
        if (array.shape[axis] > 1 && array.strides[axis] != 0)
            strides.push_back(std::abs(array.strides[axis]));
    }
    return !strides.empty() && strides.front() < strides.back();
}

void check_shape(const std::string& name, const StridedArray& array) {
    if (array.strides.size() != array.shape.size())
        throw UsageError(name + ": it needs a stride for each axis");
    if (array.shape.size() > limits::rank)
        throw Error(fmt::format("{}: it has more than {} axes", name, limits::rank));
    std::uint64_t room = limits::values;
    for (const std::uint64_t size : array.shape) {
        if (size == 0) throw UsageError(name + ": there are no samples in it");
        room /= size;
    }
    if (room == 0) throw Error(fmt::format("{}: it has more than {} values", name, limits::values));
}

}  // namespace

std::unique_ptr<Source> MemoryEntry::open(const InputOptions& options, Reporter& reporter) const {
    check_shape(name_, array_);
    if (!options.from.empty())
        throw UsageError(name_ + spelled(": it has its own type, so leave out `from`"));
    NpyHeader header{array_.format, array_.complex, suits_fortran_order(array_), array_.shape};
    if (header.shape.empty()) header.shape = {1};
    return open_with_options(options, reporter, [&](const InputOptions& stated) {
        return open_stored_array({name_, header, StridedNumbers(array_, header.fortran_order), saved_, name_},
                                 stated);
    });
}

}  // namespace fftpipe
