// Keeps gc and writers apart, with nothing but the store between them.
//
// A writer relies on objects that no version names yet, its own and any that it finds in place. So
// each side first stores a lease, and then looks for the other's: at least one sees the other. A
// writer waits for a collector, and a collector gives way. A lease is renewed in the background,
// and that of a process that has died runs out.
#pragma once

#include <cstdint>
#include <mutex>
#include <optional>
#include <string>
#include <thread>

#include "store/store.h"

namespace tuppence {

inline constexpr const char* kLeaseFolder = "leases";
inline constexpr Duration kLeaseLife = std::chrono::minutes(2);

class Lease {
 public:
  enum class Holder : std::uint8_t { kWriter, kCollector };

  /// Stores nothing yet.
  Lease(Store& store, Holder holder);
  Lease(const Lease&) = delete;
  Lease& operator=(const Lease&) = delete;
  ~Lease();

  /// Takes the lease, and says whether no holder of the other kind has one.
  Result<bool> try_hold();

  /// Takes it, and waits for those of the other kind to end. Once held, a repeat does nothing
  /// unless the lease has lapsed.
  Result<> hold();

  /// Whether others may ever have taken it for dead, as after a laptop's sleep.
  [[nodiscard]] bool has_lapsed() const;

 private:
  Result<> renew();

  Store& store_;
  Holder holder_;
  std::string key_;
  bool is_held_ = false;

  mutable std::mutex mutex_;
  std::optional<Time> renewed_;
  bool has_lapsed_ = false;
  std::jthread renewer_;
};

}  // namespace tuppence
