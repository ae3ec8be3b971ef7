#include "agent/group/door.h"

#include <poll.h>

#include "agent/group/dialler.h"
#include "agent/group/sockets.h"
#include "agent/group/wire.h"
#include "base/base_testing.h"
#include "base/random.h"

namespace tuppence {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;
using Purpose = Calling::Purpose;

void await_input(const File& socket) {
  pollfd input{socket.descriptor(), POLLIN};
  ::poll(&input, 1, -1);
}

struct DoorTest : testing::Test {
  [[nodiscard]] File dial(Door& door, Purpose purpose) const {
    Dialler dialler({kLoopback}, key, {3, purpose});
    while (true) {
      EXPECT_TRUE(door.admit().empty());
      if (auto answered = dialler.advance(steady_time())) return std::move(answered->socket);
    }
  }

  /// Gives the leader's ends, and the follower's end of the connection for dispatches.
  [[nodiscard]] std::pair<Arrival, File> join(Door& door) const {
    File dispatches = dial(door, Purpose::kDispatches);
    const File files = dial(door, Purpose::kFiles);
    std::vector<Arrival> arrivals;
    while (arrivals.empty()) arrivals = door.admit();
    return {std::move(arrivals.front()), std::move(dispatches)};
  }

  std::string key = random_hex(32);
  IpAddress loopback = IpAddress::parse(kLoopback).value();
};

TEST_F(DoorTest, SilentStrangersOnEitherSideHoldNobodyUp) {
  const auto squatter = listen_on(ports_for(key).front());
  Door door = must(Door::open(key));
  EXPECT_NE(door.port(), ports_for(key).front());
  const File stranger = must(begin_connecting(loopback, door.port()));

  const auto [arrival, follower] = join(door);
  EXPECT_EQ(arrival.rank, 3);
  EXPECT_EQ(local_address(arrival.dispatches), loopback);
  EXPECT_EQ(interface_of(loopback), "lo");
}

TEST_F(DoorTest, AFollowerWithAnotherKeyIsTurnedAway) {
  Door door = must(Door::open(key));
  Handshake caller(must(begin_connecting(loopback, door.port())), "another attempt's");
  Result<bool> called = false;
  while (called && !*called) {
    EXPECT_TRUE(door.admit().empty());
    called = caller.call();
  }
  EXPECT_THAT(error_of(called), HasSubstr("hung up"));
}

TEST_F(DoorTest, AFollowerDoesNotTakeItsOwnProofForTheLeaders) {
  const Port port = must(free_port());
  const File listener = must(listen_on(port));
  Handshake caller(must(begin_connecting(loopback, port)), key);
  await_input(listener);
  const File echo = accept_from(listener).value();
  must(echo.write(std::string(32, '0')));
  std::string said;
  Result<bool> called = false;
  while (called && !*called) {
    called = caller.call();
    const std::string more = must(echo.read_some()).value_or("");
    if (!more.empty()) must(echo.write(more.substr(32)));
    said += more;
  }
  EXPECT_THAT(error_of(called), HasSubstr("does not have this attempt's key"));
  EXPECT_THAT(said, testing::Not(HasSubstr(key)));
}

TEST_F(DoorTest, AWireCarriesDispatchesAndTellsSilenceFromAClose) {
  Door door = must(Door::open(key));
  auto [arrival, socket] = join(door);
  Wire leader(std::move(arrival.dispatches), 1h);
  std::optional<Wire> follower(std::in_place, std::move(socket), 1h);

  const std::string bytes(300'000, '\xff');
  follower->send({Dispatch::Kind::kPacket, bytes, ClientId{7}});
  std::vector<Dispatch> received;
  while (received.empty()) received = must(leader.receive(steady_time()));
  EXPECT_EQ(received.front().text, bytes);
  EXPECT_EQ(received.front().client, ClientId{7});

  EXPECT_THAT(error_of(leader.receive(steady_time() + 1h)), HasSubstr("nothing has been heard"));
  follower.reset();
  await_input(leader.socket());
  EXPECT_THAT(error_of(leader.receive(steady_time())), HasSubstr("closed"));
}

}  // namespace
}  // namespace tuppence
