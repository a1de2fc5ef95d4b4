#include <algorithm>

#include "io/formats/array_json.hpp"
#include "io/formats/npy/npy.hpp"
#include "io/formats/npy/parameter_file.hpp"
#include "io/values/reordering_writer.hpp"

namespace fftpipe {
namespace {

bool is_block(const ArrayInfo& array) {
    return array.type.complex && array.layout == Layout::block;
}

/// The file's dimensions, slowest first, and whether that is Fortran order.
struct NpyOrder {
    /// Fortran order is for arrays that grow along their last axis, since only so can they stream.
    explicit NpyOrder(const ArrayInfo& array) : dimensions(array.numpy_order) {
        fortran = dimensions.size() > 1 && dimensions.back() == 0 && !has_pair_axis(array) && !array.c_order;
        if (fortran) std::reverse(dimensions.begin(), dimensions.end());
    }

    std::vector<std::size_t> dimensions;
    bool fortran;
};

/// The array of numbers that the file holds: in block layout a real one, with rows twice as long.
ArrayInfo as_stored(ArrayInfo array) {
    if (is_block(array)) {
        const std::size_t last = array.dimensions.size() - 1;
        array.type.complex = false;
        array.dimensions[last].size *= 2;
        if (!array.in_shape(last)) array.numpy_order.push_back(last);
    }
    return array;
}

std::string header_of(const ArrayInfo& stored) {
    return npy_header_bytes({format_of(stored.type.scalar), stored.type.complex && !has_pair_axis(stored),
                             NpyOrder(stored).fortran, npy_shape(stored)});
}

class NpySink final : public Sink {
public:
    NpySink(OutputFile file, const ArrayInfo& stored, Reporter& reporter)
        : file_(std::move(file)),
          reporter_(reporter),
          writer_(
              stored, NpyOrder(stored).dimensions, [this](auto bytes) { file_.write(bytes); },
              placer(stored)) {
        if (!writer_.streams()) return;
        if (stored.dimensions.front().size == unknown_size) file_.make_seekable();
        written_header_ = header_of(stored);
        file_.write(written_header_);
    }

    void write(std::span<const std::byte> values) override { writer_.write(values); }

    void finish(const ArrayInfo& whole) override {
        const ArrayInfo stored = as_stored(whole);
        const std::string header = header_of(stored);
        if (written_header_.empty()) {
            file_.write(header);
        } else if (header != written_header_) {
            if (!file_.is_seekable() || !writer_.streams())
                throw Error(file_.name() + ": the input did not have the length that it stated");
            file_.write_at(0, std::as_bytes(std::span(header)));
        }
        writer_.finish(stored);
        std::string parameters;
        if (is_block(whole) || has_pair_axis(whole) || (whole.type.complex && whole.parameters)) {
            ArrayInfo described = whole;
            described.numpy_order = stored.numpy_order;
            parameters = array_to_json(described);
        }
        file_.write(parameters);
        file_.commit();
        // The array goes first, since it needs no other file, whereas the one that it replaces may.
        update_parameter_files(file_.path(), parameters, file_.is_named_file(), reporter_);
    }

private:
    /// Placing leaves the file's position behind, so it is not for standard output, nor for an array that
    /// parameters follow.
    Transposer::Placer placer(const ArrayInfo& stored) {
        if (!file_.is_named_file() || !stored.c_order) return {};
        const std::string header = header_of(stored);
        const std::uint64_t size = header.size() + stored.dimensions.front().size * stored.step_bytes();
        return {header.size(), [this, header, size](std::uint64_t offset, std::span<const std::byte> bytes) {
                    if (written_header_.empty()) {
                        file_.reserve(size);
                        file_.write(written_header_ = header);
                    }
                    file_.write_at(offset, bytes);
                }};
    }

    OutputFile file_;
    Reporter& reporter_;
    ReorderingWriter writer_;
    std::string written_header_;
};

}  // namespace

bool has_pair_axis(const ArrayInfo& array) {
    return array.type.complex && array.type.scalar == Scalar::f16 && !is_block(array);
}

std::vector<std::uint64_t> npy_shape(const ArrayInfo& array) {
    std::vector<std::uint64_t> shape = is_block(array) ? as_stored(array).numpy_shape() : array.numpy_shape();
    if (has_pair_axis(array)) shape.push_back(2);
    return shape;
}

std::unique_ptr<Sink> open_npy_sink(OutputFile file, const ArrayInfo& array, Reporter& reporter) {
    return std::make_unique<NpySink>(std::move(file), as_stored(array), reporter);
}

}  // namespace fftpipe
