#include "agent/group/dialler.h"

#include <utility>

#include "agent/group/sockets.h"
#include "base/text.h"

namespace tuppence {
namespace {

using namespace std::chrono_literals;

constexpr Duration kRedialInterval = 40ms;
constexpr Duration kLongestCall = 3s;
constexpr Duration kLookUpInterval = 1s;

/// Time enough for a better address to be dialled again, in case the leader has only just come.
constexpr Duration kWaitForBetter = 150ms;

}  // namespace

Dialler::Dialler(const std::vector<std::string>& hosts, std::string key, Calling calling)
    : key_(std::move(key)), calling_(calling) {
  for (const std::string& host : hosts) {
    Target& target = targets_.emplace_back(Target{host});
    if (const auto address = IpAddress::parse(host)) {
      add_numbers(target, *address);
      look_up_at_ = steady_time() + kLookUpInterval;  // It may never be needed.
    }
  }
}

std::vector<int> Dialler::descriptors() const {
  std::vector<int> all;
  for (const Target& target : targets_) {
    for (const Number& number : target.numbers) {
      if (number.handshake && !number.proved_at) all.push_back(number.handshake->descriptor());
    }
  }
  return all;
}

std::optional<Answered> Dialler::advance(Instant now) {
  look_names_up(now);
  Number* best = nullptr;
  bool is_first_choice = false;
  for (Target& target : targets_) {
    for (Number& number : target.numbers) {
      if (const auto tried = try_number(number, now); !tried) {
        target.trouble = tried.error().message;
        number.handshake.reset();
      }
      if (!number.proved_at || best != nullptr) continue;
      best = &number;
      is_first_choice = &target == &targets_.front();
    }
  }
  if (best == nullptr) return std::nullopt;
  if (!is_first_choice && now - *best->proved_at < kWaitForBetter) return std::nullopt;
  if (best->handshake->choose(calling_))
    return Answered{best->handshake->take_socket(), best->address};
  best->handshake.reset();
  best->proved_at.reset();
  return std::nullopt;
}

std::string Dialler::troubles() const {
  std::vector<std::string> all;
  all.reserve(targets_.size());
  for (const Target& target : targets_) all.push_back(target.host + ": " + target.trouble);
  return join(all, "; ");
}

void Dialler::add_numbers(Target& target, const IpAddress& address) const {
  for (const Port port : ports_for(key_)) target.numbers.push_back({address, port});
}

void Dialler::look_names_up(Instant now) {
  if (now < look_up_at_) return;
  for (Target& target : targets_) {
    if (!target.numbers.empty()) continue;
    const auto addresses = Resolver().resolve(target.host, {kLookUpInterval});
    if (!addresses) target.trouble = addresses.error().message;
    for (const IpAddress& address : addresses.value_or(std::vector<IpAddress>{})) {
      add_numbers(target, address);
    }
  }
  look_up_at_ = steady_time() + kLookUpInterval;
}

Result<> Dialler::try_number(Number& number, Instant now) const {
  if (number.proved_at) return {};
  if (!number.handshake) {
    if (now - number.dialled_at < kRedialInterval) return {};
    number.dialled_at = now;
    File socket = TRY(begin_connecting(number.address, number.port));
    number.handshake.emplace(std::move(socket), key_);
  }
  if (TRY(number.handshake->call())) {
    number.proved_at = now;
  } else if (now - number.dialled_at >= kLongestCall) {
    return failure("no answer");
  }
  return {};
}

}  // namespace tuppence
