// Credentials from the metadata service of a container or an instance.

#include "base/text.h"
#include "net/aws/credential_sources.h"

namespace tuppence {
namespace {

using namespace std::chrono_literals;

constexpr const char* kInstanceService = "http://169.254.169.254";
constexpr const char* kEcsHost = "169.254.170.2";

/// Short, because every computer that is not an instance waits this long to find out.
constexpr Duration kProbeStall = 1s;
constexpr Duration kStall = 5s;

/// The token must not cross a network in the clear.
bool is_safe_for_token(const Url& url) {
  return url.is_secure || url.is_loopback() || url.host == kEcsHost ||
         url.host == "169.254.170.23" || url.host == "fd00:ec2::23";  // EKS Pod Identity.
}

Result<HttpResponse> ask(const CredentialSearch& search, WebRequest request, Duration stall) {
  request.may_use_proxy = false;
  return search.web.fetch(request, {stall, search.stop});
}

bool is_busy(const HttpResponse& response) {
  return response.status == 429 || response.status >= 500;
}

Error refusal(const HttpResponse& response, std::string_view origin) {
  return {is_busy(response) ? ErrorKind::kFailed : ErrorKind::kBadInput,
          fmt::format("{}: the metadata service answered with status {}", origin, response.status)};
}

Result<AwsCredentials> fetch_credentials(const CredentialSearch& search, const WebRequest& request,
                                         const std::string& origin) {
  const HttpResponse response = TRY(at(origin, ask(search, request, kStall)));
  if (response.status != 200) return refusal(response, origin);
  return parse_credentials(response.body, origin);
}

}  // namespace

FoundCredentials container_credentials(const CredentialSearch& search) {
  const AwsSettings& settings = search.settings;
  const std::string origin = "the container's role";
  const auto path = settings.variable("AWS_CONTAINER_CREDENTIALS_RELATIVE_URI");
  const auto address = path ? fmt::format("http://{}{}", kEcsHost, *path)
                            : settings.variable("AWS_CONTAINER_CREDENTIALS_FULL_URI");
  if (!address) return std::nullopt;
  WebRequest request{.url = TRY(at(origin, Url::parse(*address)))};
  if (!is_safe_for_token(request.url)) {
    return bad_input("{} cannot be asked for {}", request.url.origin(), origin)
        .with_remedy(
            "AWS_CONTAINER_CREDENTIALS_FULL_URI must use https, or stay on this computer.");
  }
  if (const auto file = settings.variable("AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE")) {
    request.headers["authorization"] = TRY(read_token(*file));
  } else if (const auto token = settings.variable("AWS_CONTAINER_AUTHORIZATION_TOKEN")) {
    request.headers["authorization"] = *token;
  }
  return fetch_credentials(search, request, origin);
}

FoundCredentials instance_credentials(const CredentialSearch& search) {
  const AwsSettings& settings = search.settings;
  const std::string origin = "the instance's role";
  if (to_lower(settings.variable("AWS_EC2_METADATA_DISABLED").value_or("")) == "true") return {};
  const Url service = TRY(
      at("AWS_EC2_METADATA_SERVICE_ENDPOINT",
         Url::parse(
             settings.variable("AWS_EC2_METADATA_SERVICE_ENDPOINT").value_or(kInstanceService))));

  const auto token = ask(search,
                         {.method = "PUT",
                          .url = service.followed_by("/latest/api/token"),
                          .headers = {{"x-aws-ec2-metadata-token-ttl-seconds", "60"}}},
                         kProbeStall);
  if (!token && search.stop.stop_requested()) return token.error();
  // Other clouds have a service of their own at this address.
  if (!token || token->status != 200) return std::nullopt;

  WebRequest request{.url = service.followed_by("/latest/meta-data/iam/security-credentials/"),
                     .headers = {{"x-aws-ec2-metadata-token", std::string(trim(token->body))}}};
  const HttpResponse role = TRY(at(origin, ask(search, request, kStall)));
  if (role.status == 404) return std::nullopt;
  if (role.status != 200) return refusal(role, origin);
  request.url.target += percent_encode(trim(role.body), "+=,@");
  return fetch_credentials(search, request, origin);
}

}  // namespace tuppence
