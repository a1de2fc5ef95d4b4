// The table of all commands.
#include "commands/command.hpp"

namespace fftpipe {

CommandEntry all_commands() {
    CommandEntry program{.text = {"fftpipe",
                                  "FFTs, spectrograms and filters for shell pipelines, on a GPU or a CPU",
                                  {"fftpipe spectrogram song.flac -o song.png",
                                   "fftpipe spectrogram talk.mp3 --preset whisper -o talk.npy",
                                   "fftpipe stft voice.wav -p | fftpipe istft -o back.wav",
                                   "fftpipe fft frames.cf32 -n 1024 --layout block > spectra.bin",
                                   "fftpipe batch spectrogram --preset kaldi --mel 80 corpus/ -o features/",
                                   "fftpipe spectrogram --help"}}};
    for (JobCommandEntry& job : job_commands()) {
        program.subcommands.push_back(
            {std::move(job.text), [make = std::move(job.make)] { return run_on_one_input(make()); }});
    }
    for (const auto describe :
         {batch_command, preset_command, devices_command, plan_command, bench_command, manual_command})
        program.subcommands.push_back(describe());
    return program;
}

void declare_general_options(OptionList& options, Invocation& invocation) {
    options.group("General");
    options
        .text("--device", "DEVICE",
              "auto, gpu, cpu, builtin, an index or a part of a name [FFTPIPE_DEVICE, or auto]",
              invocation.device)
        .choices = {"auto", "gpu", "cpu", "builtin"};
    options.add("-v,--verbose", "", "Also report the device and the plan",
                [&](const std::string&) { invocation.verbosity = Verbosity::verbose; });
    options.add("-q,--quiet", "", "Report errors only",
                [&](const std::string&) { invocation.verbosity = Verbosity::quiet; });
}

}  // namespace fftpipe
