#include "agent/claim.h"

#include "agent/shelf.h"
#include "base/text.h"

namespace tuppence {
namespace {

constexpr const char* kClaimsFolder = "claims";
constexpr const char* kContent = R"({"format":1})";

}  // namespace

Result<> Claim::confirm() {
  if (!is_staked_) {
    TRY(place_.put(fmt::format("{}/{}", kClaimsFolder, Shelf::prefix_of(attempt_)), kContent));
    is_staked_ = true;
  }
  if (!successor_) TRY(look_for_successor());
  if (successor_) return conflict("attempt {} has taken over", *successor_);
  return {};
}

Result<> Claim::look_for_successor() {
  for (const ObjectInfo& claim : TRY(place_.list(kClaimsFolder))) {
    const auto number = parse_number<int>(split(claim.key, '/').back());
    if (number > attempt_) successor_ = number;
  }
  return {};
}

}  // namespace tuppence
