#include "agent/group/handshake.h"

#include <utility>

#include <openssl/crypto.h>
#include <sys/socket.h>

#include "base/digest.h"
#include "base/random.h"
#include "base/wire.h"

namespace tuppence {
namespace {

constexpr int kFirstPort = 20000;
constexpr int kPortCount = 9400;

constexpr std::size_t kNonceBytes = 32;
constexpr std::size_t kProofBytes = 64;
constexpr std::size_t kCallingAt = kNonceBytes + kProofBytes;
constexpr std::size_t kCallingBytes = sizeof(std::int32_t) + sizeof(Calling::Purpose);

constexpr std::string_view kLeader = "leader";
constexpr std::string_view kFollower = "follower";

/// The outer digest keeps anyone from extending the message.
std::string keyed_digest(std::string_view key, std::string_view message) {
  const Digest inner = Digest::of(fmt::format("{} {}", key, message));
  return Digest::of(fmt::format("{} {}", key, inner.hex())).hex();
}

}  // namespace

std::array<Port, 4> ports_for(std::string_view key) {
  Random random{checksum(keyed_digest(key, "ports"))};
  std::array<Port, 4> ports{};
  for (Port& port : ports) port = kFirstPort + random.below(kPortCount);
  return ports;
}

Handshake::Handshake(File socket, std::string key)
    : socket_(std::move(socket)), key_(std::move(key)), nonce_(random_hex(kNonceBytes)) {}

Result<std::optional<Calling>> Handshake::answer() {
  if (!std::exchange(has_greeted_, true)) TRY(say(nonce_));
  if (!TRY(has_heard(kCallingAt))) return std::nullopt;
  TRY(check_proof(kFollower));
  if (!std::exchange(has_proved_, true)) TRY(say(own_proof(kLeader)));
  if (!TRY(has_heard(kCallingAt + kCallingBytes))) return std::nullopt;
  return Calling{number_at<std::int32_t>(heard_, kCallingAt),
                 static_cast<Calling::Purpose>(heard_.back())};
}

Result<bool> Handshake::call() {
  if (!TRY(has_heard(kNonceBytes))) return false;
  if (!std::exchange(has_proved_, true)) TRY(say(nonce_ + own_proof(kFollower)));
  if (!TRY(has_heard(kNonceBytes + kProofBytes))) return false;
  TRY(check_proof(kLeader));
  return true;
}

Result<> Handshake::choose(Calling calling) const {
  std::string bytes;
  append_number<std::int32_t>(bytes, calling.rank);
  append_number(bytes, calling.purpose);
  return say(bytes);
}

Result<bool> Handshake::has_heard(std::size_t size) {
  if (heard_.size() >= size) return true;
  std::string bytes(size - heard_.size(), '\0');
  const auto count = ::recv(descriptor(), bytes.data(), bytes.size(), MSG_DONTWAIT);
  if (count < 0 && errno == EAGAIN) return false;
  if (count < 0) return os_error("use", "the connection");
  if (count == 0) return failure("the other end hung up");
  heard_.append(bytes, 0, count);
  return heard_.size() == size;
}

/// So few bytes always fit in a new connection's buffer.
Result<> Handshake::say(std::string_view bytes) const {
  if (::send(descriptor(), bytes.data(), bytes.size(), MSG_NOSIGNAL) == std::ssize(bytes))
    return {};
  return os_error("use", "the connection");
}

std::string Handshake::own_proof(std::string_view side) const {
  return keyed_digest(key_, fmt::format("{} {}{}", side, nonce_, heard_.substr(0, kNonceBytes)));
}

Result<> Handshake::check_proof(std::string_view side) const {
  const std::string expected =
      keyed_digest(key_, fmt::format("{} {}{}", side, heard_.substr(0, kNonceBytes), nonce_));
  if (::CRYPTO_memcmp(expected.data(), &heard_[kNonceBytes], kProofBytes) == 0) return {};
  return failure("the other end does not have this attempt's key");
}

}  // namespace tuppence
