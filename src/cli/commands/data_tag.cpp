// tuppence data tag

#include "base/json.h"
#include "cli/commands.h"
#include "cli/data_commands.h"
#include "dataset/tags.h"

namespace tuppence {
namespace {

Result<Reply> data_tag(const Arguments& arguments) {
  const std::string given = arguments.text("TAG");
  const std::string name = given.substr(given.starts_with('@') ? 1 : 0);
  if (arguments.has("--remove")) {
    TRY(remove_tag(*TRY(open_dataset_store(arguments)), name));
    return Reply{dump_json({{"tag", name}}), fmt::format("Removed the tag {}\n", name)};
  }
  const auto [store, version] = TRY(find_named_version(arguments));
  TRY(set_tag(*store, name, version.number));
  return Reply{
      dump_json({{"tag", name}, {"version", version.number}, {"uri", pinned_uri(*store, version)}}),
      fmt::format("{}@{} is now v{}\n", store->uri(), name, version.number)};
}

}  // namespace

Command data_tag_command() {
  using Kind = Parameter::Kind;
  return {"data tag",
          "Point a name such as prod at a version",
          {kVersionParameter,
           {Kind::kRequired, "TAG", "The name; it is moved if it exists"},
           {Kind::kFlag, "--remove", "Remove the tag"}},
          data_tag};
}

}  // namespace tuppence
