#include "agent/ground/file_tree.h"

#include <algorithm>
#include <thread>

#include <fcntl.h>
#include <mntent.h>
#include <unistd.h>

#include "base/folder.h"

namespace tuppence {
namespace {

FileStatus status_of(const fs::path& path) {
  struct stat status{};
  if (::lstat(path.c_str(), &status) != 0 || S_ISDIR(status.st_mode)) return {status.st_mode};
  return {status.st_mode, status.st_size, status.st_ino,
          status.st_ctim.tv_sec * 1'000'000'000 + status.st_ctim.tv_nsec};
}

void add_folder(const fs::path& folder, const std::string& prefix,
                const std::set<std::string>& left_out, FileTree& tree) {
  for (const auto& entry : list_folder(folder).value_or(std::vector<fs::directory_entry>{})) {
    if (left_out.contains(entry.path().native())) continue;
    const FileStatus status = status_of(entry.path());
    if (status.mode == 0 || S_ISSOCK(status.mode)) continue;
    const std::string path = prefix + entry.path().filename().native();
    tree.emplace(path, status);
    if (status.is_folder()) add_folder(entry.path(), path + "/", left_out, tree);
  }
}

}  // namespace

FileTree list_tree(const fs::path& root, const std::set<std::string>& left_out) {
  FileTree tree;
  add_folder(root, "", left_out, tree);
  return tree;
}

void outwait(const FileTree& tree, const fs::path& scratch_file) {
  constexpr int kTries = 500;
  std::int64_t newest = 0;
  for (const auto& [path, status] : tree) newest = std::max(newest, status.changed_ns);
  for (int tries = 0; tries < kTries; ++tries) {
    ignore(File::open(scratch_file, O_WRONLY | O_CREAT));
    const bool has_passed = status_of(scratch_file).changed_ns > newest;
    ::unlink(scratch_file.c_str());
    if (has_passed) return;
    std::this_thread::sleep_for(std::chrono::milliseconds(4));
  }
}

std::string mark_of(const fs::path& path) {
  struct stat status{};
  if (::stat(path.c_str(), &status) != 0) return "";
  return fmt::format("{} {}.{}", S_ISDIR(status.st_mode) ? 0 : status.st_size,
                     status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
}

std::set<std::string> mount_points() {
  std::set<std::string> points;
  FILE* const table = ::setmntent("/proc/self/mounts", "r");
  if (table == nullptr) return points;
  while (const mntent* const mount = ::getmntent(table)) points.insert(mount->mnt_dir);
  ::endmntent(table);
  points.erase("/");
  return points;
}

}  // namespace tuppence
