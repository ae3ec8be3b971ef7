// Credentials for a role, from AWS's Security Token Service.

#include "base/random.h"
#include "net/aws/credential_sources.h"
#include "net/aws/signature.h"
#include "net/timestamps.h"
#include "net/xml.h"

namespace tuppence {
namespace {

constexpr Duration kStall = std::chrono::seconds(10);

Query form_for(const char* action, const AwsProfile& role) {
  Query form{
      {"Action", action},
      {"Version", "2011-06-15"},
      {"RoleArn", *role.get("role_arn")},
      {"RoleSessionName", role.get("role_session_name").value_or("tuppence-" + random_hex(8))}};
  if (const auto seconds = role.get("duration_seconds")) form["DurationSeconds"] = *seconds;
  return form;
}

Error refusal(int status, const XmlElement& answer, std::string_view origin) {
  const std::string code = answer.text_of("Code");
  const bool may_pass =
      status >= 500 || status == 429 || code == "Throttling" || code == "IDPCommunicationError";
  return {may_pass ? ErrorKind::kFailed : ErrorKind::kBadInput,
          fmt::format("cannot assume {}: status {} {} {}", origin, status, code,
                      answer.text_of("Message")),
          "Check the role's name, and that its trust policy lets you assume it."};
}

Result<AwsCredentials> ask_sts(const CredentialSearch& search, const Query& form,
                               const AwsCredentials* signer) {
  const std::string& region = search.settings.region();
  const std::string origin = "the role " + form.at("RoleArn");
  const std::string body = encode_query(form);
  WebRequest request{
      .method = "POST",
      .url = TRY(search.settings.custom_endpoint("sts")).value_or(aws_endpoint("sts", region)),
      .headers = {{"content-type", "application/x-www-form-urlencoded"}},
      .body = body};
  if (signer != nullptr) {
    sign_request(request, Digest::of(body), *signer, {"sts", region, wall_time()});
  }
  const HttpResponse response = TRY(at(origin, search.web.fetch(request, {kStall, search.stop})));
  const XmlElement answer = parse_xml(response.body).value_or(XmlElement{});
  AwsCredentials credentials{answer.text_of("AccessKeyId"), answer.text_of("SecretAccessKey"),
                             answer.text_of("SessionToken"),
                             parse_iso_time(answer.text_of("Expiration")), origin};
  if (credentials.secret_key.empty()) return refusal(response.status, answer, origin);
  return credentials;
}

}  // namespace

Result<AwsCredentials> assume_role(const CredentialSearch& search, const AwsProfile& role,
                                   const AwsCredentials& source) {
  Query form = form_for("AssumeRole", role);
  if (const auto id = role.get("external_id")) form["ExternalId"] = *id;
  return ask_sts(search, form, &source);
}

Result<AwsCredentials> assume_role_with_web_identity(const CredentialSearch& search,
                                                     const AwsProfile& role) {
  Query form = form_for("AssumeRoleWithWebIdentity", role);
  form["WebIdentityToken"] = TRY(read_token(*role.get("web_identity_token_file")));
  return ask_sts(search, form, nullptr);
}

}  // namespace tuppence
