#include "agent/ground/setup_result.h"

#include <algorithm>

#include "base/json.h"

namespace tuppence {

TUPPENCE_JSON_FIELDS(Trace, kind, mark);
TUPPENCE_JSON_FIELDS(SetupResult, work, image, traces);

namespace {

constexpr int kFormat = 1;
constexpr const char* kResultFile = "result.json";

}  // namespace

bool Trace::holds(std::string_view mark_now, bool is_last) const {
  const bool is_exact = kind == Kind::kRead || (kind == Kind::kChanged && !is_last);
  return is_exact ? mark_now == mark : mark_now.empty() == mark.empty();
}

bool SetupResult::holds(const std::vector<std::string>& marks, bool is_last) const {
  // One that made nothing in its folder did its work elsewhere, where another may have undone it.
  const auto is_bytecode = [](const MadeFile& file) {
    return file.path.find("__pycache__") != std::string::npos;
  };
  if (!is_last && std::ranges::all_of(work.made, is_bytecode)) return false;
  return std::ranges::equal(traces, marks, [&](const Trace& trace, const std::string& mark) {
    return trace.holds(mark, is_last);
  });
}

Result<> SetupResult::write(const fs::path& entry) const {
  const std::string text = encode_stored(*this, kFormat);
  if (text.find("\uFFFD") != std::string::npos) return failure("a file's name is not UTF-8");
  return write_file(entry / kResultFile, text);
}

Result<SetupResult> SetupResult::read(const fs::path& entry) {
  return read_stored<SetupResult>(entry / kResultFile, kFormat);
}

}  // namespace tuppence
