// Converts Beast's header fields to ours.
#pragma once

#include <string>

#include "base/text.h"
#include "net/http.h"

namespace tuppence {

template <class Message>
HttpHeaders headers_of(const Message& message) {
  HttpHeaders headers;
  for (const auto& field : message) {
    headers[to_lower(std::string(field.name_string()))] = std::string(field.value());
  }
  return headers;
}

}  // namespace tuppence
