#include "agent/script_link.h"

#include <algorithm>

#include "base/json.h"
#include "tracking/points.h"

namespace tuppence {
namespace {

constexpr int kProtocol = 1;

/// The keys of all messages together.
struct Message {
  std::string op;
  int protocol = kProtocol;
  int rank = 0;
  int world_size = 1;
  std::optional<std::int64_t> step;
  std::optional<std::int64_t> total;
  std::vector<std::pair<std::string, MetricValue>> values;
  bool continued = false;
  std::int64_t global_batch_size = 0;
};

TUPPENCE_JSON_FIELDS(Message, op, protocol, rank, world_size, step, total, values, continued,
                     global_batch_size);

}  // namespace

std::string ScriptReply::packet() const {
  if (error) return dump_json({{"error", error->text()}});
  return dump_json({{"due", due}, {"folder", folder ? Json(folder->native()) : Json()}});
}

ScriptLink::ScriptLink(Shelf shelf, std::optional<Duration> checkpoint_cost, JournalWriter& journal)
    : journal_(journal), reports_(journal), timing_(checkpoint_cost), desk_(std::move(shelf)) {}

void ScriptLink::take(const Packet& packet) {
  if (!packet.bytes) {
    hang_up(packet.client);
  } else if (const auto handled = handle(packet.client, *packet.bytes); !handled) {
    journal_.note("a message from the script was not understood: " + handled.error().message);
  }
}

void ScriptLink::give_notice() {
  has_notice_ = true;
  timing_.give_notice();
}

void ScriptLink::persisted(Instant now) {
  if (timing_.persisted(now) && timing_.has_told_of_notice()) has_published_since_notice_ = true;
}

ScriptFacts ScriptLink::facts() const {
  const auto asks = [](const auto& client) { return client.second.calls > 0; };
  return {.asks = std::ranges::any_of(clients_, asks),
          .was_told = timing_.has_told_of_notice(),
          .has_checkpointed = has_published_since_notice_,
          .is_mid_write = desk_.is_being_written()};
}

Result<> ScriptLink::handle(ClientId id, std::string_view bytes) {
  const auto message = TRY(parse_json_as<Message>(bytes));
  Client& client = clients_[id];
  if (message.op == "log") {
    decltype(Metrics::values) values;
    for (const auto& [name, value] : message.values) values.emplace_back(name, value.number);
    reports_.log(message.step, std::move(values), message.continued);
  } else if (message.op == "progress") {
    reports_.progress(message.step.value_or(0), message.total, steady_time());
  } else if (message.op == "batch") {
    reports_.set_global_batch(message.global_batch_size);
  } else if (message.op == "hello") {
    client.place = {message.rank, message.world_size};
    if (message.protocol > kProtocol)
      return failure("its tuppence package is newer than the agent");
  } else if (message.op == "due") {
    ++client.calls;
    const auto call = client.place.world_size > 1 ? client.calls : timing_.next_call();
    replies_.push_back({.client = id, .due = timing_.is_due(call, steady_time())});
  } else if (message.op == "restore") {
    reply(id, desk_.shelf().lend_newest());
  } else if (message.op == "begin") {
    reply(id, desk_.begin(id, client.place));
  } else if (message.op == "commit") {
    deliver(desk_.commit(id));
  } else {
    reply(id, failure("the agent does not know '{}'", message.op));
  }
  return {};
}

void ScriptLink::hang_up(ClientId id) {
  deliver(desk_.hang_up(id));
  clients_.erase(id);
  if (!facts().asks) timing_.forget_calls();
}

void ScriptLink::reply(ClientId id, const Result<std::optional<fs::path>>& folder) {
  replies_.push_back(folder ? ScriptReply{.client = id, .folder = *folder}
                            : ScriptReply{.client = id, .error = folder.error()});
}

void ScriptLink::deliver(const std::optional<Verdict>& verdict) {
  if (!verdict) return;
  if (verdict->cost) {
    journal_.add(Checkpointed{*verdict->cost});
    timing_.published(*verdict->cost, steady_time());
    has_published_since_notice_ = has_notice_;
    // Any step after this one would only be done again by the next attempt.
    if (has_notice_) return;
  }
  for (const ClientId client : verdict->waiting) {
    reply(client, verdict->cost.map([](Duration) { return std::optional<fs::path>(); }));
  }
}

}  // namespace tuppence
