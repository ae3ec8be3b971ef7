// What most unit tests need: a scratch folder, and ways to look at a Result.
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "base/error.h"
#include "base/file.h"

namespace tuppence {

/// The value, or an exception that fails the test with the error's text.
template <class T>
T must(Result<T> result) {
  if (!result) throw std::runtime_error(result.error().text());
  return detail::unwrap(std::move(result));
}

template <class T>
std::string error_of(const Result<T>& result) {
  return result ? "(no error)" : result.error().text();
}

class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  [[nodiscard]] const fs::path& path() const { return path_; }
  fs::path operator/(const fs::path& relative) const { return path_ / relative; }

  /// Makes the parents too.
  void write(const fs::path& relative, std::string_view content) const;

 private:
  fs::path path_;
};

}  // namespace tuppence
