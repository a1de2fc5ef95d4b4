#include "io/formats/npy/array_source.hpp"

#include <algorithm>
#include <numeric>

#include "core/setting.hpp"
#include "io/bytes/spool.hpp"
#include "io/formats/array_json.hpp"
#include "io/values/reorder.hpp"

namespace fftpipe {
namespace {

/// The values of an array. They can be read in any order, so reordering them needs no spool.
class NpyValues final : public Source, public StoredBytes {
public:
    NpyValues(NumberReader read, SourceInfo description)
        : read_(std::move(read)), info_(std::move(description)) {}

    const SourceInfo& info() const override { return info_; }

    std::size_t read(std::span<std::byte> buffer) override {
        const std::uint64_t step = info_.array.step_bytes();
        const std::uint64_t steps =
            std::min(buffer.size() / step, info_.array.dimensions.front().size - steps_done_);
        read_at(steps_done_ * step, buffer.first(steps * step));
        steps_done_ += steps;
        return steps * step;
    }

    void read_at(std::uint64_t offset, std::span<std::byte> buffer) override {
        const Scalar scalar = info_.array.type.scalar;
        const std::uint64_t first = offset / size_of(scalar);
        read_(first, buffer, scalar);
        if (const auto index = find_non_finite(buffer, scalar)) {
            throw Error(fmt::format("{}: value {} (from 0) is NaN or infinite. Remove or replace such values",
                                    info_.name, (first + *index) / (info_.array.type.complex ? 2 : 1)));
        }
    }

private:
    NumberReader read_;
    SourceInfo info_;
    std::uint64_t steps_done_ = 0;
};

/// An array's axes in NumPy's order, with what they mean.
class NpyAxes {
public:
    NpyAxes(const NpyHeader& header, Scalar scalar) : fortran_order_(header.fortran_order) {
        array_.type = {scalar, header.complex};
        for (const std::uint64_t size : header.shape) axes_.push_back({Role::other, size});
    }

    /// Takes a real array's `axis` as real parts and then imaginary parts. Returns false if its size is odd.
    bool split_blocks(std::size_t axis) {
        if (axes_[axis].size % 2 != 0) return false;
        axes_[axis].size /= 2;
        parts_ = Parts{axis, false};
        return true;
    }

    /// Returns what does not fit, or "".
    std::string adopt(ArrayInfo saved) {
        const std::vector<std::size_t>& order = saved.numpy_order;
        const bool pairs = saved.layout == Layout::interleaved && !array_.type.complex;
        if (pairs) {
            if (saved.type.scalar != Scalar::f16 || axes_.back().size != 2) return "the array is not complex";
            axes_.pop_back();
            parts_ = Parts{axes_.size(), true};
        }
        if (axes_.size() != order.size()) fit_channel_axes(saved);
        if (axes_.size() != order.size() || axes_.empty())
            return fmt::format("it describes {} axes", order.size());
        if (saved.layout == Layout::block) {
            const std::size_t axis = std::max_element(order.begin(), order.end()) - order.begin();
            if (array_.type.complex || !split_blocks(axis)) return "the array is not in block layout";
        }
        for (std::size_t axis = 0; axis < order.size(); ++axis)
            axes_[axis].role = saved.dimensions[order[axis]].role;
        array_.rate = saved.rate;
        array_.centre_frequency = saved.centre_frequency;
        array_.full_scale = saved.full_scale;
        array_.parameters = saved.parameters;
        return parameter_mismatch(values());
    }

    /// What the source delivers.
    ArrayInfo values() const {
        ArrayInfo array = array_;
        array.type.complex |= parts_.has_value();
        array.dimensions = axes_;
        array.numpy_order.resize(axes_.size());
        std::iota(array.numpy_order.begin(), array.numpy_order.end(), 0);
        if (fortran_order_) {
            std::reverse(array.dimensions.begin(), array.dimensions.end());
            std::reverse(array.numpy_order.begin(), array.numpy_order.end());
        }
        array.restore_grids();
        return array;
    }

    /// Where the two parts of complex values are a dimension in the file, its place among the others.
    std::optional<std::size_t> parts_dimension() const {
        if (!parts_) return std::nullopt;
        if (!fortran_order_) return parts_->axis;
        return parts_->own_axis ? 0 : axes_.size() - 1 - parts_->axis;
    }

private:
    struct Parts {
        std::size_t axis;
        bool own_axis;
    };

    /// Adds or removes the leading channel axis, as stacking or picking channels does.
    void fit_channel_axes(ArrayInfo& saved) const {
        const auto channel = saved.find(Role::channel);
        std::vector<std::size_t>& order = saved.numpy_order;
        if (!channel || !saved.parameters || order.empty()) return;
        if (order.front() == *channel && axes_.size() + 1 == order.size() &&
            std::ranges::count(saved.parameters->axes, 0) == 0) {
            order.erase(order.begin());
            for (std::size_t& axis : saved.parameters->axes) --axis;
        } else if (!saved.in_shape(*channel) && axes_.size() == order.size() + 1) {
            order.insert(order.begin(), *channel);
            for (std::size_t& axis : saved.parameters->axes) ++axis;
        }
    }

    ArrayInfo array_;
    std::vector<Dimension> axes_;
    bool fortran_order_;
    std::optional<Parts> parts_;
};

}  // namespace

std::unique_ptr<Source> open_stored_array(const StoredArray& array, const InputOptions& options) {
    const auto& [name, header, read, saved, origin] = array;
    // As in NumPy, wide integers keep their digits.
    NpyAxes axes(header, scalar_for(header.format, true));
    if (saved) {
        if (const std::string mismatch = axes.adopt(*saved); !mismatch.empty()) {
            if (origin == name) throw Error(name + ": its parameters are damaged: " + mismatch);
            throw Error(fmt::format("{0} does not fit {1}: {2}. Remove {0} to take the array as it is",
                                    origin, name, mismatch));
        }
    } else if (options.layout == Layout::block &&
               (header.complex || !axes.split_blocks(header.shape.size() - 1))) {
        throw UsageError(name +
                         spelled(": `input_layout` block needs a real array whose rows have an even length"));
    }

    SourceInfo info{name, SourceKind::array, axes.values(),
                    header.format.kind != NumberKind::floating && header.format.factor == 1};
    if (!info.array.rate) info.array.rate = options.rate;
    const ArrayInfo whole = info.array;
    const auto parts = axes.parts_dimension();
    if (parts) {
        info.array.type.complex = false;
        info.array.dimensions.insert(info.array.dimensions.begin() + *parts, {Role::other, 2});
    }
    info.size_hint = info.array.dimensions.front().size;
    auto values = std::make_unique<NpyValues>(read, std::move(info));
    if (!parts) return values;
    return interleave(std::move(values), *parts, whole);
}

}  // namespace fftpipe
