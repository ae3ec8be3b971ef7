#include "agent/ground/tree_changes.h"

#include <algorithm>
#include <cstring>
#include <ranges>

#include <fcntl.h>
#include <unistd.h>

#include "base/folder.h"
#include "base/json.h"
#include "base/text.h"

namespace tuppence {

TUPPENCE_JSON_FIELDS(MadeFile, path, mode, size, target, names_attempt, is_compiled);
TUPPENCE_JSON_FIELDS(TreeChanges, attempt_folder, removed, made);

namespace {

constexpr std::int64_t kLargestToRewrite = 256 << 20;

std::string with_slash(const fs::path& folder) { return (folder / "").native(); }

fs::path copy_of(const TreeChanges& changes, const MadeFile& file, const fs::path& copies) {
  return copies / std::to_string(&file - changes.made.data());
}

bool holds(std::string_view text, std::string_view part) {
  return ::memmem(text.data(), text.size(), part.data(), part.size()) != nullptr;
}

bool holds_any(std::string_view text, const std::vector<std::string>& parts) {
  return std::ranges::any_of(parts, [&](const std::string& part) { return holds(text, part); });
}

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  for (auto at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

Result<> examine(MadeFile& made, const fs::path& path, const std::string& attempt_folder,
                 const std::vector<std::string>& secrets) {
  std::size_t overlap = attempt_folder.size();
  for (const std::string& secret : secrets) overlap = std::max(overlap, secret.size());
  const File file = TRY(File::open(path, O_RDONLY));
  bool is_text = true;
  for (std::string window;;) {
    const std::string part = TRY(file.read_some()).value_or("");
    if (part.empty()) break;
    if (window.empty())
      made.is_compiled = part.starts_with("\177ELF") || part.starts_with("!<arch>");
    is_text = is_text && part.find('\0') == std::string::npos;
    window.erase(0, window.size() - std::min(window.size(), overlap)).append(part);
    if (holds_any(window, secrets)) return failure("{} holds a secret", made.path);
    made.names_attempt = made.names_attempt || holds(window, attempt_folder);
  }
  if (made.path.ends_with(".pyc")) made.names_attempt = false;  // Python mends that as it loads.
  if (made.names_attempt && (made.size > kLargestToRewrite || !(is_text || made.is_compiled))) {
    return failure("{} holds the path of the job's folder", made.path);
  }
  return {};
}

/// The copy keeps the time. Where the file system can, the two share their blocks until one
/// changes.
Result<> copy_content(const fs::path& from, const fs::path& to) {
  const File source = TRY(File::open(from, O_RDONLY));
  const File copy = TRY(File::open(to, O_WRONLY | O_CREAT | O_EXCL, 0600));
  constexpr std::size_t kStep = 1 << 30;
  while (::copy_file_range(source.descriptor(), nullptr, copy.descriptor(), nullptr, kStep, 0) >
         0) {
  }
  // That does not work between all file systems.
  for (std::string part; !(part = TRY(source.read_some()).value_or("")).empty();) {
    TRY(copy.write(part));
  }
  std::error_code error;
  fs::last_write_time(to, fs::last_write_time(from, error), error);
  return {};
}

Result<> make_file(const MadeFile& file, const fs::path& copy, const fs::path& path,
                   const std::string& old_folder, std::string new_folder) {
  if (!file.names_attempt) return copy_content(copy, path);
  if (file.is_compiled) new_folder.resize(old_folder.size(), '/');
  return TRY(File::open(path, O_WRONLY | O_CREAT | O_EXCL, 0600))
      .write(replaced(TRY(read_file(copy)), old_folder, new_folder));
}

}  // namespace

Bytes TreeChanges::size() const {
  constexpr std::uint64_t kBlock = 4096;
  Bytes total;
  for (const MadeFile& file : made) total += Bytes{file.size + kBlock};
  return total;
}

TreeChanges changes_between(const FileTree& before, const FileTree& after,
                            const fs::path& attempt_folder) {
  TreeChanges changes{with_slash(attempt_folder)};
  for (const auto& [path, status] : before) {
    const auto now = after.find(path);
    if (now == after.end() || now->second.is_folder() != status.is_folder()) {
      changes.removed.push_back(path);
    }
  }
  for (const auto& [path, status] : after) {
    const auto old = before.find(path);
    if (old == before.end() || old->second != status) {
      changes.made.push_back({path, status.mode, status.size});
    }
  }
  return changes;
}

Result<> keep_changes(TreeChanges& changes, const fs::path& root, const fs::path& copies,
                      const std::vector<std::string>& secrets) {
  TRY(make_folder(copies));
  for (MadeFile& file : changes.made) {
    const fs::path path = root / file.path;
    std::error_code not_a_link;
    file.target = fs::read_symlink(path, not_a_link);
    if (holds_any(file.path, secrets) || holds_any(file.target, secrets)) {
      return failure("a secret is in the name of a file");
    }
    if (S_ISDIR(file.mode) || S_ISLNK(file.mode)) continue;
    if (!S_ISREG(file.mode)) return failure("{} is no ordinary file", file.path);
    TRY(examine(file, path, changes.attempt_folder, secrets));
    TRY(copy_content(path, copy_of(changes, file, copies)));
  }
  return {};
}

bool can_replay(const TreeChanges& changes, const fs::path& copies,
                const fs::path& attempt_folder) {
  const bool path_fits = with_slash(attempt_folder).size() <= changes.attempt_folder.size();
  return std::ranges::all_of(changes.made, [&](const MadeFile& file) {
    if (file.names_attempt && file.is_compiled && !path_fits) return false;
    std::error_code error;
    return !S_ISREG(file.mode) ||
           std::cmp_equal(fs::file_size(copy_of(changes, file, copies), error), file.size);
  });
}

Result<> replay(const TreeChanges& changes, const fs::path& copies, const fs::path& root,
                const fs::path& attempt_folder) {
  for (const std::string& path : changes.removed | std::views::reverse) {
    TRY(remove_tree(root / path));
  }
  const std::string new_folder = with_slash(attempt_folder);
  const auto now = fs::file_time_type::clock::now();
  for (const MadeFile& file : changes.made) {
    const fs::path path = root / file.path;
    if (S_ISDIR(file.mode)) {
      TRY(make_folder(path));
      continue;
    }
    ::unlink(path.c_str());
    if (S_ISLNK(file.mode)) {
      const std::string target = replaced(file.target, changes.attempt_folder, new_folder);
      if (::symlink(target.c_str(), path.c_str()) != 0) return os_error("make", path.native());
      continue;
    }
    TRY(make_file(file, copy_of(changes, file, copies), path, changes.attempt_folder, new_folder));
    // For `make`, what was built must be newer than the fresh snapshot. For Python's bytecode to
    // hold, its source must be as old as it was.
    std::error_code error;
    if (!file.path.ends_with(".py")) fs::last_write_time(path, now, error);
  }
  for (const MadeFile& file : changes.made | std::views::reverse) {
    if (!S_ISLNK(file.mode)) ::chmod((root / file.path).c_str(), file.mode & ALLPERMS);
  }
  return {};
}

}  // namespace tuppence
