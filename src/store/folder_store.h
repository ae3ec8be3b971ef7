// A Store in a local folder, with one file to an object.
#pragma once

#include <utility>

#include "store/store.h"

namespace tuppence {

class FolderStore final : public Store {
 public:
  explicit FolderStore(fs::path root) : root_(std::move(root)) {}

  [[nodiscard]] std::string uri() const override { return root_; }
  [[nodiscard]] bool is_remote() const override { return false; }
  [[nodiscard]] Result<std::optional<ObjectInfo>> find(std::string_view key) const override;
  [[nodiscard]] Result<std::string> get(std::string_view key) const override;
  [[nodiscard]] Result<> read(std::string_view key, std::uint64_t offset, std::span<char> buffer,
                              const std::stop_token& stop) const override;
  [[nodiscard]] Result<std::vector<ObjectInfo>> list(std::string_view folder) const override;
  Result<bool> create(std::string_view key, std::string_view content) override;
  Result<> put(std::string_view key, std::string_view content) override;
  Result<> put_file(std::string_view key, const fs::path& file) override;
  Result<> remove(std::string_view key) override;
  Result<> remove_drafts(std::string_view folder) override;

 private:
  fs::path root_;
};

}  // namespace tuppence
