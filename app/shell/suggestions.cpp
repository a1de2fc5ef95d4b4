#include "shell/suggestions.hpp"

#include <algorithm>
#include <string_view>
#include <utility>

#include "core/ascii.hpp"

namespace fftpipe {
namespace {

/// Another program's name as `bare_name` gives it, and ours.
constexpr std::pair<std::string_view, std::string_view> foreign_names[] = {
    {"nfft", "-n"},
    {"nperseg", "-n"},
    {"fftsize", "-n"},
    {"hoplength", "--hop"},
    {"hopsize", "--hop"},
    {"noverlap", "--hop"},
    {"overlap", "--hop"},
    {"windowlength", "--win-length"},
    {"nmels", "--mel"},
    {"nummelbins", "--mel"},
    {"nmfcc", "--mfcc"},
    {"htk", "--mel-scale"},
    {"norm", "--mel-norm"},
    {"power", "--value"},
    {"amin", "--floor"},
    {"padmode", "--pad"},
    {"sr", "--resample"},
    {"sr", "--rate"},
    {"fs", "--rate"},
    {"samplerate", "--rate"},
    {"offset", "--start"},
    {"dtype", "--precision"},
    {"cmap", "--colormap"},
    {"lowpass", "--pass"},
    {"highpass", "--pass"},
    {"bandpass", "--pass"},
    {"bandstop", "--stop"},
    {"notch", "--stop"},
    {"rfft", "fft"},
    {"irfft", "ifft"},
    {"melspectrogram", "spectrogram"},
    {"mfcc", "spectrogram"},
    {"welch", "psd"},
    {"fftconvolve", "convolve"},
    {"xcorr", "correlate"},
    {"hilbert", "filter"},
    {"coherence", "transfer"},
};

/// In lower case, with no dashes, underscores or value.
std::string bare_name(const std::string& word) {
    std::string name = lower_case(word.substr(0, word.find('=')));
    std::erase_if(name, [](char letter) { return letter == '-' || letter == '_'; });
    return name;
}

/// The letters to add, drop, change or swap with their neighbour.
std::size_t edit_distance(const std::string& from, const std::string& to) {
    std::vector table(from.size() + 1, std::vector<std::size_t>(to.size() + 1));
    for (std::size_t i = 0; i <= from.size(); ++i) {
        for (std::size_t j = 0; j <= to.size(); ++j) {
            std::size_t& edits = table[i][j] = i + j;
            if (i == 0 || j == 0) continue;
            edits = std::min({table[i - 1][j] + 1, table[i][j - 1] + 1,
                              table[i - 1][j - 1] + (from[i - 1] == to[j - 1] ? 0 : 1)});
            if (i > 1 && j > 1 && from[i - 1] == to[j - 2] && from[i - 2] == to[j - 1])
                edits = std::min(edits, table[i - 2][j - 2] + 1);
        }
    }
    return table.back().back();
}

}  // namespace

std::optional<std::string> likely_meant(const std::string& typed, const std::vector<std::string>& names) {
    const std::string bare = bare_name(typed);
    for (const auto& [foreign, ours] : foreign_names) {
        if (foreign != bare) continue;
        const auto name = std::ranges::find(names, bare_name(std::string(ours)), bare_name);
        if (name != names.end()) return *name;
    }
    std::optional<std::string> nearest;
    std::size_t fewest = std::min<std::size_t>(bare.size() / 3, 2) + 1;
    for (const std::string& name : names) {
        const std::string other = bare_name(name);
        const bool abbreviated = bare.size() >= 3 && other.size() > bare.size() && other.starts_with(bare);
        const std::size_t edits = abbreviated ? 1 : edit_distance(bare, other);
        if (edits >= fewest) continue;
        fewest = edits;
        nearest = name;
    }
    return nearest;
}

}  // namespace fftpipe
