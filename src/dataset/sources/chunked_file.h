// Reads a file of any size from front to back, with several ranges under way at once.
#pragma once

#include <cstdint>
#include <future>
#include <map>
#include <string>
#include <string_view>
#include <utility>

#include "dataset/sources/source_file.h"

namespace tuppence {

class ChunkedFile {
 public:
  explicit ChunkedFile(SourceFile file) : file_(std::move(file)) {}

  [[nodiscard]] const SourceFile& file() const { return file_; }

  /// Some bytes from `offset`, or none at the end. They last until the next call.
  Result<std::string_view> read_from(std::uint64_t offset);

 private:
  SourceFile file_;
  std::map<std::uint64_t, std::shared_future<Result<std::string>>> chunks_;
};

}  // namespace tuppence
