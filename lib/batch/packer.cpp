#include "batch/packer.hpp"

#include "core/stable_hash.hpp"

namespace fftpipe::batch {

void Packer::receive(Clip& clip, const Item& item, std::uint64_t turn, Worker& worker) {
    sequencer_.wait_for_room(turn, worker);
    const auto result = std::make_shared<Spool>();
    clip.destination = std::make_shared<SpoolDestination>(result, item.file.output);
    clip.end = [this, &item, turn, result](Record outcome) {
        ledger_.count(outcome);
        sequencer_.submit(turn, result->size(),
                          [this, &item, result, outcome = std::move(outcome)]() mutable {
                              add(item, std::move(outcome), *result);
                          });
    };
}

void Packer::add(const Item& item, Record outcome, Spool& result) {
    const std::string& member = item.file.output;
    Record record = completed(std::move(outcome), item, ledger_.options());
    record.member = member;
    record.packed_key = stable_hash(member);
    if (record.status == Status::failed) return ledger_.record_pack("", {std::move(record)});
    if (!writer_) {
        const PackPlan::NewPack pack = ledger_.packs().next();
        name_ = pack.name;
        writer_.emplace(OutputFile(ledger_.output_path(name_), pack.may_replace));
    }
    writer_->add({member}, result);
    if (const auto& segment = item.file.segment) {
        Spool fields;
        fields.append(std::as_bytes(std::span(segment->fields)));
        writer_->add({stem_of(member) + ".json"}, fields);
    }
    records_.push_back(std::move(record));
    if (writer_->size() >= pack_bytes_) end_pack();
}

void Packer::end_pack() {
    if (!writer_) return;
    writer_->commit();
    writer_.reset();
    ledger_.record_pack(name_, std::exchange(records_, {}));
}

}  // namespace fftpipe::batch
