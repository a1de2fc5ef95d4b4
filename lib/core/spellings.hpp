// Names that the command line and the stored formats share.
#pragma once

#include "core/array_info.hpp"
#include "core/names.hpp"

namespace fftpipe {

constexpr Names<Scalar, 3> precision_names{
    {{"f16", Scalar::f16}, {"f32", Scalar::f32}, {"f64", Scalar::f64}}};
constexpr Names<Layout, 2> layout_names{{{"interleaved", Layout::interleaved}, {"block", Layout::block}}};
constexpr Names<Norm, 4> norm_names{
    {{"backward", Norm::backward}, {"ortho", Norm::ortho}, {"forward", Norm::forward}, {"none", Norm::none}}};
constexpr Names<Padding, 4> padding_names{{{"zeros", Padding::zeros},
                                           {"reflect", Padding::reflect},
                                           {"symmetric", Padding::symmetric},
                                           {"none", Padding::none}}};

}  // namespace fftpipe
