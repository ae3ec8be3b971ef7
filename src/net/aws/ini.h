// The INI dialect of ~/.aws/config and ~/.aws/credentials.
#pragma once

#include <map>
#include <string>
#include <string_view>

#include "base/error.h"

namespace tuppence {

/// By lower-case name, with no empty values. A setting that is indented under "s3 =" is "s3.NAME".
using IniSection = std::map<std::string, std::string>;

/// By heading, with one space after its first word and no quotes: "profile dev".
using IniFile = std::map<std::string, IniSection>;

/// An error starts with `name` and the line. It never quotes the line, which may hold a secret.
Result<IniFile> parse_ini(std::string_view bytes, std::string_view name);

}  // namespace tuppence
