#include "run/job.hpp"

#include "core/setting.hpp"
#include "fftpipe/error.hpp"
#include "io/values/numbers.hpp"
#include "plan/shape.hpp"
#include "run/range_checks.hpp"
#include "signal/adapters.hpp"

namespace fftpipe {

OutputFormat JobDefinition::format_for(const Destination& destination) const {
    const OutputFormat format = destination.format_for(options.output);
    if (format == OutputFormat::png && !draws)
        throw UsageError(
            "only spectrogram, psd, fft, correlate and transfer draw pictures. Write a .npy or .csv file");
    if (is_audio(format) && !makes_signal)
        throw UsageError(
            "audio cannot hold spectra. Write a .npy or .csv file, or a signal with ifft or istft");
    if (format == OutputFormat::sigmf && !makes_signal)
        throw UsageError("SigMF cannot hold spectra. Write a .npy or .csv file");
    check_format(format);
    return format;
}

Task JobDefinition::start(const Entry& input, const Destination& destination, Reporter& reporter,
                          const ProblemPreparer& open_device) const {
    const auto reads_standard_input = [](const auto& files) {
        return !files.empty() && files.front() == "-";
    };
    if (second && reads_standard_input(second->files()) && reads_standard_input(input.files()))
        throw UsageError(message("the input and `with` cannot both be standard input"));
    return start(input.open(options.input, reporter), {options, destination, reporter, open_device, &input});
}

Task JobDefinition::start(std::unique_ptr<Source> source, const Destination& destination,
                          Reporter& reporter) const {
    return start(std::move(source), {options, destination, reporter});
}

Task JobDefinition::start(std::unique_ptr<Source> source, TaskSetup setup) const {
    FormatRequest& output = setup.options.output;
    if (source->info().kind == SourceKind::text) output.on_pipe = OutputFormat::csv;
    output.format = setup.destination.format_for(output);
    return make_task(std::move(source), setup);
}

Task begin_task(std::unique_ptr<Source> source, const TaskSetup& setup) {
    const JobOptions& options = setup.options;
    const bool f64_input = source->info().array.type.scalar == Scalar::f64;
    const Scalar precision = options.precision.value_or(f64_input ? Scalar::f64 : Scalar::f32);
    Task task;
    task.source = watch_peak(std::move(source), task.input_peak);
    if (f64_input && precision != Scalar::f64) task.source = converted(std::move(task.source), Scalar::f32);

    const ArrayInfo& input = task.source->info().array;
    task.problem.load = {.scalar = input.type.scalar,
                         .complex = input.type.complex,
                         .layout = input.layout,
                         .zero = input.zero};
    task.problem.store = {.layout = options.layout, .scalar = precision};
    task.problem.schedule = options.schedule;
    task.problem.classic = options.classic;

    task.output = {.type = {precision},
                   .rate = input.rate,
                   .centre_frequency = input.centre_frequency,
                   .full_scale = input.full_scale};
    task.open_output = [setup](const ArrayInfo& array) {
        return setup.destination.open_array(setup.options.output, array, setup.reporter);
    };
    return task;
}

void end_task(Task& task, Reporter& reporter) {
    StoreStage& store = task.problem.store;
    const std::string& name = task.source->info().name;
    task.output.type.complex = has_complex_output(task.problem);
    if (!task.output.type.complex) store.layout = Layout::interleaved;
    task.output.layout = store.layout;
    const Scalar precision = task.output.type.scalar;
    // Stages work on f32, and only there can it be seen how many powers f16 would lose.
    const bool powers = store.value == Value::power && !store.logarithm;
    if (precision == Scalar::f16 && (powers || !task.stages.empty())) {
        store.scalar = Scalar::f32;
        task.stages.push_back(narrow_to_f16(powers, name));
    }
    if (precision == Scalar::f16 || !is_integer(task.problem.load.scalar))
        task.stages.push_back(refuse_overflow(precision, name));
    // A phase may truly be zero throughout.
    if (store.value != Value::phase)
        task.stages.insert(task.stages.begin(), refuse_underflow(store, task.input_peak, name, reporter));
}

}  // namespace fftpipe
