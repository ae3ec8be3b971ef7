// tuppence metrics

#include <cmath>

#include "base/json.h"
#include "cli/commands.h"
#include "cli/connection.h"
#include "cli/terminal.h"

namespace tuppence {
namespace {

std::string summary_text(const Curves& curves) {
  if (curves.empty()) return "No metrics yet. A script records them with tuppence.log().\n";
  const auto text = [](double number) { return fmt::format("{:.5g}", number); };
  std::vector<std::vector<std::string>> rows{{"METRIC", "LAST", "AT STEP", "MIN", "MAX", "POINTS"}};
  for (const auto& [name, points] : curves) {
    double least = NAN;
    double greatest = NAN;
    for (const Point& point : points) {
      least = std::fmin(least, point.value.number);
      greatest = std::fmax(greatest, point.value.number);
    }
    rows.push_back({name, text(points.back().value.number), std::to_string(points.back().step),
                    text(least), text(greatest), std::to_string(points.size())});
  }
  return format_table(rows);
}

Result<Reply> metrics(const Arguments& arguments) {
  const Curves curves = TRY(TRY(connect_to_server()).metrics(TRY(arguments.job_id())));
  return arguments.wants_json() ? Reply{.json = dump_json(curves)}
                                : Reply{.text = summary_text(curves)};
}

}  // namespace

Command metrics_command() {
  return {"metrics",
          "Summarise a job's metrics; with --json, give every point",
          {kJobIdParameter},
          metrics};
}

}  // namespace tuppence
