#include "net/proxy_choice.h"

#include <algorithm>

#include "net/resolver.h"
#include "net/variables.h"

namespace tuppence {
namespace {

/// `range` is such as "10.0.0.0/8".
bool is_in_range(const std::string& host, std::string_view range) {
  const auto parts = split(range, '/');
  const auto address = IpAddress::parse(host);
  const auto first = IpAddress::parse(std::string(parts.front()));
  const auto bits = parse_number<std::size_t>(parts.back());
  if (!address || !first || !bits || address->is_ipv4() != first->is_ipv4()) return false;
  for (std::size_t bit = 0; bit < std::min(*bits, 8 * first->bytes.size()); ++bit) {
    if (((address->bytes[bit / 8] ^ first->bytes[bit / 8]) & 0x80 >> bit % 8) != 0) return false;
  }
  return true;
}

bool is_exempted_by(const Url& url, std::string_view entry) {
  if (entry == "*" || is_in_range(url.host, entry)) return true;
  entry.remove_prefix(std::min(entry.find_first_not_of("*."), entry.size()));
  const auto is_or_is_under = [&](const std::string& name) {
    return ("." + name).ends_with(fmt::format(".{}", entry));
  };
  return !entry.empty() && (is_or_is_under(url.host) || is_or_is_under(url.host_and_port()));
}

}  // namespace

Result<std::optional<Url>> choose_proxy(const Url& url, const Environment& environment) {
  const std::string name = url.is_secure ? "https_proxy" : "http_proxy";
  const auto address = first_variable(environment, {name, to_upper(name)});
  if (!address || url.is_loopback()) return std::nullopt;
  const std::string exempt =
      to_lower(first_variable(environment, {"no_proxy", "NO_PROXY"}).value_or(""));
  for (const std::string_view entry : split(exempt, ',')) {
    if (is_exempted_by(url, trim(entry))) return std::nullopt;
  }
  const bool has_scheme = address->find("://") != std::string::npos;
  if (has_scheme && !to_lower(*address).starts_with("http://")) {
    return bad_input("{} names a kind of proxy that cannot be used", name)
        .with_remedy("Give one that begins with http://, or add {} to no_proxy.", url.host);
  }
  return TRY(at(name, Url::parse(has_scheme ? *address : "http://" + *address)));
}

}  // namespace tuppence
