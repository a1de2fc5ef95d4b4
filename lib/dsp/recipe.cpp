#include "dsp/recipe.hpp"

#include <limits>
#include <numbers>

namespace fftpipe {

std::span<const Recipe> presets() {
    static const Recipe table[] = {
        {.name = "librosa",
         .rate = 22050,
         .frames = {.n = 2048, .hop = 512},
         .values = {.mel = {.bands = 128}, .top_db = 80}},
        {.name = "torchaudio",
         .rate = 16000,
         .frames = {.n = 400, .hop = 200, .pad = "reflect"},
         .values = {.mel = {.bands = 128, .scale = MelScale::htk, .norm = MelNorm::none}}},
        {.name = "whisper",
         .rate = 16000,
         .frames = {.n = 400, .hop = 160, .pad = "reflect"},
         .steps = {.drop_last_frame = true},
         .values = {.mel = {.bands = 80},
                    .logarithm = Logarithm{.factor = std::numbers::log10e},
                    .top_db = 80,
                    .offset = 4,
                    .scale = 0.25}},
        {.name = "kaldi",
         .rate = 16000,
         .frames = {.n = 512, .win_length = 400, .hop = 160, .window = "povey", .pad = "none"},
         .steps = {.pad_right = true, .gain = 32768, .remove_mean = true, .preemphasis = 0.97},
         .values = {.mel = {.bands = 23,
                            .lowest = 20,
                            .scale = MelScale::htk,
                            .norm = MelNorm::none,
                            .straight_in_mel = true},
                    .logarithm = Logarithm{.floor = std::numeric_limits<float>::epsilon(), .factor = 1}},
         .frames_first = true},
    };
    return table;
}

}  // namespace fftpipe
