// Every point of every metric, kept by attempt, so that steps repeated after a resume are not lost.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/sqlite.h"
#include "job/ids.h"
#include "tracking/points.h"

namespace tuppence {

inline constexpr const char* kMetricTablesV1 = R"(
  CREATE TABLE metrics (
    id INTEGER PRIMARY KEY,
    job INTEGER NOT NULL,
    name TEXT NOT NULL,
    latest BLOB NOT NULL,
    UNIQUE (job, name)
  );
  CREATE TABLE metric_chunks (
    id INTEGER PRIMARY KEY,
    metric INTEGER NOT NULL REFERENCES metrics ON DELETE CASCADE,
    attempt INTEGER NOT NULL,
    points BLOB NOT NULL
  );
  CREATE INDEX metric_chunks_by_metric ON metric_chunks (metric);
)";

/// Points by the name of their metric, in the order in which they were logged.
using Curves = std::map<std::string, std::vector<Point>>;

class MetricStore {
 public:
  explicit MetricStore(Database& database) : database_(database) {}

  /// Each curve must have a point.
  Result<> append(AttemptId attempt, const Curves& curves);

  /// With `buckets`, each curve is thinned as by thin_points.
  Result<Curves> read(JobId job, std::optional<int> buckets);

  Result<std::map<std::string, MetricValue>> latest(JobId job);

 private:
  Result<> append_points(std::int64_t metric, int attempt, std::span<const Point> points);

  Database& database_;
};

}  // namespace tuppence
