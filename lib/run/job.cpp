#include "pipeline/run/job.hpp"

#include "pipeline/feed/sources.hpp"
#include "pipeline/run/stages.hpp"
#include "pipeline/run/range_checks.hpp"
#include "plan/shape.hpp"
#include "fftpipe/error.hpp"

namespace fftpipe {

OutputOptions output_for(const SourceInfo& input, const JobOptions& options) {
    OutputOptions output = options.output;
    if (input.kind == SourceKind::text) output.pipe_default = OutputFormat::csv;
    return output;
}

Task begin_task(std::unique_ptr<Source> source, const JobOptions& options, Reporter& reporter) {
    const bool f64_input = source->info().array.type.scalar == Scalar::f64;
    const Scalar precision = options.precision.value_or(f64_input ? Scalar::f64 : Scalar::f32);
    Task task;
    task.source = watch_peak(std::move(source), task.input_peak);
    if (f64_input && precision != Scalar::f64) task.source = as_f32(std::move(task.source));

    const ArrayInfo& input = task.source->info().array;
    task.problem.load = {.scalar = input.type.scalar, .complex = input.type.complex, .layout = input.layout};
    task.problem.store = {.layout = options.layout, .scalar = precision};
    task.problem.schedule = options.schedule;
    task.problem.classic = options.classic;

    task.output = {.type = {precision},
                   .rate = input.rate,
                   .centre_frequency = input.centre_frequency,
                   .full_scale = input.full_scale};
    task.open_output = [output = output_for(task.source->info(), options),
                        &reporter](const ArrayInfo& array) { return open_sink(output, array, reporter); };
    return task;
}

void check_floor(std::optional<double> floor, bool logarithm) {
    if (floor && !logarithm) throw UsageError("--floor lies under a logarithm, so it needs --value db");
}

void choose_value(Task& task, const ValueChoice& choice, double floor) {
    task.problem.store.value = choice.value;
    if (choice.decibels) task.problem.store.logarithm = Logarithm{.floor = floor};
    if (choice.value != Value::complex) task.output.value_name = name_in(value_choice_names, choice);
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
    if (precision == Scalar::f16 || task.problem.load.scalar != Scalar::s16)
        task.stages.push_back(refuse_overflow(precision, name));
    // A phase may truly be zero throughout.
    if (store.value != Value::phase)
        task.stages.insert(task.stages.begin(), refuse_underflow(store, task.input_peak, name, reporter));
}

}  // namespace fftpipe
