#include "device/builtin/compile/usual_problems.hpp"

#include "dsp/presets.hpp"
#include "plan/blocks.hpp"

namespace fftpipe {
namespace {

const StoreStage complex_bins{};
const StoreStage decibels{.value = Value::power, .logarithm = Logarithm{}};
const StoreStage log_mel{.value = Value::power, .bands = {{}}, .logarithm = Logarithm{}};
const StoreStage summed_power{.value = Value::power, .pooling = Pooling::sum};
const StoreStage highest_power{.value = Value::power, .pooling = Pooling::max};

FftProblem real_frames(std::uint64_t length, const StoreStage& store) {
    return {.axes = {{length, length}},
            .real_axis = 0,
            .window = std::vector(length, 1.0),
            .load = {.complex = false},
            .store = store};
}

FftProblem iq_frames(std::uint64_t length, const StoreStage& store) {
    return {.axes = {{length, length}}, .shift = true, .window = std::vector(length, 1.0), .store = store};
}

FftProblem preset_frames(Recipe preset) {
    preset.count_samples(preset.signal.rate.value_or(16000));
    const FrameSettings frames = preset.frames_with({});
    const std::uint64_t length = frames.n.value_or(2048);
    const ValueRecipe& values = preset.values;
    FftProblem problem = real_frames(
        preset.steps.pad_right ? frames.win_length.value_or(length) : length,
        {.value = values.value, .logarithm = values.logarithm, .power_offset = values.power_offset});
    problem.axes.front().length = length;
    problem.load.remove_mean = preset.steps.remove_mean;
    problem.load.preemphasis = preset.steps.preemphasis;
    problem.store.bands.resize(values.mel.bands);
    return problem;
}

FftProblem inverse_frames(std::uint64_t length) {
    return {.axes = {{length / 2 + 1, length}},
            .direction = Direction::inverse,
            .real_axis = 0,
            .window = std::vector(length, 1.0),
            .store = {.overlap_hop = length / 4}};
}

FftProblem real_filter(std::uint64_t taps) {
    FftProblem problem{.load = {.complex = false},
                       .filter = Filter{std::make_shared<const std::vector<double>>(taps, 1.0)}};
    choose_blocks(problem);
    return problem;
}

}  // namespace

std::vector<FftProblem> usual_problems() {
    std::vector<FftProblem> problems;
    const auto of_recordings = [&](FftProblem problem) {
        for (const Scalar scalar : {Scalar::s16, Scalar::f32}) {
            problem.load.scalar = scalar;
            problems.push_back(problem);
        }
    };
    for (const std::string& name : preset_names())
        of_recordings(preset_frames(parse_preset(preset_text(name), name)));
    for (const std::uint64_t length : {512, 1024, 2048}) {
        for (const StoreStage& store : {complex_bins, decibels, log_mel})
            of_recordings(real_frames(length, store));
        problems.push_back(inverse_frames(length));
    }
    // Pictures and psd.
    for (const std::uint64_t length : {2048, 8192, 32768}) of_recordings(real_frames(length, highest_power));
    of_recordings(real_frames(4096, summed_power));
    FftProblem tones = real_frames(1 << 21, complex_bins);
    tones.load.remove_mean = true;
    of_recordings(tones);
    for (FftProblem problem : {iq_frames(2048, highest_power), iq_frames(4096, summed_power)}) {
        of_recordings(problem);
        problem.load = {.scalar = Scalar::u8, .zero = 127.5};
        problems.push_back(problem);
        problem.load = {.scalar = Scalar::s8};
        problems.push_back(problem);
    }
    // A receiver's pipe, which cannot wait for a driver to compile.
    for (FftProblem problem :
         {iq_frames(1024, summed_power), iq_frames(1024, highest_power), iq_frames(2048, summed_power),
          iq_frames(4096, highest_power), iq_frames(4096, complex_bins)}) {
        problem.load = {.scalar = Scalar::u8, .zero = 127.5};
        problems.push_back(problem);
    }
    of_recordings(real_frames(4096, {.value = Value::power, .pooling = Pooling::sum, .cross_spectra = true}));
    // One for each length of block, up to a few seconds of reverb.
    for (const std::uint64_t taps : {1 << 8, 1 << 10, 1 << 13, 1 << 14, 1 << 15, 1 << 18})
        of_recordings(real_filter(taps));
    for (const std::uint64_t length : {256, 512, 1024, 2048, 4096})
        problems.push_back({.axes = {{length, length}}});
    return problems;
}

}  // namespace fftpipe
