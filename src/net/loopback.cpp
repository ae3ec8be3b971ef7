#include "net/loopback.h"

#include <netinet/in.h>
#include <sys/socket.h>

#include "base/file.h"

namespace tuppence {

Result<Port> free_port() {
  const File socket(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0), "a socket");
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  auto* generic = reinterpret_cast<sockaddr*>(&address);
  socklen_t size = sizeof address;
  if (::bind(socket.descriptor(), generic, size) != 0 ||
      ::getsockname(socket.descriptor(), generic, &size) != 0) {
    return os_error("find", "a free port");
  }
  return ntohs(address.sin_port);
}

}  // namespace tuppence
