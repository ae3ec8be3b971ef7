#include "net/resolver.h"

#include <algorithm>
#include <sstream>
#include <thread>

#include <arpa/inet.h>
#include <resolv.h>

#include "base/file.h"
#include "base/text.h"
#include "net/loopback.h"

namespace tuppence {
namespace {

/// As long as S3's own records live.
constexpr Duration kLookUpLifetime = std::chrono::seconds(5);

std::vector<IpAddress> ask_dns(const std::string& host) {
  struct __res_state state{};
  if (res_ninit(&state) != 0) return {};
  state.retrans = 1;  // Seconds. The usual 5 would use up a caller's patience on one lost packet.
  std::vector<IpAddress> addresses;
  std::string message(NS_MAXMSG, '\0');
  for (const int type : {ns_t_a, ns_t_aaaa}) {
    const int size = res_nsearch(&state, host.c_str(), ns_c_in, type,
                                 reinterpret_cast<unsigned char*>(message.data()), NS_MAXMSG);
    const auto found = addresses_in_answer(std::string_view(message).substr(0, std::max(size, 0)));
    addresses.insert(addresses.end(), found.begin(), found.end());
  }
  res_nclose(&state);
  return addresses;
}

Result<std::vector<IpAddress>> look_up(const std::string& host) {
  const bool is_local = host == "localhost" || host.ends_with(".localhost");  // RFC 6761.
  auto addresses = addresses_in_hosts(read_file("/etc/hosts").value_or(""), host);
  if (addresses.empty())
    addresses = is_local ? std::vector{*IpAddress::parse(kLoopback)} : ask_dns(host);
  if (addresses.empty()) return failure("no address was found for the name {}", host);
  return addresses;
}

/// Removes up to `count` bytes from the front.
std::string_view take(std::string_view& bytes, std::size_t count) {
  const std::string_view taken = bytes.substr(0, count);
  bytes.remove_prefix(taken.size());
  return taken;
}

unsigned take_number(std::string_view& bytes, std::size_t size) {
  unsigned number = 0;
  for (const char byte : take(bytes, size)) number = number << 8 | static_cast<unsigned char>(byte);
  return number;
}

/// A name is labels with their lengths in front. It ends in an empty one, or a two-byte pointer.
void skip_name(std::string_view& bytes) {
  while (const unsigned length = take_number(bytes, 1)) {
    const bool is_pointer = length >= NS_CMPRSFLGS;
    take(bytes, is_pointer ? 1 : length);
    if (is_pointer) return;
  }
}

}  // namespace

std::optional<IpAddress> IpAddress::parse(const std::string& text) {
  const bool is_ipv6 = contains(text, ':');
  IpAddress address{std::string(is_ipv6 ? 16 : 4, '\0')};
  if (inet_pton(is_ipv6 ? AF_INET6 : AF_INET, text.c_str(), address.bytes.data()) != 1) return {};
  return address;
}

std::vector<IpAddress> addresses_in_hosts(std::string_view hosts, std::string_view host) {
  std::vector<IpAddress> addresses;
  for (const std::string_view line : split(hosts, '\n')) {
    std::istringstream words(to_lower(line.substr(0, line.find('#'))));
    std::string word;
    words >> word;
    const auto address = IpAddress::parse(word);
    while (address && words >> word) {
      if (word == host) addresses.push_back(*address);
    }
  }
  return addresses;
}

std::vector<IpAddress> addresses_in_answer(std::string_view message) {
  take(message, 4);  // The identifier and the flags.
  const unsigned questions = take_number(message, 2);
  const unsigned answers = take_number(message, 2);
  take(message, 4);  // The counts of other records.
  for (unsigned i = 0; i < questions; ++i) {
    skip_name(message);
    take(message, NS_QFIXEDSZ);
  }
  std::vector<IpAddress> addresses;
  for (unsigned i = 0; i < answers; ++i) {
    skip_name(message);
    const unsigned type = take_number(message, 2);
    take(message, 6);  // The class and the time to live.
    const std::string_view data = take(message, take_number(message, 2));
    if ((type == ns_t_a && data.size() == 4) || (type == ns_t_aaaa && data.size() == 16)) {
      addresses.push_back({std::string(data)});
    }
  }
  return addresses;
}

Result<std::vector<IpAddress>> Resolver::resolve(const std::string& host,
                                                 const Patience& patience) {
  if (const auto literal = IpAddress::parse(host)) return std::vector{*literal};
  const Instant began = steady_time();
  const LookUp shared = join_look_up(host);
  while (shared.addresses.wait_for(kStopCheckInterval) != std::future_status::ready) {
    TRY(at("looking up the name", patience.check(began)));
  }
  std::vector<IpAddress> addresses = TRY(shared.addresses.get());
  // IPv4 goes first, since many networks hand out IPv6 addresses that lead nowhere.
  const auto ipv6 = std::ranges::partition(addresses, &IpAddress::is_ipv4).begin();
  const auto take_turn = [&](auto first, auto last) {
    if (first != last) std::rotate(first, first + shared.uses % (last - first), last);
  };
  take_turn(addresses.begin(), ipv6);
  take_turn(ipv6, addresses.end());
  return addresses;
}

Resolver::LookUp Resolver::join_look_up(const std::string& host) {
  const std::scoped_lock lock(mutex_);
  LookUp& known = look_ups_[host];
  const auto has_failed = [&] {
    return known.addresses.wait_for(Duration(0)) == std::future_status::ready &&
           !known.addresses.get();
  };
  if (!known.addresses.valid() || has_failed() || steady_time() - known.began > kLookUpLifetime) {
    std::packaged_task task([host] { return look_up(host); });
    known = {task.get_future(), steady_time(), known.uses};
    std::thread(std::move(task)).detach();  // It owns all that it uses.
  }
  ++known.uses;
  return known;
}

}  // namespace tuppence
