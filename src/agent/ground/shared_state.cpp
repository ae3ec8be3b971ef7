#include "agent/ground/shared_state.h"

#include <array>
#include <set>

#include <fcntl.h>
#include <unistd.h>

#include "agent/ground/file_tree.h"
#include "agent/ground/variables.h"
#include "base/folder.h"
#include "base/text.h"

namespace tuppence {
namespace {

constexpr std::array kPackageRecords{"*.dist-info", "*.egg-info", "*.egg", "*.json"};
constexpr std::array kPointers{"*.pth", "*.egg-link", "__editable__*"};

std::vector<fs::path> entries_of(const fs::path& folder, const char* wildcard = "*") {
  std::vector<fs::path> paths;
  for (const auto& entry : list_folder(folder).value_or(std::vector<fs::directory_entry>{})) {
    if (is_among(std::array{wildcard}, entry.path().filename())) paths.push_back(entry.path());
  }
  return paths;
}

std::vector<fs::path> absolute_paths(std::string_view list, char separator) {
  std::vector<fs::path> paths;
  for (const std::string_view path : split(list, separator)) {
    if (path.starts_with('/')) paths.push_back(resolve_path(path));
  }
  return paths;
}

/// The folders that have a `bin` and a `lib`.
std::set<fs::path> prefixes(const Environment& environment, const std::vector<fs::path>& named) {
  const fs::path home = value_of(environment, "HOME", "/");
  std::set<fs::path> found{"/usr", "/usr/local",
                           value_of(environment, "PYTHONUSERBASE", (home / ".local").native())};
  for (const fs::path& folder : absolute_paths(value_of(environment, "PATH"), ':')) {
    found.insert(folder.parent_path());
    for (const fs::path& version : entries_of(folder.parent_path() / "versions"))
      found.insert(version);
  }
  const std::string known_to_conda = read_file(home / ".conda/environments.txt").value_or("");
  for (const fs::path& prefix : absolute_paths(known_to_conda, '\n')) {
    if (path_exists(prefix)) found.insert(prefix);
  }
  for (fs::path path : named) {
    for (; path.has_relative_path(); path = path.parent_path()) {
      if (path_exists(path / "pyvenv.cfg") || path_exists(path / "conda-meta")) found.insert(path);
    }
  }
  return found;
}

std::vector<fs::path> package_folders(const fs::path& prefix) {
  std::vector<fs::path> folders{prefix / "conda-meta"};
  for (const char* library : {"lib", "lib64"}) {
    for (const fs::path& python : entries_of(prefix / library, "python*")) {
      folders.push_back(python / "site-packages");
      folders.push_back(python / "dist-packages");
    }
  }
  return folders;
}

}  // namespace

Installed Installed::survey(const Environment& environment, const std::vector<fs::path>& named) {
  Installed installed;
  std::string all;
  const auto add = [&](const fs::path& path) {
    if (const auto mark = mark_of(path); !mark.empty()) all += path.native() + " " + mark + "\n";
  };
  add("/var/lib/dpkg/status");
  for (const fs::path& prefix : prefixes(environment, named)) {
    add(prefix / "bin");
    for (const fs::path& folder : package_folders(prefix)) {
      for (const fs::path& entry : entries_of(folder)) {
        const bool is_pointer = is_among(kPointers, entry.filename());
        if (is_pointer) installed.pointers.push_back(entry);
        if (is_pointer || is_among(kPackageRecords, entry.filename())) add(entry);
      }
    }
  }
  installed.digest = Digest::of(all);
  return installed;
}

LastSetup::LastSetup(fs::path folder, const Digest& key)
    : folder_(std::move(folder)), key_(key.hex()) {
  const std::string boot = read_file("/proc/sys/kernel/random/boot_id").value_or("");
  const std::string name = fmt::format("{}-{}", key_, Digest::of(boot).short_hex());
  finished_ = folder_ / name;
  begun_ = folder_ / fmt::format("{}-{}", name, ::getpid());
}

bool LastSetup::is_this() const { return path_exists(finished_); }

void LastSetup::begin() const {
  ignore(make_folder(folder_));
  forget_others();
  ignore(remove_tree(finished_));
  ignore(File::open(begun_, O_WRONLY | O_CREAT));
}

bool LastSetup::end(bool succeeded) const {
  forget_others();
  const bool was_alone = path_exists(begun_);
  ignore(succeeded ? move_path(begun_, finished_) : remove_tree(begun_));
  return was_alone;
}

void LastSetup::forget_others() const {
  for (const fs::path& mark : entries_of(folder_)) {
    if (!mark.filename().native().starts_with(key_)) ignore(remove_tree(mark));
  }
}

}  // namespace tuppence
