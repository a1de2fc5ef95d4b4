#include <fftw3.h>

#include "cpu_peer.hpp"
#include "fftpipe/error.hpp"

namespace fftpipe::peer {
namespace {

/// FFTW has a copy of its interface for each precision.
#define FFTW_INTERFACE(Name, Scalar, prefix)                            \
    struct Name {                                                       \
        using Real = Scalar;                                            \
        using Complex = prefix##complex;                                \
        static constexpr auto init_threads = prefix##init_threads;      \
        static constexpr auto use_threads = prefix##plan_with_nthreads; \
        static constexpr auto set_timelimit = prefix##set_timelimit;    \
        static constexpr auto plan_complex = prefix##plan_many_dft;     \
        static constexpr auto plan_real = prefix##plan_many_dft_r2c;    \
        static constexpr auto execute = prefix##execute;                \
    }
FFTW_INTERFACE(SingleFftw, float, fftwf_);
FFTW_INTERFACE(DoubleFftw, double, fftw_);

constexpr double planning_seconds = 20;

template <typename Fftw>
std::function<void()> plan_for(const Request& request, int threads, void* input, void* output) {
    Fftw::init_threads();
    Fftw::use_threads(threads);
    Fftw::set_timelimit(planning_seconds);
    std::vector<int> shape;
    for (const Axis& axis : request.problem.axes) shape.push_back(static_cast<int>(axis.length));
    const auto rank = static_cast<int>(shape.size());
    const auto rows = static_cast<int>(request.rows.frames);
    const auto from = static_cast<int>(request.input_distance());
    const auto to = static_cast<int>(request.output_distance());
    auto* spectra = static_cast<typename Fftw::Complex*>(output);
    const auto plan =
        request.real()
            ? Fftw::plan_real(rank, shape.data(), rows, static_cast<typename Fftw::Real*>(input), nullptr, 1,
                              from, spectra, nullptr, 1, to, FFTW_MEASURE)
            : Fftw::plan_complex(rank, shape.data(), rows, static_cast<typename Fftw::Complex*>(input),
                                 nullptr, 1, from, spectra, nullptr, 1, to,
                                 request.forward() ? FFTW_FORWARD : FFTW_BACKWARD, FFTW_MEASURE);
    if (plan == nullptr) throw Error("FFTW found no plan");
    return [plan] { Fftw::execute(plan); };
}

}  // namespace

Timing time_library(const Request& request, reference::Trial& trial) {
    return time_on_cpu(request, trial, request.f64() ? plan_for<DoubleFftw> : plan_for<SingleFftw>);
}

}  // namespace fftpipe::peer
