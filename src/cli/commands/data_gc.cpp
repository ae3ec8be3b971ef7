// tuppence data gc

#include "base/json.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/data_commands.h"
#include "dataset/gc.h"
#include "dataset/lease.h"

namespace tuppence {
namespace {

Result<Reply> data_gc(const Arguments& arguments) {
  const auto store = TRY(open_dataset_store(arguments));
  const GcOptions options{
      arguments.has("--dry-run"),
      TRY(arguments.parsed("--keep-unfinished", parse_duration)).value_or(kUnfinishedPackLife)};
  const auto [objects, bytes, kept, is_busy] = TRY(collect_garbage(*store, options));
  std::string text = fmt::format("{} {} ({})\n", options.dry_run ? "Would remove" : "Removed",
                                 count_of(objects, "object"), to_string(bytes));
  if (is_busy) {
    text = fmt::format("Removed nothing: a pack or an edit is at work, or was in the last {}.\n",
                       to_string(kLeaseLife));
  }
  if (kept > Bytes{}) {
    text += fmt::format(
        "Kept {} for interrupted packs to resume from. To free that too: --keep-unfinished 0\n",
        to_string(kept));
  }
  return Reply{
      dump_json(
          {{"objects", objects}, {"bytes", bytes}, {"kept_bytes", kept}, {"is_busy", is_busy}}),
      std::move(text)};
}

}  // namespace

Command data_gc_command() {
  using Kind = Parameter::Kind;
  return {"data gc",
          "Free the space that no version needs",
          {kDatasetParameter,
           {Kind::kFlag, "--dry-run", "Only say what would be removed"},
           {Kind::kOptional, "--keep-unfinished",
            "How long an interrupted pack can resume. Default: 7d", "TIME"}},
          data_gc};
}

}  // namespace tuppence
