// The places that credentials come from. Each call asks anew, and blocks.
#pragma once

#include <optional>
#include <stop_token>
#include <string>
#include <string_view>

#include "net/aws/credentials.h"
#include "net/aws/settings.h"
#include "net/web_client.h"

namespace tuppence {

struct CredentialSearch {
  const AwsSettings& settings;
  WebClient& web;
  std::stop_token stop;
};

/// Empty if a source is not set up. One that is set up and does not work gives an error, since to
/// pass over it would be to act as someone else.
using FoundCredentials = Result<std::optional<AwsCredentials>>;

/// Asks the sources in the order of AWS's own tools.
FoundCredentials find_credentials(const CredentialSearch& search);

/// Reads the JSON that programs and metadata services give.
Result<AwsCredentials> parse_credentials(std::string_view json, const std::string& origin);

/// Runs a shell command that prints credentials.
Result<AwsCredentials> credentials_from_command(const CredentialSearch& search,
                                                const std::string& command,
                                                const std::string& origin);

/// The role of an ECS task or an EKS pod.
FoundCredentials container_credentials(const CredentialSearch& search);

/// The role of an EC2 instance, by IMDSv2.
FoundCredentials instance_credentials(const CredentialSearch& search);

/// These ask STS for the role that `role` describes by role_arn and the settings that go with it.
Result<AwsCredentials> assume_role(const CredentialSearch& search, const AwsProfile& role,
                                   const AwsCredentials& source);
Result<AwsCredentials> assume_role_with_web_identity(const CredentialSearch& search,
                                                     const AwsProfile& role);

/// The content of a file that holds a token. Such files are replaced as the token is renewed.
Result<std::string> read_token(const fs::path& file);

}  // namespace tuppence
