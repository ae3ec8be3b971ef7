// A Store in a local folder, with one file to an object.
#pragma once

#include <utility>

#include "base/file.h"
#include "store/store.h"

namespace tuppence {

class FolderStore final : public Store {
 public:
  explicit FolderStore(fs::path root) : root_(std::move(root)) {}

  [[nodiscard]] std::string uri() const override { return root_; }
  [[nodiscard]] Result<bool> has(std::string_view key) const override;
  [[nodiscard]] Result<std::string> get(std::string_view key) const override;
  [[nodiscard]] Result<> read(std::string_view key, std::uint64_t offset,
                              std::span<char> buffer) const override;
  [[nodiscard]] Result<std::vector<std::string>> list(std::string_view folder) const override;
  Result<bool> create(std::string_view key, std::string_view content) override;

 private:
  fs::path root_;
};

}  // namespace tuppence
