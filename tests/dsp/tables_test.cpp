#include <doctest/doctest.h>

#include <numeric>

#include "dsp/cepstrum.hpp"
#include "dsp/mel.hpp"
#include "dsp/window.hpp"
#include "fftpipe/error.hpp"

namespace fftpipe {
namespace {

void check_near(const std::vector<double>& found, const std::vector<double>& expected) {
    REQUIRE(found.size() == expected.size());
    for (std::size_t i = 0; i < found.size(); ++i)
        CHECK(found[i] == doctest::Approx(expected[i]).epsilon(1e-7));
}

TEST_CASE("windows have SciPy's periodic values") {
    check_near(make_window("hann", 5), {0, 0.3454915, 0.9045085, 0.9045085, 0.3454915});
    check_near(make_window("hamming", 5), {0.08, 0.39785218, 0.91214782, 0.91214782, 0.39785218});
    check_near(make_window("blackman", 5), {0, 0.20077014, 0.84922986, 0.84922986, 0.20077014});
    check_near(make_window("blackmanharris", 5), {6e-05, 0.10301149, 0.79383351, 0.79383351, 0.10301149});
    check_near(make_window("flattop", 5), {-0.000421051, -0.067714252, 0.60687215, 0.60687215, -0.067714252});
    check_near(make_window("rect", 5), {1, 1, 1, 1, 1});
    check_near(make_window("kaiser:8.6", 5), {0.001332514, 0.20105487, 0.84941619, 0.84941619, 0.20105487});
    CHECK(make_window("hann", 1) == std::vector<double>{1});
    CHECK(make_window("blackman", 64).front() == 0);
}

TEST_CASE("Povey's window is symmetric") {
    check_near(make_window("povey", 5), {0, 0.55478474, 1, 0.55478474, 0});
}

TEST_CASE("unknown windows are refused") {
    for (const char* name :
         {"", "hanning", "kaiser", "kaiser:", "kaiser:-1", "kaiser:8x", "kaiser:nan", "kaiser:1e9"}) {
        CHECK_THROWS_AS(make_window(name, 8), UsageError);
    }
}

TEST_CASE("a short window gets the odd zero on its right") {
    CHECK(centred_in({1, 2}, 5) == std::vector<double>{0, 1, 2, 0, 0});
}

TEST_CASE("a window can be inverted only if every sample gets weight") {
    CHECK(can_be_inverted(make_window("hann", 64), 48));
    CHECK_FALSE(can_be_inverted(make_window("hann", 64), 64));
    CHECK(can_be_inverted(make_window("rect", 64), 64));
    CHECK_FALSE(can_be_inverted(make_window("rect", 64), 65));
    CHECK_FALSE(can_be_inverted(centred_in(make_window("rect", 16), 64), 17));
}

TEST_CASE("mel scales have their fixed points and inverses") {
    CHECK(hertz_to_mel(1000, MelScale::slaney) == doctest::Approx(15));
    CHECK(hertz_to_mel(6400, MelScale::slaney) == doctest::Approx(42));
    CHECK(hertz_to_mel(1000, MelScale::htk) == doctest::Approx(1000).epsilon(1e-4));
    for (const MelScale scale : {MelScale::slaney, MelScale::htk}) {
        for (const double hertz : {0.0, 440.0, 1000.0, 20000.0}) {
            CHECK(mel_to_hertz(hertz_to_mel(hertz, scale), scale) == doctest::Approx(hertz));
        }
    }
}

TEST_CASE("mel bands have librosa's weights") {
    const std::vector<Band> bands = mel_bands({.bands = 3}, 16000, 32);
    CHECK(bands[0].first_bin == 1);
    check_near(bands[0].weights, {0.0007851785, 0.00087268997, 0.00023930396});
    CHECK(bands[1].first_bin == 2);
    check_near(bands[1].weights,
               {0.00018007026, 0.00054620664, 0.00057735776, 0.00040509111, 0.00023282446, 6.0557804e-05});
}

TEST_CASE("unnormalised triangles add up to 1 between the outer peaks") {
    for (const bool straight_in_mel : {false, true}) {
        const MelBank bank{23, 20, 7000, MelScale::htk, MelNorm::none, straight_in_mel};
        std::vector<double> total(257);
        for (const Band& band : mel_bands(bank, 16000, 512)) {
            for (std::size_t i = 0; i < band.weights.size(); ++i)
                total.at(band.first_bin + i) += band.weights[i];
        }
        const std::vector<double> centres = mel_centres(bank, 16000);
        for (std::size_t bin = 0; bin < total.size(); ++bin) {
            const double hertz = 31.25 * bin;
            if (hertz >= centres.front() && hertz <= centres.back()) CHECK(total[bin] == doctest::Approx(1));
            if (hertz < 20 || hertz > 7001) CHECK(total[bin] == 0);
        }
    }
}

TEST_CASE("the full DCT matrix is orthonormal") {
    constexpr std::size_t size = 7;
    const std::vector<double> matrix = cepstrum_matrix({.coefficients = size}, size);
    for (std::size_t a = 0; a < size; ++a) {
        for (std::size_t b = 0; b < size; ++b) {
            const double* const row = &matrix[a * size];
            CHECK(std::inner_product(row, row + size, &matrix[b * size], 0.0) ==
                  doctest::Approx(a == b ? 1 : 0));
        }
    }
    check_near(cepstrum_matrix({.coefficients = 2}, 2), {0.70710678, 0.70710678, 0.70710678, -0.70710678});
}

}  // namespace
}  // namespace fftpipe
