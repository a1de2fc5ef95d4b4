#include <spdlog/fmt/fmt.h>

#include "batch/feeds.hpp"
#include "batch/worker.hpp"
#include "signal/recording.hpp"

namespace fftpipe::batch {
namespace {

/// How far a picture's windows reach past its edges as a rule.
constexpr double picture_margin_seconds = 4.2;

std::string name_of(const File& file) {
    if (!file.segment) return file.input;
    return "segment " + (file.segment->id.empty() ? stem_of(file.output) : file.segment->id);
}

class FileFeed final : public Feed, Reporter {
public:
    FileFeed(const Lot& lot, const JobDefinition& job, Ledger& ledger, Packer* packer)
        : lot_(lot),
          ledger_(ledger),
          packer_(packer),
          margin_(job.options.output.format == OutputFormat::png ? picture_margin_seconds : 0),
          entry_(std::make_shared<FileEntry>(lot.items.front()->file.input)) {
        if (lot.items.size() > 1)
            recording_.emplace(entry_, job.options.input, static_cast<Reporter&>(*this));
    }

    std::optional<Clip> next(Worker& worker) override {
        // Whoever holds the lock decodes, and can use the cores of those that wait.
        std::unique_lock lock(mutex_, std::try_to_lock);
        if (!lock) worker.idle([&] { lock.lock(); });
        if (taken_ == lot_.items.size()) return std::nullopt;
        const std::uint64_t turn = lot_.first_turn + taken_;
        const Item& item = *lot_.items[taken_++];
        Clip clip{name_of(item.file), entry_, item.file.segment.get(), item.bytes};
        if (recording_)
            clip.entry = recording_->excerpt(clip.segment->start, clip.segment->duration, margin_);
        clip.warnings = std::exchange(warnings_, {});
        if (taken_ == lot_.items.size()) recording_.reset();
        lock.unlock();
        packer_ != nullptr ? packer_->receive(clip, item, turn, worker) : send_to_file(clip, item);
        return clip;
    }

private:
    void send_to_file(Clip& clip, const Item& item) const {
        const std::string path = ledger_.output_path(item.file.output);
        clip.destination = std::make_shared<FileDestination>(path, item.may_replace);
        clip.folder = folder_of(path);
        clip.end = [&ledger = ledger_, &item](Record outcome) {
            const bool is_written = outcome.status == Status::ok;
            ledger.record(item, {std::move(outcome)}, is_written);
        };
    }

    /// It goes with the segment that is being decoded.
    void warning(const std::string& message) override { warnings_.push_back(message); }
    void note(const std::string& message) override { ledger_.note(message); }

    const Lot& lot_;
    Ledger& ledger_;
    Packer* const packer_;
    const double margin_;
    const std::shared_ptr<const Entry> entry_;
    std::mutex mutex_;
    std::size_t taken_ = 0;
    std::vector<std::string> warnings_;
    std::optional<Recording> recording_;
};

}  // namespace

std::shared_ptr<Feed> feed_files(const Lot& lot, const JobDefinition& job, Ledger& ledger, Packer* packer) {
    return std::make_shared<FileFeed>(lot, job, ledger, packer);
}

}  // namespace fftpipe::batch
