#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <chrono>
#include <cmath>

#include "core/arithmetic.hpp"
#include "fftpipe/error.hpp"
#include "peer.hpp"
#include "plan/shape.hpp"

namespace fftpipe::peer {
namespace {

Request parse_request(const std::vector<std::string>& words) {
    if (words.size() < 6) throw UsageError("arguments: gpu|cpu fft|ifft|rfft f32|f64 ROWS HOP LENGTH...");
    Request request{.rows = {.frames = std::stoull(words[3]), .hop = std::stoull(words[4])},
                    .gpu = words[0] == "gpu"};
    FftProblem& problem = request.problem;
    for (std::size_t i = 5; i < words.size(); ++i)
        problem.axes.push_back({std::stoull(words[i]), std::stoull(words[i])});
    problem.direction = words[1] == "ifft" ? Direction::inverse : Direction::forward;
    problem.norm = Norm::none;
    problem.load.complex = words[1] != "rfft";
    if (!problem.load.complex) problem.real_axis = problem.axes.size() - 1;
    problem.load.scalar = problem.store.scalar = words[2] == "f64" ? Scalar::f64 : Scalar::f32;
    return request;
}

}  // namespace

std::uint64_t Request::input_distance() const {
    return rows.hop != 0 ? rows.hop : input_values(problem);
}

std::uint64_t Request::output_distance() const {
    return product(output_shape(problem));
}

double median_seconds(const std::function<void()>& launch, const std::function<void()>& finish) {
    const auto time_burst = [&](int launches) {
        const auto start = std::chrono::steady_clock::now();
        for (int i = 0; i < launches; ++i) launch();
        finish();
        return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() / launches;
    };
    time_burst(1);
    const double estimate = time_burst(1);
    const int launches = static_cast<int>(std::min(0.005 / estimate, 100.0)) + 1;
    std::vector<double> times(estimate < 0.1 ? 15 : 3);
    std::ranges::generate(times, [&] { return time_burst(launches); });
    return quantile(times, 0.5);
}

}  // namespace fftpipe::peer

int main(int argc, char** argv) try {
    const auto request = fftpipe::peer::parse_request({argv + 1, argv + argc});
    fftpipe::reference::Trial trial(request.problem, request.rows, true);
    const auto [device, seconds] = fftpipe::peer::time_library(request, trial);
    const double error = trial.relative_error();
    if (!std::isfinite(error)) throw fftpipe::Error("the result is not finite");
    fmt::print("{{\"device\": {:?}, \"seconds\": {}, \"error\": {}}}\n", device, seconds, error);
    return 0;
} catch (const std::exception& failure) {
    std::fprintf(stderr, "%s\n", failure.what());
    return 1;
}
