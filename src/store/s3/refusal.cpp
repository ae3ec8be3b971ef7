#include "store/s3/refusal.h"

#include "base/text.h"
#include "net/aws/settings.h"
#include "net/timestamps.h"
#include "net/xml.h"

namespace tuppence {
namespace {

bool is_among(std::string_view code, std::string_view codes) {
  return contains(split(codes, ' '), code);
}

constexpr std::string_view kExpired = "ExpiredToken TokenRefreshRequired";
constexpr std::string_view kUnknownKey = "InvalidAccessKeyId InvalidToken InvalidTokenId";

/// The last three come of an upload that was damaged on its way.
constexpr std::string_view kPassing =
    "InternalError SlowDown ServiceUnavailable RequestTimeout OperationAborted "
    "ConditionalRequestConflict IncompleteBody BadDigest XAmzContentSHA256Mismatch";

/// For answers with no body.
std::string_view code_for(std::string_view method, int status) {
  if (status == 412) return "PreconditionFailed";
  if (status == 416) return "InvalidRange";
  return status == 404 && method == "HEAD" ? "NoSuchKey" : "";
}

Error explain_denial(const S3Refusal& refusal, const AwsCredentials& credentials) {
  if (is_among(refusal.code, kExpired)) {
    return bad_input("the credentials from {} have expired", credentials.origin)
        .with_remedy("Renew them. For long jobs, use a role or a profile that renews itself.");
  }
  if (is_among(refusal.code, kUnknownKey)) {
    return bad_input("the store does not know the access key or token from {}", credentials.origin)
        .with_remedy(
            "Check that they are current and meant for this store. Temporary keys need their "
            "session token, and a store other than AWS needs AWS_ENDPOINT_URL.");
  }
  if (refusal.code == "SignatureDoesNotMatch") {
    return bad_input("the secret key from {} does not match its access key", credentials.origin)
        .with_remedy("Copy the secret key again, in full.");
  }
  return bad_input("access is denied to the credentials from {}: {}", credentials.origin,
                   refusal.message.empty() ? "status 403" : refusal.message)
      .with_remedy(
          "Reading needs s3:GetObject and s3:ListBucket. Writing also needs s3:PutObject, "
          "s3:DeleteObject, s3:AbortMultipartUpload and s3:ListBucketMultipartUploads.");
}

}  // namespace

S3Refusal S3Refusal::of(std::string_view method, const HttpResponse& response) {
  const XmlElement answer = parse_xml(response.body).value_or(XmlElement{});
  S3Refusal refusal{response.status, answer.text_of("Code"), answer.text_of("Message"),
                    std::string(header(response.headers, "x-amz-bucket-region")),
                    parse_http_time(header(response.headers, "date"))};
  if (refusal.code.empty()) refusal.code = code_for(method, response.status);
  if (refusal.region.empty()) refusal.region = answer.text_of("Region");
  const bool redirects = response.status / 100 == 3 || response.status == 400;
  if (!redirects || !is_region_name(refusal.region)) refusal.region.clear();
  return refusal;
}

S3Refusal::Cure S3Refusal::cure() const {
  if (code == "RequestTimeTooSkewed") return server_time ? Cure::kSetClock : Cure::kNone;
  if (is_among(code, kExpired) || is_among(code, kUnknownKey)) return Cure::kNewCredentials;
  const bool is_lasting = status == 501 || status == 507;  // Not implemented, and full.
  const bool may_pass = status == 408 || status == 429 || (status >= 500 && !is_lasting);
  return may_pass || is_among(code, kPassing) ? Cure::kWait : Cure::kNone;
}

Error S3Refusal::explain(std::string_view bucket, std::string_view origin,
                         const std::optional<AwsCredentials>& credentials) const {
  if (code == "NoSuchKey") return not_found("there is no such object");
  if (code == "NoSuchBucket") {
    return bad_input("there is no bucket named {} at {}", bucket, origin)
        .with_remedy("Check the name and AWS_ENDPOINT_URL, or make it: aws s3 mb s3://{}", bucket);
  }
  if (code == "RequestTimeTooSkewed") {
    return failure("this computer's clock is far from the store's").with_remedy("Set the clock.");
  }
  if (status == 401 || status == 403 || cure() == Cure::kNewCredentials) {
    if (credentials) return explain_denial(*this, *credentials);
    return bad_input(
               "no AWS credentials were found, and the bucket does not allow this to everyone")
        .with_remedy(
            "Set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or AWS_PROFILE, or run: aws "
            "configure");
  }
  if (!code.empty()) return failure("{} answered {} {}: {}", origin, status, code, message);
  return failure("{} answered with status {}, and not as S3 does", origin, status)
      .with_remedy("Check AWS_ENDPOINT_URL, and any proxy on the way.");
}

}  // namespace tuppence
