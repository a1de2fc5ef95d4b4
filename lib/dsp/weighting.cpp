#include "dsp/weighting.hpp"

namespace fftpipe {
namespace {

/// A first-order filter's response, in power.
double high_pass(double hertz, double pole) {
    return hertz * hertz / (hertz * hertz + pole * pole);
}

/// The poles are those of the standard's annex E.
double unscaled_weight(Weighting weighting, double hertz) {
    const double ends = high_pass(hertz, 20.598997) * (1 - high_pass(hertz, 12194.217));
    if (weighting == Weighting::c) return ends * ends;
    return ends * ends * high_pass(hertz, 107.65265) * high_pass(hertz, 737.86223);
}

}  // namespace

double weight_at(Weighting weighting, double hertz) {
    if (weighting == Weighting::none) return 1;
    return unscaled_weight(weighting, hertz) / unscaled_weight(weighting, 1000);
}

}  // namespace fftpipe
