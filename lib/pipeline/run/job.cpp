#include "pipeline/run/job.hpp"

#include "pipeline/feed/sources.hpp"
#include "pipeline/run/stages.hpp"
#include "pipeline/run/underflow.hpp"
#include "plan/shape.hpp"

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
    task.source = f64_input && precision != Scalar::f64 ? as_f32(std::move(source)) : std::move(source);
    if (precision == Scalar::f16) task.source = watch_for_signal(std::move(task.source));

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

void choose_value(Task& task, const ValueChoice& choice) {
    task.problem.store.value = choice.value;
    if (choice.decibels) task.problem.store.logarithm = Logarithm{};
    if (choice.value != Value::complex) task.output.value_name = name_in(value_choice_names, choice);
}

void end_task(Task& task) {
    FftProblem& problem = task.problem;
    task.output.type.complex = has_complex_output(problem);
    if (!task.output.type.complex) problem.store.layout = Layout::interleaved;
    task.output.layout = problem.store.layout;
    const Scalar precision = task.output.type.scalar;
    if (precision == Scalar::f16 || problem.load.scalar != Scalar::s16) {
        task.stages.push_back(refuse_overflow(precision, task.source->info().name));
    }
    // A phase or a logarithm may truly be zero throughout.
    if (precision == Scalar::f16 && problem.store.value != Value::phase && !problem.store.logarithm)
        task.stages.push_back(refuse_underflow(*task.source));
}

}  // namespace fftpipe
