// TLS 1.2 and later, for clients. OpenSSL's configuration file is not read, since it may name
// modules, which a static executable cannot load.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "base/file.h"
#include "net/stream.h"

namespace tuppence {

class TlsContext {
 public:
  /// Trusts the authorities in the PEM file `ca_bundle`, or else those of this system.
  static Result<std::unique_ptr<TlsContext>> load(const std::optional<fs::path>& ca_bundle);

  virtual ~TlsContext() = default;

  /// Is safe from any thread. A certificate that is not good for `host` is ErrorKind::kBadInput.
  /// The stream must not outlive this context.
  [[nodiscard]] virtual Result<std::unique_ptr<Stream>> secure(std::unique_ptr<Stream> plain,
                                                               const std::string& host,
                                                               const Patience& patience) const = 0;
};

}  // namespace tuppence
