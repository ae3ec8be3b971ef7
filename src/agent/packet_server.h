// A local socket on which each message is one packet. Nothing here blocks.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/file.h"

namespace tuppence {

enum class ClientId : std::uint64_t {};

struct Packet {
  ClientId client;
  std::optional<std::string> bytes;  ///< Absent when the client has hung up.
};

class PacketServer {
 public:
  static Result<PacketServer> listen(const fs::path& path);

  /// When one of these is readable, there is something to receive.
  [[nodiscard]] std::vector<int> descriptors() const;

  /// What has come, older connections first, but only so much from each that none starves the rest.
  std::vector<Packet> receive();

  /// Does nothing if the client has gone.
  void send(ClientId client, std::string_view bytes) const;

 private:
  File listener_;
  std::map<ClientId, File> clients_;
  std::uint64_t connections_ = 0;
};

}  // namespace tuppence
