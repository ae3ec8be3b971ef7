// The HTTP port of Ray's dashboard, which is all that we reach of a cluster. Calls block, and are
// safe from any thread.
#pragma once

#include <string>
#include <string_view>

#include "base/json.h"
#include "net/web_client.h"
#include "provider/fleet.h"

namespace tuppence {

inline constexpr const char* kRayOption = "--ray";

Result<Url> parse_ray_address(std::string_view text);

/// What Ray's own command would send: RAY_JOB_HEADERS, and the token if RAY_AUTH_MODE asks for it.
Result<HttpHeaders> ray_headers(const Environment& environment);

/// The error that an answer other than 200 stands for.
Error ray_refusal(const HttpResponse& response);

/// A part of an answer. One that is missing or of another type, as in another release, is empty.
template <class T>
T ray_field(const Json& json, const std::string& pointer) {
  const Json::json_pointer path(pointer);
  return json.contains(path) ? json_as<T>(json.at(path)).value_or(T()) : T();
}

class RayDashboard {
 public:
  explicit RayDashboard(const Fleet& fleet);

  /// The body of the answer. Status 404 is ErrorKind::kNotFound.
  Result<std::string> call(const char* method, std::string_view route, std::string_view body,
                           const Patience& patience);

  Result<Json> get(std::string_view route, const Patience& patience);

  /// Stores any bytes in the head's memory, until someone on the cluster deletes them.
  Result<> put_package(std::string_view name, std::string_view content, const Patience& patience);

  /// Whether it is there. Ray deletes it ten minutes later, unless a job is using it.
  Result<bool> lease_package(std::string_view name, const Patience& patience);

  /// A file in a node's log folder. A missing one is ErrorKind::kNotFound.
  Result<std::string> read_log(std::string_view node, std::string_view path,
                               const Patience& patience);

 private:
  std::string address_;
  Environment environment_;
  WebClient client_;
};

}  // namespace tuppence
