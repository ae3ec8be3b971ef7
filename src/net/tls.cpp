#include "net/tls.h"

#include <array>
#include <utility>

#include <openssl/err.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>

#include "base/folder.h"

namespace tuppence {
namespace {

constexpr auto kSystemBundles = std::to_array<const char*>({
    "/etc/ssl/certs/ca-certificates.crt",                 // Debian, Ubuntu, Arch, NixOS
    "/etc/pki/tls/certs/ca-bundle.crt",                   // Amazon Linux, RHEL
    "/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem",  // Fedora
    "/etc/ssl/ca-bundle.pem",                             // SUSE
    "/etc/ssl/cert.pem",                                  // Alpine
});

/// Several records are received by one system call.
constexpr std::size_t kReadAheadBytes = 1 << 17;

constexpr const char* kBundleRemedy =
    "Set AWS_CA_BUNDLE or SSL_CERT_FILE to a PEM file with the authorities to trust.";

template <class T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

/// OpenSSL reaches the socket through `plain_`, which does all the waiting.
class TlsStream final : public Stream {
 public:
  TlsStream(SSL_CTX* context, const BIO_METHOD* method, std::unique_ptr<Stream> plain)
      : plain_(std::move(plain)), ssl_(SSL_new(context), SSL_free) {
    BIO* bio = BIO_new(method);
    BIO_set_data(bio, this);
    BIO_set_init(bio, 1);
    SSL_set_bio(ssl_.get(), bio, bio);
  }

  static Owned<BIO_METHOD> make_method() {
    Owned<BIO_METHOD> method(BIO_meth_new(BIO_TYPE_SOURCE_SINK, "stream"), BIO_meth_free);
    BIO_meth_set_read_ex(method.get(), read_plain);
    BIO_meth_set_write_ex(method.get(), write_plain);
    BIO_meth_set_ctrl(method.get(), [](BIO*, int command, long, void*) -> long {
      return command == BIO_CTRL_FLUSH ? 1 : 0;
    });
    return method;
  }

  Result<> shake_hands(const std::string& host, const Patience& patience) {
    if (IpAddress::parse(host)) {
      X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(ssl_.get()), host.c_str());
    } else {
      SSL_set_tlsext_host_name(ssl_.get(), host.c_str());
      SSL_set_hostflags(ssl_.get(), X509_CHECK_FLAG_NO_PARTIAL_WILDCARDS);
      SSL_set1_host(ssl_.get(), host.c_str());
    }
    begin_call(patience);
    if (SSL_connect(ssl_.get()) == 1) return {};
    if (const long verdict = SSL_get_verify_result(ssl_.get()); verdict != X509_V_OK) {
      return bad_input("its certificate was refused: {}", X509_verify_cert_error_string(verdict))
          .with_remedy("Check the address and this computer's clock. {}", kBundleRemedy);
    }
    if (ERR_GET_REASON(ERR_peek_error()) == SSL_R_WRONG_VERSION_NUMBER) {
      return bad_input("it does not speak TLS").with_remedy("Try http:// in place of https://.");
    }
    return last_error();
  }

  Result<std::size_t> read_some(std::span<char> buffer, const Patience& patience) override {
    begin_call(patience);
    std::size_t count = 0;
    if (SSL_read_ex(ssl_.get(), buffer.data(), buffer.size(), &count) == 1) return count;
    if (SSL_get_error(ssl_.get(), 0) == SSL_ERROR_ZERO_RETURN) return 0;
    return last_error();
  }

  Result<> write(std::string_view bytes, const Patience& patience) override {
    begin_call(patience);
    std::size_t count = 0;
    if (bytes.empty() || SSL_write_ex(ssl_.get(), bytes.data(), bytes.size(), &count) == 1) {
      return {};
    }
    return last_error();
  }

 private:
  static int read_plain(BIO* bio, char* data, std::size_t size, std::size_t* count) {
    auto& self = *static_cast<TlsStream*>(BIO_get_data(bio));
    const auto got = self.plain_->read_some({data, size}, *self.patience_);
    *count = got.value_or(0);
    if (*count > 0) return 1;
    self.plain_error_ = got ? failure("the connection was closed") : got.error();
    return 0;
  }

  static int write_plain(BIO* bio, const char* data, std::size_t size, std::size_t* count) {
    auto& self = *static_cast<TlsStream*>(BIO_get_data(bio));
    const auto written = self.plain_->write({data, size}, *self.patience_);
    *count = written ? size : 0;
    if (written) return 1;
    self.plain_error_ = written.error();
    return 0;
  }

  void begin_call(const Patience& patience) {
    ERR_clear_error();
    plain_error_.reset();
    patience_ = &patience;
  }

  [[nodiscard]] Error last_error() const {
    const char* reason = ERR_reason_error_string(ERR_peek_error());
    return plain_error_.value_or(failure("TLS: {}", reason != nullptr ? reason : "unknown fault"));
  }

  std::unique_ptr<Stream> plain_;
  Owned<SSL> ssl_;
  const Patience* patience_ = nullptr;  ///< That of the call in progress.
  std::optional<Error> plain_error_;
};

class OpenSslContext final : public TlsContext {
 public:
  Result<> trust(const fs::path& bundle) {
    if (!context_) return failure("OpenSSL could not be started");
    if (SSL_CTX_load_verify_file(context_.get(), bundle.c_str()) != 1) {
      return bad_input("no certificate can be read from {}", bundle.native())
          .with_remedy(kBundleRemedy);
    }
    SSL_CTX_set_verify(context_.get(), SSL_VERIFY_PEER, nullptr);
    SSL_CTX_set_min_proto_version(context_.get(), TLS1_2_VERSION);
    SSL_CTX_set_read_ahead(context_.get(), 1);
    SSL_CTX_set_default_read_buffer_len(context_.get(), kReadAheadBytes);
    return {};
  }

  [[nodiscard]] Result<std::unique_ptr<Stream>> secure(std::unique_ptr<Stream> plain,
                                                       const std::string& host,
                                                       const Patience& patience) const override {
    auto stream = std::make_unique<TlsStream>(context_.get(), method_.get(), std::move(plain));
    TRY(stream->shake_hands(host, patience));
    return stream;
  }

 private:
  Owned<SSL_CTX> context_{SSL_CTX_new(TLS_client_method()), SSL_CTX_free};
  Owned<BIO_METHOD> method_ = TlsStream::make_method();
};

Result<fs::path> system_bundle() {
  for (const char* path : kSystemBundles) {
    if (path_exists(path)) return path;
  }
  return bad_input("this system has no list of certificate authorities")
      .with_remedy("Install the package ca-certificates. Or: {}", kBundleRemedy);
}

}  // namespace

Result<std::unique_ptr<TlsContext>> TlsContext::load(const std::optional<fs::path>& ca_bundle) {
  // Cleaning up at exit would pull OpenSSL from under threads that are still reading.
  OPENSSL_init_ssl(OPENSSL_INIT_NO_LOAD_CONFIG | OPENSSL_INIT_NO_ATEXIT, nullptr);
  auto context = std::make_unique<OpenSslContext>();
  TRY(context->trust(ca_bundle ? *ca_bundle : TRY(system_bundle())));
  return context;
}

}  // namespace tuppence
