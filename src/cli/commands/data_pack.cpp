// tuppence data pack

#include "base/host.h"
#include "base/json.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/terminal.h"
#include "dataset/pack.h"
#include "job/job_values.h"

namespace tuppence {
namespace {

Result<Packed> pack_with_progress(const Arguments& arguments) {
  constexpr std::int64_t kMostThreads = 256;
  const auto threads = TRY(arguments.parsed("--threads", parse_count)).value_or(usable_cpus());
  ProgressBar bar("Packing");
  return pack(
      arguments.text("SOURCE"), arguments.text("URI"),
      {.threads = static_cast<int>(std::min(threads, kMostThreads)),
       .strict = arguments.has("--strict"),
       .on_progress = [&](std::size_t done, std::size_t files) { bar.update(done, files); }});
}

Result<Reply> data_pack(const Arguments& arguments) {
  const auto [uri, version, manifest, skipped] = TRY(pack_with_progress(arguments));
  Json skipped_json = Json::array();
  for (const auto& [path, reason] : skipped) {
    skipped_json.push_back({{"path", path}, {"reason", reason}});
    remark(one_line(fmt::format("warning: skipped {}: {}", path, reason), 1000));
  }
  if (!skipped.empty()) remark("To include a skipped file, mend or move it and pack again.");

  return Reply{
      dump_json({{"uri", uri},
                 {"version", version.number},
                 {"samples", manifest.samples()},
                 {"classes", manifest.classes},
                 {"bytes", manifest.bytes()},
                 {"skipped", skipped_json}}),
      fmt::format("Packed {} in {} ({}) as v{}:\n{}\n", count_of(manifest.samples(), "picture"),
                  count_of(manifest.classes.size(), "class", "classes"),
                  to_string(Bytes{manifest.bytes()}), version.number, uri)};
}

}  // namespace

Command data_pack_command() {
  using Kind = Parameter::Kind;
  return {"data pack",
          "Pack class folders of JPEG and PNG files into a dataset version",
          {{Kind::kRequired, "SOURCE", "A folder with one folder of pictures for each class"},
           {Kind::kRequired, "URI", "The dataset's folder"},
           {Kind::kFlag, "--strict", "Fail at a damaged picture, instead of skipping it"},
           {Kind::kOptional, "--threads", "Default: all usable CPUs", "N"}},
          data_pack};
}

}  // namespace tuppence
