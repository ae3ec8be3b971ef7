// tuppence data edit

#include "base/json.h"
#include "cli/commands.h"
#include "cli/data_commands.h"
#include "cli/packing.h"
#include "dataset/edit.h"
#include "dataset/sources/source_file.h"

namespace tuppence {
namespace {

template <class Parse>
Result<KeyList> read_list(const Arguments& arguments, std::string_view option, const Parse& parse) {
  if (!arguments.has(option)) return KeyList{};
  const std::string address = arguments.text(option);
  return parse(TRY(TRY(FileFinder().name(address)).read()), address);
}

Result<Edited> edit_with_progress(const Arguments& arguments) {
  if (!arguments.has("--relabel") && !arguments.has("--remove") && !arguments.has("--add")) {
    return bad_input("there is nothing to do").with_remedy("Give --relabel, --remove or --add.");
  }
  if (arguments.has("--max-side") && !arguments.has("--add")) {
    return bad_input("--max-side applies only to the pictures of --add")
        .with_remedy("To shrink a whole dataset, pack its source again with --max-side.");
  }
  Edit edit;
  edit.relabel = TRY(read_list(arguments, "--relabel", parse_relabel_list));
  edit.remove = TRY(read_list(arguments, "--remove", parse_remove_list));
  if (arguments.has("--add")) edit.add = arguments.text("--add");
  ProgressBar bar("Adding");
  return edit_dataset(arguments.text("URI"), edit, TRY(read_pack_options(arguments, bar)));
}

Result<Reply> data_edit(const Arguments& arguments) {
  const Edited edited = TRY(edit_with_progress(arguments));
  const auto [relabelled, removed, added, replaced] = edited.counts;
  Json json = report_published(edited);
  json.update(
      {{"relabelled", relabelled}, {"removed", removed}, {"added", added}, {"replaced", replaced}});
  return Reply{
      dump_json(json),
      fmt::format("Relabelled {}, removed {}, added {} and replaced {}, as v{}:\n{}\n", relabelled,
                  removed, added, replaced, edited.version.number, edited.uri)};
}

}  // namespace

Command data_edit_command() {
  using Kind = Parameter::Kind;
  return {
      "data edit", "Relabel, remove and add samples, as a new version",
      with_source_parameters({kVersionParameter,
                              {Kind::kOptional, "--relabel",
                               "Has the columns key and label, which is a class name", "CSV"},
                              {Kind::kOptional, "--remove", "Has one key on each line", "LIST"},
                              {Kind::kOptional, "--add",
                               "Class folders, or any other source that pack takes", "SOURCE"}}),
      data_edit};
}

}  // namespace tuppence
