#include "job/journal.h"

#include "base/json.h"
#include "base/overloaded.h"
#include "base/wire.h"

namespace tuppence {
namespace {

constexpr std::uint8_t kJournalFormat = 1;

// A frame is the size and the checksum of its body. The body begins with these fields.
constexpr std::size_t kFrameBytes = 2 * sizeof(std::uint32_t);
constexpr std::size_t kFormatAt = 0;
constexpr std::size_t kTypeAt = 1;
constexpr std::size_t kTimeAt = 2;
constexpr std::size_t kPayloadAt = kTimeAt + sizeof(std::int64_t);

std::uint32_t short_checksum(std::string_view body) {
  return static_cast<std::uint32_t>(checksum(body));
}

/// MessagePack, unlike JSON, holds NaN.
template <class T>
Result<Event> decode_payload(std::string_view payload) {
  if constexpr (std::is_same_v<T, Output>) {
    return Output{std::string(payload)};
  } else {
    return TRY(
        json_as<T>(Json::from_msgpack(payload, /*strict=*/true, /*allow_exceptions=*/false)));
  }
}

template <class... Types>
constexpr auto decoders_of(std::type_identity<std::variant<Types...>> /*variant*/) {
  return std::array{&decode_payload<Types>...};
}

constexpr auto kDecoders = decoders_of(std::type_identity<Event>{});

}  // namespace

std::string encode_record(const Record& record) {
  std::string body;
  append_number(body, kJournalFormat);
  append_number(body, static_cast<std::uint8_t>(record.event.index()));
  append_number<std::int64_t>(body, record.time.time_since_epoch().count());
  std::visit(Overloaded{[&](const Output& output) { body += output.bytes; },
                        [&](const auto& event) { Json::to_msgpack(Json(event), body); }},
             record.event);

  std::string frame;
  append_number(frame, static_cast<std::uint32_t>(body.size()));
  append_number(frame, short_checksum(body));
  return frame + body;
}

Result<DecodedRecords> decode_records(std::string_view bytes) {
  DecodedRecords decoded;
  while (bytes.size() >= kFrameBytes) {
    const auto size = number_at<std::uint32_t>(bytes, 0);
    const std::string_view body = bytes.substr(kFrameBytes, size);
    if (size < kPayloadAt || body.size() < size) break;
    if (short_checksum(body) != number_at<std::uint32_t>(bytes, sizeof size)) break;
    if (number_at<std::uint8_t>(body, kFormatAt) > kJournalFormat) {
      return failure("the journal was written by a newer release");
    }
    if (const auto type = number_at<std::uint8_t>(body, kTypeAt); type < kDecoders.size()) {
      Event event = TRY(kDecoders[type](body.substr(kPayloadAt)));
      decoded.records.push_back(
          {Time(Duration(number_at<std::int64_t>(body, kTimeAt))), std::move(event)});
      decoded.last_begins_at = decoded.bytes;
    }
    decoded.bytes += kFrameBytes + size;
    bytes.remove_prefix(kFrameBytes + size);
  }
  return decoded;
}

}  // namespace tuppence
