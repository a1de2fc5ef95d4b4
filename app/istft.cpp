#include "pipeline/transforms/istft.hpp"

#include "command.hpp"
#include "fftpipe/error.hpp"
#include "job_options.hpp"

namespace fftpipe {
namespace {

class IstftCommand final : public JobCommand {
    void declare_own(OptionList& options) override {
        declare_frame_options(options, istft_.frames, "2 * (bins - 1)");
        options.count("--length", "L", "Cut or zero-pad the signal to L samples", istft_.length,
                      sample_counts);
    }

    Job make_job(JobOptions options) const override {
        if (options.layout == Layout::block)
            throw UsageError("--layout block splits rows, and istft writes one signal");
        return job_of(istft_task, istft_, std::move(options));
    }

    IstftOptions istft_;
};

}  // namespace

JobCommandEntry istft_command() {
    return {{"istft",
             "The inverse of stft. What stft wrote as .npy or with -p needs no options",
             {"fftpipe istft voice.npy -o back.wav",
              "fftpipe stft voice.wav -p | fftpipe istft --bits 16 -o back.flac",
              "fftpipe istft from_librosa.npy --hop 256 --length 48000 --rate 16000 -o back.wav"}},
            [] { return std::make_unique<IstftCommand>(); }};
}

}  // namespace fftpipe
