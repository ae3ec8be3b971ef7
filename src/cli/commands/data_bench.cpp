// tuppence data bench

#include "base/json.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/data_commands.h"
#include "job/job_values.h"
#include "loader/bench_limit.h"

namespace tuppence {
namespace {

Result<int> parse_small_count(std::string_view text) {
  constexpr std::int64_t kMost = 1'000'000;
  const auto count = parse_count(text);
  if (count && *count <= kMost) return static_cast<int>(*count);
  return bad_input("'{}' is not a whole number from 1 to {}", text, kMost);
}

Result<BenchSettings> read_settings(const Arguments& arguments) {
  const BenchSettings usual;
  const auto count = [&](std::string_view name) {
    return arguments.parsed(name, parse_small_count);
  };
  return BenchSettings{
      .threads = TRY(count("--threads")),
      .batch_size = TRY(count("--batch-size")).value_or(usual.batch_size),
      .size = TRY(count("--size")).value_or(usual.size),
      .time = TRY(arguments.parsed("--seconds", parse_duration)).value_or(usual.time)};
}

Result<Reply> data_bench(const Arguments& arguments) {
  const BenchSettings settings = TRY(read_settings(arguments));
  const BenchResult result = TRY(bench_loader(arguments.text("URI"), settings));
  const LoaderStats& stats = result.stats;
  const auto images = static_cast<double>(stats.samples);
  const double images_per_s = images / to_seconds(result.time);
  const double bytes_per_s = static_cast<double>(stats.bytes.count) / to_seconds(result.time);
  const double cpu_ms = 1000 * to_seconds(result.cpu_time) / images;
  const double fetch = result.share_of(stats.fetch);
  const double decode = result.share_of(stats.decode + stats.augment);
  const double waiting = result.share_of(stats.idle);
  const Bottleneck verdict = find_limit(result);

  const Json json{{"uri", result.uri},
                  {"threads", result.threads},
                  {"batch_size", settings.batch_size},
                  {"size", settings.size},
                  {"images", stats.samples},
                  {"seconds", result.time},
                  {"epochs", result.epochs},
                  {"images_per_s", images_per_s},
                  {"bytes_per_s", bytes_per_s},
                  {"cpu_ms_per_image", cpu_ms},
                  {"first_batch_s", result.first_batch},
                  {"peak_memory_bytes", result.peak_memory},
                  {"time", {{"fetch", fetch}, {"decode", decode}, {"waiting", waiting}}},
                  {"with_entry_points", result.share_with_entry_points()},
                  {"limit", kLimitNames.of(verdict.limit)},
                  {"verdict", verdict.text}};
  std::string text = format_table({
      {"URI", result.uri},
      {"Job", fmt::format("Shuffle, RandomResizedCrop({}), flip; batches of {} on {}",
                          settings.size, settings.batch_size, count_of(result.threads, "thread"))},
      {"Speed", fmt::format("{} a second, {}/s", count_of(std::llround(images_per_s), "image"),
                            to_string(Bytes{static_cast<std::uint64_t>(bytes_per_s)}))},
      {"CPU", fmt::format("{:.3f} ms an image", cpu_ms)},
      {"First batch", to_string(result.first_batch)},
      {"Peak memory", to_string(result.peak_memory)},
      {"Threads' time", fmt::format("{:.0f}% fetch, {:.0f}% decode, {:.0f}% waiting", 100 * fetch,
                                    100 * decode, 100 * waiting)},
      {"Entry points", fmt::format("{:.0f}% of pictures", 100 * result.share_with_entry_points())},
  });
  text += "\n" + verdict.text + "\n";
  if (result.is_remote && result.epochs > 1) {
    text +=
        "It went past one epoch. To time the store and not the disk cache, set "
        "TUPPENCE_CACHE_SIZE=0.\n";
  }
  return Reply{dump_json(json), std::move(text)};
}

}  // namespace

Command data_bench_command() {
  using Kind = Parameter::Kind;
  return {
      "data bench",
      "Time the loader on a dataset, and say what limits it",
      {kVersionParameter,
       {Kind::kOptional, "--threads", "Default: as for a loader", "N"},
       {Kind::kOptional, "--batch-size", "Default: 64", "N"},
       {Kind::kOptional, "--size", "Of the crops. Default: 224", "N"},
       {Kind::kOptional, "--seconds", "How long to go on after the first batch. Default: 5", "S"}},
      data_bench};
}

}  // namespace tuppence
