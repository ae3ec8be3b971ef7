// Calls to a cluster's API server. They block, and are safe from any thread. A refusal is
// kBadInput, kNotFound or kConflict, in the server's own words.
#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <utility>

#include "base/json.h"
#include "net/web_socket.h"
#include "provider/kubernetes/sign_in.h"

namespace tuppence::kubernetes {

struct ApiAnswer {
  Json body;
  Time time;            ///< By the cluster's clock, as the times in `body` are.
  std::string warning;  ///< Such as that a pod would be refused.
};

class ApiServer {
 public:
  explicit ApiServer(Fleet fleet) : fleet_(std::move(fleet)) {}

  /// The paths of the fleet's namespace.
  [[nodiscard]] std::string jobs() const;
  [[nodiscard]] std::string pods() const;
  [[nodiscard]] std::string events() const;

  Result<ApiAnswer> get(const std::string& target, const Patience& patience);
  Result<ApiAnswer> post(const std::string& target, const Json& body, const Patience& patience);

  /// What is not there is no error.
  Result<> remove(const std::string& target, const Patience& patience);

  Result<std::unique_ptr<WebSocket>> open_socket(const std::string& target, const char* protocol,
                                                 const Patience& patience);

 private:
  using Exchange = std::function<Result<HttpResponse>(const SignIn&)>;

  Result<ApiAnswer> call(const char* method, const std::string& target, const std::string& body,
                         const Patience& patience);

  /// After a 401, it signs in again and repeats the exchange once.
  Result<HttpResponse> carry_out(const Exchange& exchange, const Patience& patience);

  /// Gives another than `spent`.
  Result<std::shared_ptr<const SignIn>> current_sign_in(const SignIn* spent,
                                                        const Patience& patience);

  Fleet fleet_;
  std::mutex mutex_;
  std::shared_ptr<const SignIn> sign_in_;
};

}  // namespace tuppence::kubernetes
