// The bytes of a journal. An agent only ever appends to it, and the server reads on from the offset
// that it last stored, so either can stop at any byte. docs/formats.md gives the layout.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"
#include "job/records.h"

namespace tuppence {

/// A reader that is given this much always finds a whole record in it.
inline constexpr std::size_t kLargestRecord = 1 << 20;

std::string encode_record(const Record& record);

struct DecodedRecords {
  std::vector<Record> records;
  std::size_t bytes = 0;  ///< How much they took up. What follows is not whole yet, or damaged.
  std::size_t last_begins_at = 0;
};

/// Passes over records of a type that this release does not know, and fails on a newer format.
Result<DecodedRecords> decode_records(std::string_view bytes);

}  // namespace tuppence
