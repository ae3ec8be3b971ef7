#include "net/web_client.h"

#include <sys/wait.h>

#include "base/base_testing.h"
#include "net/mock_server_testing.h"
#include "net/proxy_choice.h"

namespace tuppence {
namespace {

using namespace std::chrono_literals;
using namespace std::string_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using Then = MockAnswer::Then;

const Patience kPatient{1min};

MockServer::Handler always(const MockAnswer& answer) {
  return [answer](const HttpRequest&) { return answer; };
}

Result<std::string> body_of(const MockAnswer& answer, const Patience& patience = kPatient) {
  const MockServer server(always(answer));
  return TRY(WebClient({}, {}).fetch({.url = server.url()}, patience)).body;
}

TEST(WebClient, ReadsEveryKindOfBodyAndNoticesACutAtAnyByte) {
  for (const std::string bytes :
       {"HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 200 OK\r\nContent-Length: 5\r\n\r\nhello",
        "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n2\r\nhe\r\n3\r\nllo\r\n0\r\n\r\n"}) {
    EXPECT_EQ(must(body_of({bytes})), "hello");
    for (std::size_t size = 0; size < bytes.size(); ++size) {
      EXPECT_FALSE(body_of({bytes.substr(0, size), Then::kHangUp})) << size;
    }
  }
  const std::string large(100'000, 'x');
  EXPECT_EQ(must(body_of({"HTTP/1.0 200 OK\r\n\r\n" + large, Then::kHangUp})), large);
  EXPECT_THAT(error_of(body_of({"SSH-2.0-OpenSSH\r\n\r\n"})), HasSubstr("not HTTP"));
}

TEST(WebClient, GivesUpOnSilence) {
  EXPECT_THAT(error_of(body_of(MockAnswer::half({.body = "hello"}, Then::kFallSilent), {100ms})),
              HasSubstr("no answer for 100ms"));
}

TEST(WebClient, AStopEndsAWait) {
  std::stop_source source;
  const std::jthread stopper([&] {
    std::this_thread::sleep_for(200ms);
    source.request_stop();
  });
  const auto silence = MockAnswer::half({.body = "hello"}, Then::kFallSilent);
  EXPECT_THAT(error_of(body_of(silence, {24h, source.get_token()})), HasSubstr("stopped"));
}

TEST(WebClient, KeepsAConnectionAndReplacesOneThatWasClosed) {
  for (const Then then : {Then::kGoOn, Then::kHangUp}) {
    const MockServer server(always({MockAnswer::whole({.body = "hello"}).bytes, then}));
    WebClient web({}, {});
    // Large enough for a write to meet the closed connection, which must not raise SIGPIPE.
    const std::string upload(1 << 20, 'x');
    for (int i = 0; i < 3; ++i) {
      EXPECT_EQ(must(web.fetch({"PUT", server.url(), {}, upload}, kPatient)).body, "hello");
    }
    EXPECT_EQ(server.connections(), then == Then::kGoOn ? 1 : 3);
  }
}

TEST(WebClient, DoesNotReuseAConnectionWithAnUnreadBody) {
  const MockServer server(always(MockAnswer::whole({.body = std::string(100'000, 'x')})));
  WebClient web({}, {});
  must(web.open({.url = server.url()}, kPatient));
  must(web.open({.url = server.url()}, kPatient));
  EXPECT_EQ(server.connections(), 2);
}

TEST(WebClient, AForkedChildMakesItsOwnConnections) {
  const MockServer server(always(MockAnswer::whole({})));
  WebClient web({}, {});
  must(web.fetch({.url = server.url()}, kPatient));
  const pid_t child = ::fork();
  if (child == 0) ::_exit(web.fetch({.url = server.url()}, kPatient) ? 0 : 1);
  int status = -1;
  ::waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
  must(web.fetch({.url = server.url()}, kPatient));
  EXPECT_EQ(server.connections(), 2);
}

TEST(WebClient, SendsAProxyTheWholeAddressAndItsLogin) {
  MockServer proxy(always(MockAnswer::whole({})));
  WebClient web({{"http_proxy", "me:p%40ss@" + proxy.url().authority()}}, {});
  must(web.fetch({.url = must(Url::parse("http://store.invalid/a?b"))}, kPatient));
  const HttpRequest seen = proxy.take_requests().at(0);
  EXPECT_EQ(seen.target, "http://store.invalid/a?b");
  EXPECT_EQ(header(seen.headers, "proxy-authorization"), "Basic bWU6cEBzcw==");
}

TEST(WebClient, RefusesALineBreakInAHeader) {
  const MockServer server(always(MockAnswer::whole({})));
  EXPECT_THAT(
      error_of(WebClient({}, {}).fetch({"GET", server.url(), {{"token", "a\nb"}}}, kPatient)),
      HasSubstr("line break"));
}

TEST(ProxyChoice, GoesByTheSchemeAndTheExemptions) {
  const Environment environment{{"HTTPS_PROXY", "http://proxy:3128"},
                                {"no_proxy", "Example.com, .inner,*.lab,box:9000,10.8.0.0/13"}};
  const auto is_proxied = [&](const std::string& address) {
    return must(choose_proxy(must(Url::parse(address)), environment)).has_value();
  };
  for (const std::string host : {"notexample.com", "box", "10.16.0.1", "127.example.org"}) {
    EXPECT_TRUE(is_proxied("https://" + host)) << host;
  }
  for (const std::string host : {"example.com", "a.example.com", "a.inner", "a.b.lab", "box:9000",
                                 "10.15.0.1", "localhost", "127.0.0.2", "[::1]"}) {
    EXPECT_FALSE(is_proxied("https://" + host)) << host;
  }
  EXPECT_FALSE(is_proxied("http://box"));
  EXPECT_FALSE(choose_proxy(must(Url::parse("https://box")), {{"https_proxy", "socks5://proxy"}}));
}

TEST(Url, IsParsedOrRefused) {
  const Url url = must(Url::parse("HTTP://[::1]:9000/base/"));
  EXPECT_EQ(url.host, "::1");
  EXPECT_EQ(url.origin(), "http://[::1]:9000");
  EXPECT_EQ(url.followed_by("/key").target, "/base/key");
  EXPECT_EQ(must(Url::parse("https://Host:443")).authority(), "host");
  for (const char* text :
       {"host:9000", "http", "ftp://a", "http://", "http://a:99999", "http://a b"}) {
    EXPECT_FALSE(Url::parse(text)) << text;
  }
}

TEST(Resolver, ReadsAHostsFile) {
  const std::string hosts = "# 1.1.1.1 box\n10.0.0.1\tBox other\r\n::2 box # old\n10.0.0.3 boxes\n";
  EXPECT_THAT(addresses_in_hosts(hosts, "box"),
              ElementsAre(IpAddress::parse("10.0.0.1"), IpAddress::parse("::2")));
  EXPECT_THAT(addresses_in_hosts(hosts, "old"), IsEmpty());
  EXPECT_EQ(must(Resolver().resolve("localhost", kPatient)).front(), IpAddress::parse(kLoopback));
}

TEST(Resolver, ReadsAnAnswerThatHasAnAliasAndSurvivesACut) {
  const std::string message =
      "\0\1\x81\x80\0\1\0\2\0\0\0\0"
      "\3box\0\0\1\0\1"
      "\xC0\x0C\0\5\0\1\0\0\0\5\0\4\1s\xC0\x0C"
      "\1s\xC0\x0C\0\1\0\1\0\0\0\5\0\4\x0A\0\0\7"s;
  EXPECT_THAT(addresses_in_answer(message), ElementsAre(IpAddress::parse("10.0.0.7")));
  for (std::size_t size = 0; size < message.size(); ++size) {
    EXPECT_THAT(addresses_in_answer(message.substr(0, size)), IsEmpty());
  }
}

}  // namespace
}  // namespace tuppence
