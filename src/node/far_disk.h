// A Disk at the other end of a line, and that other end.
#pragma once

#include <functional>
#include <utility>

#include "node/disk.h"
#include "node/line.h"

namespace tuppence {

class FarDisk final : public Disk {
 public:
  /// Brings a request to `answer_for_disk`, and its answer back.
  using Ask = std::function<Result<Telegram>(const Json& head, std::string_view body)>;

  explicit FarDisk(Ask ask) : ask_(std::move(ask)) {}

  Result<std::vector<DiskEntry>> describe(const std::string& folder) override;
  Result<std::vector<std::string>> missing(const std::vector<std::string>& paths) override;
  Result<std::string> read(const std::vector<FilePiece>& pieces) override;
  Result<> write(const std::vector<FilePiece>& pieces, std::string_view bytes) override;
  Result<> finish(const std::string& folder, const std::vector<DiskEntry>& entries) override;
  Result<> move(const std::string& from, const std::string& to,
                const std::vector<std::string>& names) override;
  Result<> remove(const std::string& path) override;

 private:
  Ask ask_;
};

/// A request's "op" names the function of Disk.
Result<Telegram> answer_for_disk(Disk& disk, const Telegram& request);

}  // namespace tuppence
