#include "agent/job_files.h"

#include <glob.h>
#include <sys/stat.h>

#include "base/folder.h"

namespace tuppence {
namespace {

std::vector<fs::path> expand(const fs::path& work, const std::string& pattern) {
  if (path_exists(work / pattern)) return {pattern};
  std::string escaped;
  for (const char c : work.native()) escaped += c == '/' ? std::string{c} : std::string{'\\', c};

  std::vector<fs::path> paths;
  glob_t matches{};
  if (::glob((escaped + "/" + pattern).c_str(), 0, nullptr, &matches) == 0) {
    for (const char* match : std::span(matches.gl_pathv, matches.gl_pathc)) {
      paths.push_back(fs::path(match).lexically_relative(work));
    }
  }
  ::globfree(&matches);
  return paths;
}

}  // namespace

std::optional<FileStamp> stamp_of(const fs::path& path) {
  struct stat status{};
  if (::stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
  const auto modified = std::chrono::seconds(status.st_mtim.tv_sec) +
                        floor<Duration>(std::chrono::nanoseconds(status.st_mtim.tv_nsec));
  return FileStamp{{status.st_dev, status.st_ino}, status.st_size, Time(modified)};
}

Result<FileStamps> find_files(const fs::path& work, const std::vector<std::string>& patterns) {
  FileStamps files;
  const auto add = [&](const fs::path& path) {
    if (const auto stamp = stamp_of(work / path)) files[path.lexically_normal()] = *stamp;
  };
  for (const std::string& pattern : patterns) {
    for (const fs::path& match : expand(work, pattern)) {
      add(match);
      if (!is_folder(work / match)) continue;
      for (const fs::path& file : TRY(list_files(work / match))) add(match / file);
    }
  }
  return files;
}

bool has_stamp(const FileStamps& files, const fs::path& path, const FileStamp& stamp) {
  const auto found = files.find(path);
  return found != files.end() && found->second == stamp;
}

}  // namespace tuppence
