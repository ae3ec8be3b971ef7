#include "net/xml.h"

#include <sstream>

#include <boost/property_tree/xml_parser.hpp>

namespace tuppence {
namespace {

namespace tree = boost::property_tree;

XmlElement element_of(const tree::ptree::value_type& node) {
  XmlElement element{node.first, node.second.data()};
  for (const auto& child : node.second) {
    if (child.first != "<xmlattr>") element.children.push_back(element_of(child));
  }
  return element;
}

}  // namespace

std::string XmlElement::text_of(std::string_view wanted) const {
  for (const XmlElement& child : children) {
    if (child.name == wanted) return child.text;
    if (std::string found = child.text_of(wanted); !found.empty()) return found;
  }
  return {};
}

Result<XmlElement> parse_xml(const std::string& text) {
  std::istringstream stream(text);
  tree::ptree document;
  try {
    tree::read_xml(stream, document, tree::xml_parser::no_comments);
  } catch (const tree::xml_parser_error& error) {
    return failure("the answer is not XML: {}", error.message());
  }
  if (document.empty()) return failure("the answer is empty");
  return element_of(document.front());
}

}  // namespace tuppence
