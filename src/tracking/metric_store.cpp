#include "tracking/metric_store.h"

#include "base/wire.h"

namespace tuppence {
namespace {

/// A row for each point would be mostly overhead, so points trickle into the last chunk until it is
/// this large. Four such chunks fit in a page.
constexpr std::size_t kFullChunkBytes = 960;

}  // namespace

Result<> MetricStore::append(AttemptId attempt, const Curves& curves) {
  for (const auto& [name, points] : curves) {
    std::string latest;  // A REAL column would turn NaN into NULL.
    append_number(latest, points.back().value.number);
    const auto metric = TRY(database_.integer(
        R"(INSERT INTO metrics (job, name, latest) VALUES (?, ?, ?)
           ON CONFLICT (job, name) DO UPDATE SET latest = excluded.latest RETURNING id)",
        {attempt.job.number, name, Blob{latest}}));
    TRY(append_points(metric.value_or(0), attempt.number, points));
  }
  return {};
}

Result<> MetricStore::append_points(std::int64_t metric, int attempt,
                                    std::span<const Point> points) {
  std::optional<std::int64_t> open_chunk;
  std::vector<Point> joined;
  TRY(database_.for_each(
      "SELECT id, attempt, points FROM metric_chunks WHERE metric = ? ORDER BY id DESC LIMIT 1",
      {metric}, [&](const Row& row) -> Result<> {
        if (row.integer(1) != attempt || row.bytes(2).size() >= kFullChunkBytes) return {};
        open_chunk = row.integer(0);
        return unpack_points(row.bytes(2), attempt, joined);
      }));
  joined.insert(joined.end(), points.begin(), points.end());

  const std::string packed = pack_points(joined);
  if (open_chunk) {
    return database_.execute("UPDATE metric_chunks SET points = ? WHERE id = ?",
                             {Blob{packed}, *open_chunk});
  }
  return database_.execute("INSERT INTO metric_chunks (metric, attempt, points) VALUES (?, ?, ?)",
                           {metric, attempt, Blob{packed}});
}

Result<Curves> MetricStore::read(JobId job, std::optional<int> buckets) {
  Curves curves;
  TRY(database_.for_each(
      "SELECT id, name FROM metrics WHERE job = ?", {job.number},
      [&](const Row& metric) -> Result<> {
        std::vector<Point> points;
        TRY(database_.for_each(
            "SELECT attempt, points FROM metric_chunks WHERE metric = ? ORDER BY id",
            {metric.integer(0)}, [&](const Row& chunk) {
              return unpack_points(chunk.bytes(1), static_cast<int>(chunk.integer(0)), points);
            }));
        curves.emplace(metric.bytes(1),
                       buckets ? thin_points(points, *buckets) : std::move(points));
        return {};
      }));
  return curves;
}

Result<std::map<std::string, MetricValue>> MetricStore::latest(JobId job) {
  std::map<std::string, MetricValue> values;
  TRY(database_.for_each("SELECT name, latest FROM metrics WHERE job = ? AND length(latest) = 8",
                         {job.number}, [&](const Row& row) {
                           values.emplace(row.bytes(0),
                                          MetricValue{number_at<double>(row.bytes(1), 0)});
                           return Result<>{};
                         }));
  return values;
}

}  // namespace tuppence
