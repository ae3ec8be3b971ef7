#include "dataset/lease.h"

#include <algorithm>
#include <condition_variable>

#include "base/diagnostics.h"
#include "base/json.h"
#include "base/random.h"

namespace tuppence {
namespace {

using namespace std::chrono_literals;

constexpr int kLeaseFormat = 1;
constexpr Duration kRenewEvery = 10s;

std::string prefix_of(Lease::Holder holder) {
  return fmt::format("{}/{}-", kLeaseFolder, holder == Lease::Holder::kWriter ? "writer" : "gc");
}

bool is_overdue(std::optional<Time> renewed) {
  return renewed && abs(wall_time() - *renewed) > kLeaseLife / 2;
}

}  // namespace

Lease::Lease(Store& store, Holder holder)
    : store_(store), holder_(holder), key_(prefix_of(holder) + random_hex(16)) {}

Lease::~Lease() {
  if (!renewer_.joinable()) return;
  renewer_ = {};
  ignore(store_.remove(key_));
}

Result<bool> Lease::try_hold() {
  TRY(renew());
  if (!renewer_.joinable()) {
    renewer_ = std::jthread([this](const std::stop_token& stop) {
      std::mutex unshared;
      std::unique_lock lock(unshared);
      std::condition_variable_any stopped;
      while (!stopped.wait_for(lock, stop, kRenewEvery, [&] { return stop.stop_requested(); })) {
        ignore(renew());
      }
    });
  }

  // Ages are by the store's clock, which our own lease tells: machines' clocks may differ.
  const std::vector<ObjectInfo> leases = TRY(store_.list(kLeaseFolder));
  const auto own = std::ranges::find(leases, key_, &ObjectInfo::key);
  const Holder rival = holder_ == Holder::kWriter ? Holder::kCollector : Holder::kWriter;
  bool is_clear = own != leases.end();
  for (auto other = leases.begin(); is_clear && other != leases.end(); ++other) {
    if (!other->key.starts_with(prefix_of(rival))) continue;
    is_clear = own->modified - other->modified > kLeaseLife;
    if (is_clear) ignore(store_.remove(other->key));
  }
  return is_clear;
}

Result<> Lease::hold() {
  if (is_held_ && !has_lapsed()) return {};
  for (int waits = 0; !TRY(try_hold()); ++waits) {
    if (waits == 10) {
      log_event(fmt::format("waiting for gc of {}; if it was killed, for up to {}", store_.uri(),
                            to_string(kLeaseLife)));
    }
    std::this_thread::sleep_for(200ms);
  }
  is_held_ = true;
  return {};
}

bool Lease::has_lapsed() const {
  const std::scoped_lock lock(mutex_);
  return has_lapsed_ || is_overdue(renewed_);
}

Result<> Lease::renew() {
  const Time began = wall_time();
  TRY(store_.put(key_, encode_stored(Json::object(), kLeaseFormat)));
  const std::scoped_lock lock(mutex_);
  has_lapsed_ |= is_overdue(renewed_);
  renewed_ = began;
  return {};
}

}  // namespace tuppence
