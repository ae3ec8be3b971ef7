#include "base/json.h"

namespace tuppence {

void to_json(Json& json, const Bytes& value) { json = value.count; }
void from_json(const Json& json, Bytes& value) { json.get_to(value.count); }

void to_json(Json& json, const Money& value) { json = value.dollars; }
void from_json(const Json& json, Money& value) { json.get_to(value.dollars); }

void to_json(Json& json, const Digest& value) { json = value.hex(); }
void from_json(const Json& json, Digest& value) {
  auto digest = Digest::parse(json.get<std::string>());
  if (!digest) throw std::invalid_argument(digest.error().message);
  value = *std::move(digest);
}

Result<Json> parse_json(std::string_view text) {
  try {
    return Json::parse(text);
  } catch (const Json::exception& error) {
    return bad_input("not valid JSON: {}", error.what());
  }
}

std::string dump_json(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

std::string encode_stored(Json json, int format) {
  json["format"] = format;
  return dump_json(json);
}

Result<Json> parse_stored(std::string_view text, int newest_format) {
  Json json = TRY(parse_json(text));
  const auto format = json.find("format");
  if (format == json.end() || !format->is_number_integer()) {
    return bad_input("it has no format number");
  }
  if (*format <= newest_format) return json;
  return failure("it is in format {}, and this release reads up to {}", format->dump(),
                 newest_format)
      .with_remedy("Upgrade Tuppence.");
}

}  // namespace tuppence
