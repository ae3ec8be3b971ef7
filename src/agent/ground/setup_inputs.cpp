#include "agent/ground/setup_inputs.h"

#include <array>
#include <map>

#include "agent/ground/file_tree.h"
#include "agent/ground/setup_words.h"
#include "agent/ground/variables.h"
#include "base/folder.h"
#include "base/text.h"

namespace tuppence {
namespace {

/// Tools read these without being told to.
constexpr std::array kUsualFiles{
    "requirements*.txt", "constraints*.txt", "pyproject.toml", "setup.py", "setup.cfg",
    "environment*.y*ml", "*.lock",           "*-lock.*",       "Pipfile",  "pixi.toml",
    "uv.toml",           ".python-version",  "package.json"};
constexpr std::array kUsualVariables{
    "PATH",       "HOME",           "LD_LIBRARY_PATH", "VIRTUAL_ENV", "CONDA_PREFIX",
    "PYTHONPATH", "PYTHONUSERBASE", "PIP_*",           "UV_*",        "CC",
    "CXX",        "*FLAGS",         "CMAKE_*",         "CUDA_HOME",   "TORCH_CUDA_ARCH_LIST"};

constexpr std::int64_t kLargestScript = 256 << 10;

/// Follows mentions from the script to the files that it names, and on from those.
class Survey {
 public:
  Survey(const fs::path& work, const FileTree& tree, const Environment& environment)
      : work_(work), tree_(tree), environment_(environment) {
    for (const auto& [path, status] : tree) by_name_.emplace(fs::path(path).filename(), path);
  }

  void read(std::string_view text, Language language) {
    Mentions mentions = mentions_in(text, language, environment_);
    variables.merge(mentions.variables);
    outside.merge(mentions.paths);
    for (const std::string& name : mentions.names) {
      if (name == ".") take_all_under("");
      for (auto [it, end] = by_name_.equal_range(name); it != end; ++it) take(it->second);
    }
    for (const std::string& wildcard : mentions.wildcards) {
      if (!wildcards_.insert(wildcard).second) continue;
      for (const auto& [name, path] : by_name_) {
        if (is_among(std::array{wildcard.c_str()}, name)) take(path);
      }
    }
  }

  std::set<std::string> files;
  std::set<std::string> variables;
  std::set<std::string> outside;

 private:
  void take(const std::string& path) {
    if (!taken_.insert(path).second) return;
    files.insert(path);
    const FileStatus& status = tree_.at(path);
    if (status.is_folder()) {
      take_all_under(path + "/");
    } else if (status.is_link()) {
      const std::string target = resolve_path(work_ / path).lexically_relative(work_);
      if (tree_.contains(target)) take(target);
    } else if (status.size <= kLargestScript) {
      const std::string text = read_file(work_ / path).value_or("");
      if (!contains(text, '\0'))
        read(text, path.ends_with(".py") ? Language::kPython : Language::kShell);
    }
  }

  void take_all_under(const std::string& prefix) {
    for (auto it = tree_.lower_bound(prefix); it != tree_.end() && it->first.starts_with(prefix);
         ++it) {
      files.insert(it->first);
    }
  }

  const fs::path& work_;
  const FileTree& tree_;
  const Environment& environment_;
  std::multimap<std::string, std::string> by_name_;
  std::set<std::string> taken_;
  std::set<std::string> wildcards_;
};

Result<std::string> content_of(const fs::path& work, const std::string& path,
                               const FileStatus& status) {
  if (status.is_folder()) return "";
  if (!status.is_link()) return Digest::of(TRY(read_file(work / path))).hex();
  const fs::path target = resolve_path(work / path);
  return is_within(target, work) ? target.lexically_relative(work).native() : mark_of(target);
}

bool is_lasting(const fs::path& path) {
  return !is_within(path, "/dev") && !is_within(path, "/proc") && !is_within(path, "/sys");
}

}  // namespace

Result<SetupInputs> inputs_of_setup(const Assignment& assignment, const fs::path& work,
                                    const Environment& environment) {
  const JobSpec& spec = assignment.spec;
  const FileTree tree = list_tree(work);
  Survey survey(work, tree, environment);
  survey.read(spec.setup, Language::kShell);

  std::string all;
  const auto add = [&](std::string_view kind, std::string_view name, std::string_view value) {
    all += fmt::format("{} {} {} {} {}\n", kind, name.size(), name, value.size(), value);
  };
  add("setup", spec.image, spec.setup);
  for (const Gpu& gpu : assignment.share.gpus) add("gpu", gpu.model, "");
  for (const auto& [name, uri] : spec.data) add("data", name, uri);
  for (const auto& [name, value] : environment) {
    if (survey.variables.contains(name) || is_among(kUsualVariables, name)) add("env", name, value);
  }
  for (const auto& [path, status] : tree) {
    if (survey.files.contains(path) || is_among(kUsualFiles, fs::path(path).filename())) {
      add(status.is_executable() ? "program" : "file", path, TRY(content_of(work, path, status)));
    }
  }
  SetupInputs inputs{Digest::of(all)};
  std::ranges::copy_if(survey.outside, std::back_inserter(inputs.outside), is_lasting);
  return inputs;
}

}  // namespace tuppence
