#include "net/aws/settings.h"

#include <utility>

#include "base/folder.h"
#include "net/variables.h"

namespace tuppence {

std::optional<std::string> AwsProfile::get(const std::string& key) const {
  const auto found = values.find(key);
  return found == values.end() ? std::nullopt : std::optional(found->second);
}

Result<AwsSettings> AwsSettings::load(Environment environment) {
  AwsSettings settings;
  settings.environment_ = std::move(environment);
  TRY(settings.load_profiles());
  settings.region_ = first_variable(settings.environment_, {"AWS_REGION", "AWS_DEFAULT_REGION"})
                         .value_or(settings.profile_.get("region").value_or("us-east-1"));
  if (!is_region_name(settings.region_)) {
    return bad_input("'{}' is not the name of a region", settings.region_)
        .with_remedy("Set AWS_REGION, or the profile's region, to one such as eu-west-1.");
  }
  return settings;
}

std::optional<std::string> AwsSettings::variable(const std::string& name) const {
  return first_variable(environment_, {name});
}

Result<AwsProfile> AwsSettings::profile_named(const std::string& name) const {
  const auto found = profiles_.find(name);
  if (found != profiles_.end()) return AwsProfile{name, found->second};
  return bad_input("there is no AWS profile named '{}'", name)
      .with_remedy(
          "Check AWS_PROFILE. The profile needs the heading [profile {0}] in ~/.aws/config, or "
          "[{0}] in ~/.aws/credentials.",
          name);
}

Result<std::optional<Url>> AwsSettings::custom_endpoint(const std::string& service) const {
  auto address =
      first_variable(environment_, {"AWS_ENDPOINT_URL_" + to_upper(service), "AWS_ENDPOINT_URL"});
  const auto services = config_.find("services " + profile_.get("services").value_or(""));
  if (!address && services != config_.end()) {
    address = AwsProfile{.values = services->second}.get(service + ".endpoint_url");
  }
  if (!address) address = profile_.get("endpoint_url");
  if (!address) return std::nullopt;
  auto url = Url::parse(*address);
  if (url) return *std::move(url);
  return url.error()
      .at(fmt::format("the endpoint '{}'", *address))
      .with_remedy("Correct AWS_ENDPOINT_URL, or the profile's endpoint_url.");
}

std::optional<fs::path> AwsSettings::ca_bundle() const {
  for (const auto& path :
       {variable("AWS_CA_BUNDLE"), profile_.get("ca_bundle"), variable("SSL_CERT_FILE")}) {
    if (path) return expand_home(*path);
  }
  return std::nullopt;
}

Result<> AwsSettings::load_profiles() {
  constexpr std::string_view kPrefix = "profile ";
  config_ = TRY(load_file("AWS_CONFIG_FILE", "~/.aws/config"));
  // Where several set one thing, the first to be merged wins.
  profiles_ = TRY(load_file("AWS_SHARED_CREDENTIALS_FILE", "~/.aws/credentials"));
  for (auto [heading, section] : config_) {
    if (heading.starts_with(kPrefix)) profiles_[heading.substr(kPrefix.size())].merge(section);
  }
  profiles_["default"].merge(config_["default"]);
  profile_ = TRY(profile_named(
      first_variable(environment_, {"AWS_PROFILE", "AWS_DEFAULT_PROFILE"}).value_or("default")));
  return {};
}

Result<IniFile> AwsSettings::load_file(const std::string& name, const char* usual_path) const {
  const fs::path path = expand_home(variable(name).value_or(usual_path));
  if (!path_exists(path)) return IniFile{};
  return parse_ini(TRY(read_file(path)), path.native());
}

fs::path AwsSettings::expand_home(std::string_view path) const {
  const auto home = variable("HOME");
  return home && path.starts_with("~/") ? fs::path(*home) / path.substr(2) : fs::path(path);
}

Url aws_endpoint(std::string_view service, std::string_view region) {
  return {.host = fmt::format("{}.{}.amazonaws.com{}", service, region,
                              region.starts_with("cn-") ? ".cn" : "")};
}

bool is_region_name(std::string_view text) {
  return !text.empty() && to_lower(text).find_first_not_of(
                              "abcdefghijklmnopqrstuvwxyz0123456789-_") == std::string::npos;
}

}  // namespace tuppence
