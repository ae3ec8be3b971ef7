// Finds the addresses of a host, in /etc/hosts and then by DNS. getaddrinfo would load the modules
// that nsswitch.conf names, which a static executable cannot do, and it cannot be stopped.
#pragma once

#include <future>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "net/patience.h"

namespace tuppence {

struct IpAddress {
  std::string bytes;  ///< 4 or 16, in network order.

  static std::optional<IpAddress> parse(const std::string& text);

  [[nodiscard]] bool is_ipv4() const { return bytes.size() == 4; }
  bool operator==(const IpAddress&) const = default;
};

/// `hosts` is the text of a file such as /etc/hosts.
std::vector<IpAddress> addresses_in_hosts(std::string_view hosts, std::string_view host);

/// The A and AAAA records among the answers of a DNS message.
std::vector<IpAddress> addresses_in_answer(std::string_view message);

/// Is safe from any thread. Threads that ask at about the same time share one look-up.
class Resolver {
 public:
  /// At least one address, in the order to try them. Each call starts with another, because S3
  /// limits the speed of each address.
  Result<std::vector<IpAddress>> resolve(const std::string& host, const Patience& patience);

 private:
  struct LookUp {
    std::shared_future<Result<std::vector<IpAddress>>> addresses;
    Instant began;
    std::size_t uses = 0;
  };

  LookUp join_look_up(const std::string& host);

  std::mutex mutex_;
  std::map<std::string, LookUp> look_ups_;
};

}  // namespace tuppence
