#include "base/base_testing.h"
#include "base/parallel.h"
#include "net/aws/credential_cache.h"
#include "net/aws/signature.h"
#include "net/timestamps.h"

namespace tuppence {
namespace {

using namespace std::chrono_literals;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;

const Time kNow = Time(1'369'353'600s);

/// Signs with the example key and time of S3's API reference, which gives the signatures.
std::string example_signature(const char* method, const std::string& target, HttpHeaders headers,
                              std::string_view body = {}) {
  headers["x-amz-content-sha256"] = Digest::of(body).hex();
  WebRequest request{method, {.host = "examplebucket.s3.amazonaws.com", .target = target}, headers};
  sign_request(request, Digest::of(body),
               {"AKIAIOSFODNN7EXAMPLE", "wJalrXUtnFEMI/K7MDENG/bPxRfiCYEXAMPLEKEY"},
               {"s3", "us-east-1", kNow});
  return request.headers["authorization"];
}

TEST(Signature, MatchesThePublishedExamples) {
  EXPECT_EQ(example_signature("GET", "/test.txt", {{"range", "bytes=0-9"}}),
            "AWS4-HMAC-SHA256 Credential=AKIAIOSFODNN7EXAMPLE/20130524/us-east-1/s3/aws4_request, "
            "SignedHeaders=host;range;x-amz-content-sha256;x-amz-date, "
            "Signature=f0e8bdb87c964420e857bd35b5d6ed310bd44f0170aba48dd91039c6036bdb41");
  EXPECT_THAT(example_signature("PUT", "/" + percent_encode("test$file.text"),
                                {{"date", "Fri, 24 May 2013 00:00:00 GMT"},
                                 {"x-amz-storage-class", "REDUCED_REDUNDANCY"}},
                                "Welcome to Amazon S3."),
              EndsWith("98ad721746da40c64f1a55b78f14c238d841ea1380cd77a1b5971af0ece108bd"));
  EXPECT_THAT(example_signature("GET", "/?" + encode_query({{"lifecycle", ""}}), {}),
              EndsWith("fea454ca298b7da1c68078a5d1bdbfbbe0d65c699e0f91ac7a200a0136783543"));
  EXPECT_THAT(
      example_signature("GET", "?" + encode_query({{"prefix", "J"}, {"max-keys", "2"}}), {}),
      EndsWith("34b48302e7b5fa45bde8084f4b7868a86f0a534bc59db6670ed5711ef69dc6f7"));
}

TEST(Timestamps, AreReadInEverySpelling) {
  EXPECT_EQ(parse_http_time("Fri, 24 May 2013 00:00:00 GMT"), kNow);
  for (const char* text :
       {"2013-05-24T00:00:00.123Z", "2013-05-24T02:30:00+02:30", "2013-05-24T00:00:00UTC"}) {
    EXPECT_EQ(parse_iso_time(text), kNow) << text;
  }
  EXPECT_FALSE(parse_iso_time("soon"));
}

TEST(Ini, IsReadAsEditorsSaveIt) {
  const IniFile expected{
      {"profile my dev", {{"key", "a=b#c"}, {"s3.style", "path"}, {"url", "x:1"}}}};
  for (const char* text : {
           "[profile my dev]\nkey=a=b#c\ns3=\n  style=path\nurl=x:1",
           "\xEF\xBB\xBF# Mine\r\n[ profile  \"my dev\" ] ; work\r\n\r\nKEY = \"a=b#c\"  # old\r\n"
           "unset =\r\ns3 =\r\n\tstyle = path\r\nurl: x:1\r\n",
           "  [profile my dev]\n  s3 =\n    style = path\n  key = 'a=b#c'\n[profile my "
           "dev]\nurl=x:1",
       }) {
    EXPECT_EQ(must(parse_ini(text, "config")), expected) << text;
  }
}

TEST(Ini, AnErrorNamesTheLineButNotItsSecret) {
  EXPECT_THAT(error_of(parse_ini("[a]\n\nhunter2", "config")),
              testing::AllOf(HasSubstr("config:3"), Not(HasSubstr("hunter2"))));
  EXPECT_THAT(error_of(parse_ini("a = b", "config")), HasSubstr("[default]"));
}

TEST(AwsSettings, VariablesComeBeforeTheProfile) {
  const ScratchFolder home;
  home.write(".aws/config",
             "[default]\nregion = eu-west-1\nendpoint_url = http://all\n"
             "[profile dev]\nregion = eu-west-2\nservices = own\nendpoint_url = http://dev\n"
             "[services own]\ns3 =\n  endpoint_url = http://own\n");
  const auto chosen = [&](Environment environment, const std::string& service = "s3") {
    environment["HOME"] = home.path();
    const AwsSettings settings = must(AwsSettings::load(environment));
    return settings.region() + " " + must(settings.custom_endpoint(service))->host;
  };
  EXPECT_EQ(chosen({{"AWS_REGION", " "}}), "eu-west-1 all");
  EXPECT_EQ(chosen({{"AWS_PROFILE", "dev"}}), "eu-west-2 own");
  EXPECT_EQ(chosen({{"AWS_PROFILE", "dev"}}, "sts"), "eu-west-2 dev");
  EXPECT_EQ(chosen({{"AWS_DEFAULT_REGION", "b"}, {"AWS_ENDPOINT_URL", "http://b"}}), "b b");
  EXPECT_EQ(chosen({{"AWS_DEFAULT_REGION", "b"},
                    {"AWS_REGION", "a"},
                    {"AWS_ENDPOINT_URL", "http://b"},
                    {"AWS_ENDPOINT_URL_S3", "http://a"}}),
            "a a");
  EXPECT_THAT(error_of(AwsSettings::load({{"AWS_REGION", "EU (Ireland)"}})), HasSubstr("region"));
}

class CredentialCacheTest : public testing::Test {
 protected:
  void offer(const std::string& key, Time expiry) { offered = AwsCredentials{key, "", "", expiry}; }
  std::string key_at(Time now) { return must(cache.get(now, {})).value().access_key; }

  FoundCredentials offered;
  std::atomic<int> searches = 0;
  CredentialCache cache{[this](const std::stop_token&) {
    ++searches;
    std::this_thread::sleep_for(10ms);
    return offered;
  }};
};

TEST_F(CredentialCacheTest, ManyThreadsShareOneSearchAndItIsRenewedBeforeExpiry) {
  offer("old", kNow + 1h);
  parallel_for(32, 32, [&](std::size_t) { EXPECT_EQ(key_at(kNow), "old"); });
  offer("new", kNow + 2h);
  EXPECT_EQ(key_at(kNow + 54min), "old");
  parallel_for(32, 32, [&](std::size_t) { key_at(kNow + 56min); });
  EXPECT_EQ(key_at(kNow + 56min), "new");
  EXPECT_EQ(searches, 2);
}

TEST_F(CredentialCacheTest, AFailedRenewalMattersOnlyAfterExpiry) {
  offer("old", kNow + 1h);
  key_at(kNow);
  offered = failure("busy");
  EXPECT_EQ(key_at(kNow + 56min), "old");
  EXPECT_EQ(key_at(kNow + 57min), "old");
  EXPECT_EQ(searches, 2);
  EXPECT_EQ(error_of(cache.get(kNow + 61min, {})), "busy");
  offered = std::nullopt;
  EXPECT_THAT(error_of(cache.get(kNow + 62min, {})), HasSubstr("no longer gives credentials"));
  offer("new", kNow + 2h);
  EXPECT_EQ(key_at(kNow + 63min), "new");
}

TEST_F(CredentialCacheTest, ARejectionCountsOnlyForTheCredentialsThatWereRefused) {
  offer("old", kNow + 1h);
  const auto old = must(cache.get(kNow, {}));
  offer("new", kNow + 1h);
  for (int i = 0; i < 2; ++i) {
    cache.reject(old);
    EXPECT_EQ(key_at(kNow), "new");
  }
  EXPECT_EQ(searches, 2);
}

}  // namespace
}  // namespace tuppence
