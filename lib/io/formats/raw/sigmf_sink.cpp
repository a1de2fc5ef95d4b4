#include "io/formats/raw/sigmf_sink.hpp"

#include <nlohmann/json.hpp>

#include "core/setting.hpp"
#include "io/formats/interleaved_sinks.hpp"
#include "io/formats/raw/sigmf_source.hpp"

namespace fftpipe {
namespace {

std::string sigmf_metadata_of(const ArrayInfo& array) {
    using Object = nlohmann::ordered_json;
    Object global{{"core:datatype",
                   fmt::format("{}f{}_le", array.type.complex ? 'c' : 'r', 8 * size_of(array.type.scalar))},
                  {"core:version", "1.0.0"},
                  {"core:num_channels", array.step_bytes() / array.type.bytes()},
                  {"core:recorder", "fftpipe"}};
    if (array.rate) global["core:sample_rate"] = *array.rate;
    Object capture{{"core:sample_start", 0}};
    if (array.centre_frequency != 0) capture["core:frequency"] = array.centre_frequency;
    return Object{
               {"global", global}, {"captures", Object::array({capture})}, {"annotations", Object::array()}}
               .dump(2) +
           '\n';
}

class SigmfSink final : public Sink {
public:
    SigmfSink(const std::string& path, bool may_replace, const ArrayInfo& array)
        : metadata_(sigmf_companion(path, "meta"), may_replace),
          data_(open_raw_sink(OutputFile(sigmf_companion(path, "data"), may_replace), array)) {
        metadata_.write(sigmf_metadata_of(array));
    }

    void write(std::span<const std::byte> values) override { data_->write(values); }

    /// Readers look for the metadata, so that comes last.
    void finish(const ArrayInfo& whole) override {
        data_->finish(whole);
        metadata_.commit();
    }

private:
    OutputFile metadata_;
    const std::unique_ptr<Sink> data_;
};

}  // namespace

std::unique_ptr<Sink> open_sigmf_sink(const std::string& path, bool may_replace, const ArrayInfo& array) {
    if (!is_sigmf(path))
        throw UsageError(message("SigMF is two files, so it needs `output` FILE.sigmf-meta"));
    if (array.dimensions.front().role != Role::sample || array.layout == Layout::block)
        throw UsageError(path + ": SigMF holds a signal, sample by sample, and not rows. Write a .npy file");
    if (array.type.scalar == Scalar::f16)
        throw UsageError(message("{}: SigMF has no f16; use `precision` f32", path));
    return std::make_unique<SigmfSink>(path, may_replace, array);
}

}  // namespace fftpipe
