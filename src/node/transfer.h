// Copies files between two Disks, a megabyte at a time: many small files share a round trip, and a
// large one never has to fit in memory.
#pragma once

#include <string>
#include <vector>

#include "node/disk.h"

namespace tuppence {

struct DiskFolder {
  Disk& disk;
  std::string path;
};

/// Copies these entries of `from` into `to`, beside what is there.
Result<> copy_entries(const DiskFolder& from, const DiskFolder& to,
                      const std::vector<DiskEntry>& entries);

/// Copies all of `from` into `to`, beside what is there.
Result<> merge_folder(const DiskFolder& from, const DiskFolder& to);

/// Copies the folder `name` of one shelf to another, unless that has it. It is written under the
/// shelf's "drafts", and appears whole or not at all.
Result<> copy_shelved(const DiskFolder& from, const DiskFolder& to, const std::string& name);

/// Copies those of the files that `to` lacks. Each appears whole, and several may send at once.
Result<> send_missing(const DiskFolder& from, const DiskFolder& to,
                      const std::vector<DiskEntry>& files);

}  // namespace tuppence
