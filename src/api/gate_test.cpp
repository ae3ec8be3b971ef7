#include "api/gate.h"

#include "base/base_testing.h"

namespace tuppence {
namespace {

using namespace std::chrono_literals;

TEST(Gate, AdmitsOnlyTheWholeToken) {
  const Gate gate("secret");
  EXPECT_TRUE(gate.admits({.headers = {{"authorization", "Bearer secret"}}}));
  EXPECT_FALSE(gate.admits({.headers = {{"authorization", "Bearer secre"}}}));
  EXPECT_FALSE(gate.admits({.headers = {{"cookie", "Bearer secret"}}}));
}

TEST(Gate, ATicketIsGoodOnceAndBriefly) {
  Gate gate("secret");
  const std::string ticket = gate.issue_ticket(Instant(0s));
  const std::string late = gate.issue_ticket(Instant(0s));
  EXPECT_EQ(gate.redeem(ticket, Instant(1s)), "secret");
  EXPECT_FALSE(gate.redeem(ticket, Instant(1s)));
  EXPECT_FALSE(gate.redeem(late, Instant(3min)));
}

}  // namespace
}  // namespace tuppence
