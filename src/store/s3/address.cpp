#include "store/s3/address.h"

#include "base/text.h"
#include "base/unicode.h"
#include "net/http.h"

namespace tuppence {
namespace {

bool has_only(std::string_view text, std::string_view punctuation) {
  return std::ranges::all_of(text, [&](char c) {
    return (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || contains(punctuation, c);
  });
}

}  // namespace

Result<S3Address> S3Address::parse(std::string_view uri) {
  constexpr std::string_view kScheme = "s3://";
  std::string_view rest = to_lower(uri).starts_with(kScheme) ? uri.substr(kScheme.size()) : "";
  const std::string_view bucket = rest.substr(0, rest.find('/'));
  // Capitals and underscores are in the names of old buckets.
  if (bucket.empty() || !has_only(to_lower(bucket), "-._")) {
    return bad_input("{} does not name a bucket", uri)
        .with_remedy("Write s3://BUCKET/PREFIX. A bucket's name has letters, digits, - and dots.");
  }
  S3Address address{std::string(bucket)};
  for (const std::string_view part : split(rest.substr(bucket.size()), '/')) {
    if (part == "." || part == "..")
      return bad_input("{} has '{}' as a part of its path", uri, part);
    if (!part.empty()) address.prefix.append(part).push_back('/');
  }
  if (!is_utf8(address.prefix)) return bad_input("{} is not UTF-8, which S3 requires", uri);
  return address;
}

Result<S3Endpoint> S3Endpoint::of(const AwsSettings& settings) {
  S3Endpoint endpoint;
  endpoint.custom_ = TRY(settings.custom_endpoint("s3"));
  const auto style = settings.profile().get("s3.addressing_style");
  endpoint.prefers_bucket_in_host_ = endpoint.custom_ ? style == "virtual" : style != "path";
  return endpoint;
}

Url S3Endpoint::url_of(std::string_view bucket, std::string_view key,
                       std::string_view region) const {
  Url url = custom_ ? *custom_ : aws_endpoint("s3", region);
  const std::string path = "/" + percent_encode(key, "/");
  // A certificate's wildcard stands for one label, so a name with dots has to go in the path.
  if (prefers_bucket_in_host_ && has_only(bucket, "-")) {
    url.host = fmt::format("{}.{}", bucket, url.host);
    return url.followed_by(path);
  }
  return url.followed_by(fmt::format("/{}{}", bucket, key.empty() ? "" : path));
}

}  // namespace tuppence
