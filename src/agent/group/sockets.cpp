#include "agent/group/sockets.h"

#include <array>
#include <cstring>

#include <arpa/inet.h>
#include <fcntl.h>
#include <ifaddrs.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

#include "node/line.h"

namespace tuppence {
namespace {

constexpr int kFlags = SOCK_CLOEXEC | SOCK_NONBLOCK;
constexpr const char* kName = "the connection";

/// So that no firewall forgets the connection for files between two checkpoints.
constexpr int kKeepAliveSeconds = 60;

union SocketAddress {
  sockaddr_in6 v6;
  sockaddr_in v4;
  sockaddr any;
};

SocketAddress socket_address(const IpAddress& address, Port port) {
  SocketAddress result{};
  if (address.is_ipv4()) {
    result.v4 = {.sin_family = AF_INET, .sin_port = htons(port)};
    std::memcpy(&result.v4.sin_addr, address.bytes.data(), sizeof result.v4.sin_addr);
  } else {
    result.v6 = {.sin6_family = AF_INET6, .sin6_port = htons(port)};
    std::memcpy(&result.v6.sin6_addr, address.bytes.data(), sizeof result.v6.sin6_addr);
  }
  return result;
}

/// An IPv6 socket shows an IPv4 address as the end of a longer one.
IpAddress address_in(const sockaddr* address) {
  if (address->sa_family == AF_INET) {
    const in_addr& v4 = reinterpret_cast<const sockaddr_in*>(address)->sin_addr;
    return {std::string(reinterpret_cast<const char*>(&v4), sizeof v4)};
  }
  if (address->sa_family != AF_INET6) return {};
  const in6_addr& v6 = reinterpret_cast<const sockaddr_in6*>(address)->sin6_addr;
  const std::string bytes(reinterpret_cast<const char*>(&v6), sizeof v6);
  return {IN6_IS_ADDR_V4MAPPED(&v6) ? bytes.substr(sizeof v6 - sizeof(in_addr)) : bytes};
}

void set_option(const File& socket, int level, int name, int value) {
  ::setsockopt(socket.descriptor(), level, name, &value, sizeof value);
}

/// The connections that a listener accepts inherit its options.
Result<File> open_socket(int family) {
  File socket(::socket(family, SOCK_STREAM | kFlags, 0), kName);
  if (socket.descriptor() < 0) return os_error("open", "a socket");
  set_option(socket, IPPROTO_TCP, TCP_NODELAY, 1);
  set_option(socket, SOL_SOCKET, SO_KEEPALIVE, 1);
  set_option(socket, IPPROTO_TCP, TCP_KEEPIDLE, kKeepAliveSeconds);
  return socket;
}

Result<File> listen_at(const SocketAddress& address) {
  File socket = TRY(open_socket(address.any.sa_family));
  set_option(socket, SOL_SOCKET, SO_REUSEADDR, 1);
  set_option(socket, IPPROTO_IPV6, IPV6_V6ONLY, 0);
  if (::bind(socket.descriptor(), &address.any, sizeof address) != 0 ||
      ::listen(socket.descriptor(), SOMAXCONN) != 0) {
    return os_error("listen on", "the port");
  }
  return socket;
}

}  // namespace

Result<File> listen_on(Port port) {
  const auto anywhere = [&](std::size_t size) {
    return socket_address({std::string(size, 0)}, port);
  };
  auto listener = listen_at(anywhere(sizeof(in6_addr)));
  return listener ? std::move(listener) : listen_at(anywhere(sizeof(in_addr)));
}

std::optional<File> accept_from(const File& listener) {
  const int socket = ::accept4(listener.descriptor(), nullptr, nullptr, kFlags);
  return socket < 0 ? std::nullopt : std::optional(File(socket, kName));
}

Result<File> begin_connecting(const IpAddress& address, Port port) {
  const SocketAddress peer = socket_address(address, port);
  File socket = TRY(open_socket(peer.any.sa_family));
  if (::connect(socket.descriptor(), &peer.any, sizeof peer) != 0 && errno != EINPROGRESS) {
    return os_error("use", kName);
  }
  return socket;
}

IpAddress local_address(const File& socket) {
  SocketAddress address{};
  socklen_t size = sizeof address;
  ::getsockname(socket.descriptor(), &address.any, &size);
  return address_in(&address.any);
}

std::string to_string(const IpAddress& address) {
  std::array<char, INET6_ADDRSTRLEN> text{};
  ::inet_ntop(address.is_ipv4() ? AF_INET : AF_INET6, address.bytes.data(), text.data(),
              text.size());
  return text.data();
}

std::string interface_of(const IpAddress& address) {
  if (address.is_ipv4() && address.bytes.front() == IN_LOOPBACKNET) return "lo";
  ifaddrs* first = nullptr;
  if (::getifaddrs(&first) != 0) return "";
  const std::unique_ptr<ifaddrs, decltype(&::freeifaddrs)> list(first, ::freeifaddrs);
  for (const ifaddrs* entry = first; entry != nullptr; entry = entry->ifa_next) {
    if (entry->ifa_addr != nullptr && address_in(entry->ifa_addr) == address)
      return entry->ifa_name;
  }
  return "";
}

std::unique_ptr<Stream> stream_of(const File& socket) {
  const auto copy = [&] { return File(::fcntl(socket.descriptor(), F_DUPFD_CLOEXEC, 0), kName); };
  return stream_over(copy(), copy());
}

}  // namespace tuppence
