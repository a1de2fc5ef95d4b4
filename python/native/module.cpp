// fftpipe._native, as _native.pyi describes it.
#include <nanobind/nanobind.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "core/setting.hpp"
#include "native/input.hpp"
#include "native/keywords.hpp"
#include "native/result.hpp"
#include "native/running.hpp"
#include "shell/suggestions.hpp"

namespace fftpipe::python {
namespace {

namespace nb = nanobind;

std::string string_of(const nb::bytes& bytes) {
    return {bytes.c_str(), bytes.size()};
}

/// A message may quote a path or a file's content, which need not be UTF-8.
nb::object text_of(std::string_view message) {
    return nb::steal(PyUnicode_DecodeUTF8(message.data(), std::ssize(message), "backslashreplace"));
}

void set_error(const char* type, std::string_view message) {
    PyErr_SetObject(nb::module_::import_("fftpipe._errors").attr(type).ptr(), text_of(message).ptr());
}

void translate(const std::exception_ptr& thrown, void*) {
    try {
        std::rethrow_exception(thrown);
    } catch (const UsageError& error) {
        set_error("UsageError", error.what());
    } catch (const std::runtime_error& error) {
        set_error("Error", error.what());
    } catch (const std::bad_alloc&) {
        set_error("Error",
                  spelled("out of memory; take a part with `duration`, or write a file with `output`"));
    }
}

nb::dict array_interface(const Result& result) {
    nb::dict interface;
    interface["version"] = 3;
    interface["typestr"] = result.typestr();
    interface["shape"] = nb::tuple(nb::cast(result.shape));
    interface["strides"] = nb::tuple(nb::cast(result.strides));
    interface["data"] = nb::make_tuple(reinterpret_cast<std::uintptr_t>(result.values.get()), false);
    return interface;
}

void construct_job(Job* place, const std::string& command,
                   const std::vector<std::pair<std::string, nb::bytes>>& options, const Input* second) {
    std::map<std::string, std::string> values;
    for (const auto& [keyword, value] : options) values[keyword] = string_of(value);
    const Job* const job = new (place) Job(parse_job(command, values));
    if (second != nullptr) job->definition().second->read_from(second->entry);
}

nb::tuple run(const Job& job, const Input& input, const std::optional<nb::bytes>& output,
              const std::string& device) {
    Remarks remarks;
    nb::object returned = nb::none();
    if (output) {
        run_job(job, *input.entry, FileDestination(string_of(*output)), device, remarks);
    } else {
        Result result;
        run_job(job, *input.entry, ResultDestination(result), device, remarks);
        returned = nb::cast(std::move(result));
    }
    nb::list texts;
    for (const auto& [text, is_note] : remarks.all()) texts.append(nb::make_tuple(text_of(text), is_note));
    return nb::make_tuple(returned, texts);
}

void bind_options(nb::module_& module) {
    nb::class_<Option>(module, "Option")
        .def_prop_ro("keyword", keyword_of)
        .def_ro("value_name", &Option::value_name)
        .def_ro("help", &Option::help)
        .def_ro("group", &Option::group)
        .def_ro("choices", &Option::choices)
        .def_ro("hidden", &Option::hidden)
        .def_prop_ro("type", [](const Option& option) {
            return std::array{"other", "text", "count", "number"}[static_cast<std::size_t>(option.type)];
        });
    module.def("summaries", summaries).def("options_of", options_of).def("likely_meant", likely_meant);
}

void bind(nb::module_& module) {
    spell_settings_with(spell_keyword);
    Scratch::keep_spares();
    nb::register_exception_translator(translate);
    // A daemon thread may hold objects at exit, which is no leak.
    nb::set_leak_warnings(false);
    module.attr("__version__") = FFTPIPE_VERSION;
    bind_options(module);
    nb::class_<Result>(module, "Result").def_prop_ro("__array_interface__", array_interface);
    nb::class_<Input>(module, "Input")
        .def_static("of_path", Input::of_path)
        .def_static("of_array", Input::of_array, nb::arg(), nb::arg(), nb::arg().none(), nb::arg());
    nb::class_<Job>(module, "Job")
        .def("__init__", construct_job, nb::arg(), nb::arg(), nb::arg().none())
        .def_prop_ro("lists", [](const Job& job) { return job.definition().lists; })
        .def("run", run, nb::arg(), nb::arg().none(), nb::arg());
}

}  // namespace
}  // namespace fftpipe::python

NB_MODULE(_native, module) {
    fftpipe::python::bind(module);
}
