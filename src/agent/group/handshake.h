// How a connection between two nodes begins. Each end proves that it has the attempt's key, and
// neither sends it:
//
//   leader     a nonce
//   follower   a nonce, and a digest of the key and both nonces
//   leader     another such digest
//   follower   its Calling, if it chooses this connection
//
// Each has a fixed size, so nothing that a stranger sends is parsed. Nothing here blocks.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/file.h"
#include "net/loopback.h"

namespace tuppence {

/// The leader listens on the first of these that is free. They lie below the ports that the kernel
/// hands out, and those that PyTorch and Kubernetes take.
std::array<Port, 4> ports_for(std::string_view key);

struct Calling {
  enum class Purpose : std::uint8_t { kDispatches, kFiles };

  int rank = 0;
  Purpose purpose = Purpose::kDispatches;
};

class Handshake {
 public:
  Handshake(File socket, std::string key);

  [[nodiscard]] int descriptor() const { return socket_.descriptor(); }
  File take_socket() { return std::move(socket_); }

  /// The leader's side. Call it again until it gives something.
  Result<std::optional<Calling>> answer();

  /// The follower's side. Call it again until the leader has proved itself.
  Result<bool> call();
  [[nodiscard]] Result<> choose(Calling calling) const;

 private:
  /// Reads no more than makes `size` bytes in all, and says whether they are there.
  Result<bool> has_heard(std::size_t size);
  [[nodiscard]] Result<> say(std::string_view bytes) const;
  [[nodiscard]] std::string own_proof(std::string_view side) const;
  [[nodiscard]] Result<> check_proof(std::string_view side) const;

  File socket_;
  std::string key_;
  std::string nonce_;
  std::string heard_;
  bool has_greeted_ = false;
  bool has_proved_ = false;
};

}  // namespace tuppence
