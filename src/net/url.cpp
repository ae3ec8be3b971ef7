#include "net/url.h"

#include "base/text.h"
#include "net/http.h"

namespace tuppence {
namespace {

constexpr Port usual_port(bool is_secure) { return is_secure ? 443 : 80; }

bool is_host(std::string_view host, std::string_view alphabet) {
  return !host.empty() && host.find_first_not_of(alphabet) == std::string_view::npos;
}

}  // namespace

Result<Url> Url::parse(std::string_view text) {
  const std::string scheme = to_lower(text.substr(0, text.find("://")));
  if ((scheme != "http" && scheme != "https") || scheme.size() == text.size()) {
    return bad_input("the address does not begin with http:// or https://");
  }
  Url url{.is_secure = scheme == "https"};
  text.remove_prefix(scheme.size() + 3);
  std::string_view authority = text.substr(0, text.find_first_of("/?"));
  url.target = text.substr(authority.size());
  if (const auto mark = authority.rfind('@'); mark != std::string_view::npos) {
    url.login = percent_decode(authority.substr(0, mark));
    authority.remove_prefix(mark + 1);
  }

  url.port = usual_port(url.is_secure);
  if (const auto colon = authority.rfind(':');
      colon != std::string_view::npos && !authority.ends_with(']')) {
    url.port = parse_number<Port>(authority.substr(colon + 1)).value_or(0);
    if (url.port == 0) return bad_input("'{}' is not a port", authority.substr(colon + 1));
    authority = authority.substr(0, colon);
  }
  const bool is_ipv6 = authority.starts_with('[') && authority.ends_with(']');
  url.host = to_lower(is_ipv6 ? authority.substr(1, authority.size() - 2) : authority);
  if (!is_host(url.host,
               is_ipv6 ? "0123456789abcdef:." : "0123456789abcdefghijklmnopqrstuvwxyz-_.")) {
    return bad_input("'{}' is not a host name", authority);
  }
  return url;
}

std::string Url::host_and_port() const {
  return contains(host, ':') ? fmt::format("[{}]:{}", host, port)
                             : fmt::format("{}:{}", host, port);
}

std::string Url::authority() const {
  std::string text = host_and_port();
  if (port == usual_port(is_secure)) text.erase(text.rfind(':'));
  return text;
}

std::string Url::origin() const { return (is_secure ? "https://" : "http://") + authority(); }

bool Url::is_loopback() const {
  return host == "localhost" || host.ends_with(".localhost") || host == "::1" ||
         (host.starts_with("127.") && is_host(host, "0123456789."));
}

Url Url::followed_by(std::string_view rest) const {
  Url url = *this;
  if (url.target.ends_with('/')) url.target.pop_back();
  url.target += rest;
  return url;
}

}  // namespace tuppence
