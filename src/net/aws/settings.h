// What the variables and files of AWS's own tools say, as they were when this was loaded.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "base/file.h"
#include "base/host.h"
#include "net/aws/ini.h"
#include "net/url.h"

namespace tuppence {

struct AwsProfile {
  std::string name;
  IniSection values;

  [[nodiscard]] std::optional<std::string> get(const std::string& key) const;
};

class AwsSettings {
 public:
  /// Files that do not exist are empty.
  static Result<AwsSettings> load(Environment environment);

  [[nodiscard]] const Environment& environment() const { return environment_; }
  [[nodiscard]] std::optional<std::string> variable(const std::string& name) const;

  /// The one that AWS_PROFILE names, or else "default", which need not exist.
  [[nodiscard]] const AwsProfile& profile() const { return profile_; }
  [[nodiscard]] Result<AwsProfile> profile_named(const std::string& name) const;

  /// By default, us-east-1.
  [[nodiscard]] const std::string& region() const { return region_; }

  /// The address that takes the place of AWS's for a service, such as "s3".
  [[nodiscard]] Result<std::optional<Url>> custom_endpoint(const std::string& service) const;

  [[nodiscard]] std::optional<fs::path> ca_bundle() const;

 private:
  Result<> load_profiles();
  [[nodiscard]] Result<IniFile> load_file(const std::string& name, const char* usual_path) const;
  [[nodiscard]] fs::path expand_home(std::string_view path) const;

  Environment environment_;
  IniFile config_;
  std::map<std::string, IniSection> profiles_;
  AwsProfile profile_;
  std::string region_;
};

/// AWS's own address for a service.
Url aws_endpoint(std::string_view service, std::string_view region);

/// Whether the text can be a region, and so a part of a host name.
bool is_region_name(std::string_view text);

}  // namespace tuppence
