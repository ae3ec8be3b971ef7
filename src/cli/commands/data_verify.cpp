// tuppence data verify

#include "base/json.h"
#include "cli/commands.h"
#include "cli/data_commands.h"
#include "dataset/verify.h"

namespace tuppence {
namespace {

Result<Reply> data_verify(const Arguments& arguments) {
  const auto [store, version] = TRY(find_named_version(arguments));
  ProgressBar bar("Verifying");
  const std::vector<Damage> found = TRY(verify_version(*store, version, shown_on(bar)));

  Json problems = Json::array();
  std::string text;
  for (const auto& [object, problem, samples] : found) {
    problems.push_back({{"object", object}, {"problem", problem}, {"samples", samples}});
    text += fmt::format("{}/{}: {}\n", store->uri(), object, problem);
    for (const std::string& key : samples) text += "  " + one_line(key) + "\n";
  }
  text += found.empty() ? fmt::format("All of v{} is sound.\n", version.number)
                        : fmt::format(
                              "Delete any damaged file, and restore it with: tuppence data pack "
                              "--repair SOURCE {}\n",
                              store->uri());
  return Reply{
      dump_json(
          {{"uri", pinned_uri(*store, version)}, {"ok", found.empty()}, {"problems", problems}}),
      std::move(text), found.empty() ? 0 : 1};
}

}  // namespace

Command data_verify_command() {
  return {"data verify",
          "Read all of a version, and check every byte",
          {kVersionParameter},
          data_verify};
}

}  // namespace tuppence
