// What S3 means when it does not carry out a request, and how to say that to a person.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "net/aws/credentials.h"
#include "net/http.h"

namespace tuppence {

struct S3Refusal {
  enum class Cure : std::uint8_t { kNone, kWait, kNewCredentials, kSetClock };

  int status = 0;
  std::string code;  ///< Such as "NoSuchKey". Empty if the answer is not in S3's form.
  std::string message;
  std::string region;  ///< Where the bucket is, if the answer says.
  std::optional<Time> server_time;

  static S3Refusal of(std::string_view method, const HttpResponse& response);

  [[nodiscard]] Cure cure() const;

  /// Only a missing key is ErrorKind::kNotFound. `credentials` are those that were sent.
  [[nodiscard]] Error explain(std::string_view bucket, std::string_view origin,
                              const std::optional<AwsCredentials>& credentials) const;
};

}  // namespace tuppence
