#include "control/job_folder.h"

#include "base/folder.h"
#include "base/json.h"
#include "job/assignment.h"

namespace tuppence {
namespace {

constexpr int kFormat = 1;
constexpr const char* kInheritedFile = "environment.json";

struct Inherited {
  Environment variables;
};

TUPPENCE_JSON_FIELDS(Inherited, variables);

}  // namespace

Result<> JobFolder::write_inherited(const Environment& inherited) const {
  TRY(make_folder(path));
  return write_file(path / kInheritedFile, encode_stored(Inherited{inherited}, kFormat),
                    Readers::kOwnerOnly);
}

Result<Environment> JobFolder::read_inherited() const {
  return TRY(read_stored<Inherited>(path / kInheritedFile, kFormat)).variables;
}

Result<> JobFolder::forget_inherited() const { return remove_tree(path / kInheritedFile); }

Result<std::map<std::string, fs::path>> JobFolder::outputs() const {
  std::map<std::string, fs::path> files;
  for (const fs::path& attempt : TRY(numbered_entries(path / kOutputsFolder))) {
    for (const fs::path& file : TRY(list_files(attempt))) files[file] = attempt / file;
  }
  return files;
}

Result<fs::path> JobFolder::output(const std::string& name) const {
  const auto attempts = TRY(numbered_entries(path / kOutputsFolder));
  for (auto attempt = attempts.rbegin(); attempt != attempts.rend() && stays_inside(name);
       ++attempt) {
    std::error_code error;
    if (fs::is_regular_file(*attempt / name, error)) return *attempt / name;
  }
  return not_found("the job has no output {}", name);
}

}  // namespace tuppence
