#include "job/records.h"

#include "base/json.h"

namespace tuppence {

TUPPENCE_JSON_NAMED(Outcome, kOutcomeNames);
void to_json(Json& json, const Began& /*value*/) { json = Json::object(); }
void from_json(const Json& /*json*/, Began& /*value*/) {}

TUPPENCE_JSON_FIELDS(Running, resumed);
TUPPENCE_JSON_FIELDS(Metrics, step, values);
TUPPENCE_JSON_FIELDS(Progress, step, total, global_batch);
TUPPENCE_JSON_FIELDS(Checkpointed, cost);
TUPPENCE_JSON_FIELDS(Ended, outcome, exit_code, reason);

}  // namespace tuppence
