#include "native/input.hpp"

#include "io/memory_entry.hpp"
#include "native/result.hpp"

namespace fftpipe::python {
namespace {

/// While it lasts, NumPy will neither free nor resize the array.
struct Export {
    explicit Export(nanobind::handle array) {
        if (PyObject_GetBuffer(array.ptr(), &view, PyBUF_STRIDES) != 0) throw nanobind::python_error();
    }
    Export(const Export&) = delete;
    ~Export() { PyBuffer_Release(&view); }

    Py_buffer view{};
    std::optional<MemoryEntry> entry;
};

StridedArray strided_array(const Py_buffer& view, const std::string& typestr) {
    const char kind = typestr.at(1);
    const bool complex = kind == 'c';
    return {.data = static_cast<const std::byte*>(view.buf),
            .format = {.kind = kind == 'f' || complex ? NumberKind::floating
                               : kind == 'i'          ? NumberKind::signed_integer
                                                      : NumberKind::unsigned_integer,
                       .bytes = static_cast<std::size_t>(view.itemsize / (complex ? 2 : 1)),
                       .big_endian = typestr.front() == '>'},
            .complex = complex,
            .shape = {view.shape, view.shape + view.ndim},
            .strides = {view.strides, view.strides + view.ndim}};
}

}  // namespace

Input Input::of_path(const nanobind::bytes& path) {
    return {std::make_shared<FileEntry>(std::string(path.c_str(), path.size()))};
}

Input Input::of_array(nanobind::handle array, const std::string& typestr, nanobind::handle base,
                      const std::string& name) {
    const auto exported = std::make_shared<Export>(array);
    const StridedArray strided = strided_array(exported->view, typestr);
    // A view's base is the array that it was taken from, so only the result itself has these.
    const Result* const result =
        nanobind::isinstance<Result>(base) ? nanobind::cast<const Result*>(base) : nullptr;
    const bool as_made = result != nullptr && result->shape == strided.shape;
    return {{exported, &exported->entry.emplace(name, strided, as_made ? result->saved() : std::nullopt)}};
}

}  // namespace fftpipe::python
