#include "api/gate.h"

#include "base/digest.h"
#include "base/random.h"

namespace tuppence {

bool Gate::admits(const HttpRequest& request) const {
  // Comparing digests takes a time that tells nothing of the token.
  return Digest::of(header(request.headers, "authorization")) == Digest::of("Bearer " + token_);
}

std::string Gate::issue_ticket(Instant now) {
  std::erase_if(expiry_by_ticket_, [&](const auto& ticket) { return ticket.second < now; });
  std::string ticket = random_hex(32);
  expiry_by_ticket_[ticket] = now + std::chrono::minutes(2);
  return ticket;
}

std::optional<std::string> Gate::redeem(const std::string& ticket, Instant now) {
  const auto taken = expiry_by_ticket_.extract(ticket);
  if (taken.empty() || taken.mapped() < now) return std::nullopt;
  return token_;
}

}  // namespace tuppence
