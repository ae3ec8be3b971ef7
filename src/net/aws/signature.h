// AWS Signature Version 4, in the Authorization header.
#pragma once

#include <map>
#include <string>
#include <string_view>

#include "base/digest.h"
#include "net/aws/credentials.h"
#include "net/web_client.h"

namespace tuppence {

using Query = std::map<std::string, std::string>;

/// In the one spelling that a signature allows. It suits a form in a body too.
std::string encode_query(const Query& query);

struct SigningScope {
  std::string_view service;
  std::string_view region;
  Time time;
};

/// Adds the headers that prove who sends the request, covering all the headers that it has. Its
/// path is signed as it stands, and its query must come from encode_query.
void sign_request(WebRequest& request, const Digest& body_digest, const AwsCredentials& credentials,
                  const SigningScope& scope);

}  // namespace tuppence
