// tuppence data diff

#include "base/json.h"
#include "cli/commands.h"
#include "cli/data_commands.h"
#include "dataset/dataset_uri.h"
#include "dataset/diff.h"

namespace tuppence {
namespace {

Result<std::shared_ptr<const Dataset>> open_whole(const std::string& uri) {
  TRY(DatasetUri::parse_whole(uri));
  return Dataset::open(uri);
}

/// The count, and then the first few.
std::string section(std::string_view title, const std::vector<std::string>& lines) {
  constexpr std::size_t kShown = 20;
  if (lines.empty()) return "";
  std::string text = fmt::format("{}: {}\n", title, lines.size());
  for (const std::string& line : std::span(lines).first(std::min(lines.size(), kShown))) {
    text += "  " + one_line(line) + "\n";
  }
  return lines.size() > kShown ? text + "  ... (--json lists them all)\n" : text;
}

Result<Reply> data_diff(const Arguments& arguments) {
  const auto before = TRY(open_whole(arguments.text("OLD")));
  const std::string other = arguments.text("NEW");
  const bool is_version_alone = other.empty() || other.starts_with('@');
  const auto after = TRY(open_whole(is_version_alone ? before->store().uri() + other : other));
  const DatasetDiff diff = TRY(diff_datasets(*before, *after));

  Json relabelled = Json::array();
  std::vector<std::string> lines;
  for (const auto& [key, from, to] : diff.relabelled) {
    relabelled.push_back({{"key", key}, {"from", from}, {"to", to}});
    lines.push_back(
        fmt::format("{}: {} -> {}", key, from.value_or("no class"), to.value_or("no class")));
  }
  std::string text = section("Added", diff.added) + section("Removed", diff.removed) +
                     section("Changed", diff.changed) + section("Relabelled", lines);
  if (text.empty()) text = "The samples are the same.\n";
  const bool classes_differ = before->manifest().classes != after->manifest().classes;
  if (classes_differ) text += "The lists of classes differ.\n";
  return Reply{dump_json({{"old", before->uri()},
                          {"new", after->uri()},
                          {"added", diff.added},
                          {"removed", diff.removed},
                          {"changed", diff.changed},
                          {"relabelled", relabelled},
                          {"classes_differ", classes_differ}}),
               std::move(text)};
}

}  // namespace

Command data_diff_command() {
  using Kind = Parameter::Kind;
  return {"data diff",
          "List the samples that differ between two versions",
          {{Kind::kRequired, "OLD", "A dataset version"},
           {Kind::kOptional, "NEW", "Another, or just its @version. Default: the latest"}},
          data_diff};
}

}  // namespace tuppence
