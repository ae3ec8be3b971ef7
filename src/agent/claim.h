// Fences an old attempt out of a job's store. One that the server could not reach may still be
// running, and may still reach the store. So each later attempt writes "claims/ATTEMPT" in the
// job's place before it reads anything there, and no attempt publishes once it sees a higher
// number.
#pragma once

#include <optional>

#include "store/store.h"

namespace tuppence {

class Claim {
 public:
  /// `place` must outlive this.
  Claim(Store& place, int attempt) : place_(place), attempt_(attempt), is_staked_(attempt == 1) {}

  /// Stakes the claim if that is still to do. Fails if there is a newer one, or no answer.
  Result<> confirm();

  [[nodiscard]] bool is_superseded() const { return successor_.has_value(); }

 private:
  Result<> look_for_successor();

  Store& place_;
  int attempt_;
  bool is_staked_;  ///< The first attempt has nobody to keep out.
  std::optional<int> successor_;
};

}  // namespace tuppence
