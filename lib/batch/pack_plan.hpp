#pragma once

#include <map>
#include <set>

#include "batch/items.hpp"
#include "batch/manifest.hpp"

namespace fftpipe::batch {

/// Which of a folder's packs stay, and what new ones are called. No result is ever left in two of them: a
/// pack stays as a whole, or is obsolete, and then gives its number to a new one or is removed.
class PackPlan {
public:
    explicit PackPlan(const Options& options);

    /// Call it for the accounts of all manifests, and then `settle`.
    void consider(Account account);
    /// Marks the items that are finished. Throws `UsageError` for a pack that cannot stay, and is not this
    /// run's to replace.
    void settle(std::vector<Item>& items, Manifest& manifest);

    struct NewPack {
        std::string name;
        bool may_replace = false;
    };
    NewPack next();
    /// Call it when all new packs are in place.
    void remove_obsolete(Manifest& manifest) const;

private:
    /// `items` has the item of each record, or null.
    void judge(const std::string& name, Account& account, const std::vector<Item*>& items,
               Manifest& manifest);
    /// Marks its items as finished, and their records as skipped.
    void keep(const std::string& name, std::vector<Record>& records, const std::vector<Item*>& items);
    void refuse_unrecorded_packs() const;

    const Options& options_;
    /// How the names of this shard's packs begin.
    const std::string prefix_;
    std::map<std::string, Account> accounts_;
    std::set<std::string> kept_;
    std::set<std::string> obsolete_;
    std::uint64_t next_number_ = 0;
    bool has_results_ = false;
};

}  // namespace fftpipe::batch
