#include <spdlog/fmt/fmt.h>

#include <algorithm>
#include <unordered_map>

#include "batch/feeds.hpp"
#include "batch/search.hpp"
#include "batch/worker.hpp"
#include "core/setting.hpp"
#include "io/tar/tar_reader.hpp"

namespace fftpipe::batch {
namespace {

bool is_input(const TarHeader& header, const Extensions& extensions) {
    return header.kind == TarHeader::Kind::file && extensions.takes_member(header.name);
}

/// The tar of results, and what the manifest is to say of it. One thread at a time may use it.
class ResultTar {
public:
    ResultTar(const Item& item, Ledger& ledger) : item_(item), ledger_(ledger) {}

    void add(const TarHeader& header, Spool& content) {
        attempt([&] { writer().add(header, content); });
    }

    void enter(Record outcome) { outcomes_.push_back(std::move(outcome)); }

    /// With a `fault`, the tar fails as a whole.
    void finish(const std::string& fault) {
        if (fault_.empty()) fault_ = fault;
        if (fault_.empty() && outcomes_.empty())
            fault_ =
                message("{}: it has no audio or raw members. For other kinds, give `ext`", item_.file.input);
        // Where all members fail, an earlier result stays.
        const bool has_results = std::ranges::count(outcomes_, Status::ok, &Record::status) > 0;
        if (has_results) attempt([&] { writer().commit(); });
        writer_.reset();
        if (!fault_.empty()) outcomes_ = {{.error = fault_}};
        ledger_.record(item_, std::move(outcomes_), has_results && fault_.empty());
    }

    /// Any thread may ask.
    bool has_failed() const { return has_failed_; }

private:
    template <typename Step>
    void attempt(const Step& step) try {
        if (fault_.empty()) step();
    } catch (const std::exception& error) {
        fault_ = fault_of(item_.file.input, error);
        has_failed_ = true;
    }

    TarWriter& writer() {
        if (writer_) return *writer_;
        const std::string path = ledger_.output_path(item_.file.output);
        create_folders(folder_of(path));
        return writer_.emplace(OutputFile(path, item_.may_replace));
    }

    const Item& item_;
    Ledger& ledger_;
    std::optional<TarWriter> writer_;
    std::vector<Record> outcomes_;
    std::string fault_;
    std::atomic<bool> has_failed_ = false;
};

class TarFeed final : public Feed, public std::enable_shared_from_this<TarFeed> {
public:
    TarFeed(const Item& item, Ledger& ledger)
        : item_(item),
          ledger_(ledger),
          extensions_(ledger.options().inputs.extensions),
          results_(item, ledger) {}

    std::optional<Clip> next(Worker& worker) override {
        while (!worker.is_stopped()) {
            std::unique_lock lock(mutex_);
            if (has_ended_) break;
            const std::uint64_t turn = turns_++;
            std::optional<Member> member = read_member();
            lock.unlock();
            if (!member) {
                sequencer_.submit(turn, 0, [this] { results_.finish(fault_); });
                break;
            }
            sequencer_.wait_for_room(turn, worker);
            if (member->input) return clip_of(*member, turn);
            ledger_.advance(static_cast<std::int64_t>(member->bytes), 0);
            submit(turn, *member, member->clash);
        }
        return std::nullopt;
    }

private:
    struct Member {
        std::string name;
        /// What it is to be in the tar of results.
        TarHeader header;
        std::shared_ptr<Spool> content;
        std::optional<FilePart> input;
        /// Its failure, if an earlier member has taken its name.
        std::optional<Record> clash;
        std::uint64_t bytes = 0;
    };

    /// Nothing at the end, and at a fault.
    std::optional<Member> read_member() {
        try {
            if (!reader_) reader_.emplace(ByteInput(item_.file.input));
            const std::uint64_t start = reader_->position();
            if (const auto header = results_.has_failed() ? std::nullopt : reader_->next()) {
                Member member = take(*header, *reader_);
                member.bytes = reader_->position() - start;
                return member;
            }
        } catch (const std::exception& error) {
            fault_ = fault_of(item_.file.input, error);
        }
        has_ended_ = true;
        reader_.reset();
        return std::nullopt;
    }

    Member take(const TarHeader& header, TarReader& reader) {
        Member member{header.name, header, std::make_shared<Spool>()};
        // A link to an input becomes a link to its result.
        const bool links_input =
            extensions_.takes_member(header.name) && extensions_.takes_member(header.link_target);
        const bool is_renamed = is_input(header, extensions_) || links_input;
        if (is_renamed) member.header.name = result_name(header.name);
        if (links_input) member.header.link_target = result_name(header.link_target);

        const auto [owner, is_new] = owners_.emplace(member.header.name, is_renamed ? header.name : "");
        if (!is_new && (is_renamed || !owner->second.empty())) {
            member.clash = {.error = fmt::format("{}: it is left out, since the earlier {} also becomes {}",
                                                 joined(item_.file.input, header.name),
                                                 owner->second.empty() ? owner->first : owner->second,
                                                 owner->first)};
        } else if (is_input(header, extensions_)) {
            member.input = reader.take_part();
        } else {
            member.content = reader.take_copy();
        }
        return member;
    }

    std::string result_name(const std::string& name) const {
        return stem_of(name) + '.' + ledger_.options().extension;
    }

    Clip clip_of(Member& member, std::uint64_t turn) {
        const std::string name = joined(item_.file.input, member.name);
        const FilePart part = std::exchange(member.input, std::nullopt).value_or(FilePart());
        return {.name = name,
                .entry = std::make_shared<PartEntry>(part, name),
                .bytes = member.bytes,
                .destination = std::make_shared<SpoolDestination>(
                    member.content, joined(ledger_.output_path(item_.file.output), member.header.name)),
                .end = [self = shared_from_this(), turn, member](Record outcome) {
                    self->submit(turn, member, std::move(outcome));
                }};
    }

    /// A member that is only copied has no `outcome`.
    void submit(std::uint64_t turn, const Member& member, std::optional<Record> outcome) {
        if (outcome) outcome->member = member.name;
        sequencer_.submit(turn, member.content->size(),
                          [this, member, outcome = std::move(outcome)]() mutable {
                              if (!outcome || outcome->status == Status::ok)
                                  results_.add(member.header, *member.content);
                              if (outcome) results_.enter(std::move(*outcome));
                          });
    }

    const Item& item_;
    Ledger& ledger_;
    const Extensions extensions_;
    ResultTar results_;
    Sequencer sequencer_;

    std::mutex mutex_;  ///< guards the rest
    std::optional<TarReader> reader_;
    std::uint64_t turns_ = 0;
    /// For each name in the tar of results, the input that it is made from, or nothing for a copy.
    std::unordered_map<std::string, std::string> owners_;
    bool has_ended_ = false;
    std::string fault_;
};

}  // namespace

std::shared_ptr<Feed> feed_tar(const Item& item, Ledger& ledger) {
    return std::make_shared<TarFeed>(item, ledger);
}

std::optional<Clip> first_clip_in_tar(const Item& item, const Options& options) {
    const Extensions extensions(options.inputs.extensions);
    TarReader reader{ByteInput(item.file.input)};
    while (const auto header = reader.next()) {
        if (!is_input(*header, extensions)) continue;
        const FilePart part = reader.take_part();
        return Clip{.entry = std::make_shared<PartEntry>(part, header->name), .bytes = part.size};
    }
    return std::nullopt;
}

}  // namespace fftpipe::batch
