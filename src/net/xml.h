// Reads the plain XML that web services answer in: elements and their text, and no attributes.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"

namespace tuppence {

struct XmlElement {
  std::string name;
  std::string text;
  std::vector<XmlElement> children;

  /// The text of the first element of this name at any depth below. Empty if there is none.
  [[nodiscard]] std::string text_of(std::string_view wanted) const;
};

/// Gives the outermost element.
Result<XmlElement> parse_xml(const std::string& text);

}  // namespace tuppence
