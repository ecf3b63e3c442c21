#pragma once

#include <map>
#include <pugixml.hpp>
#include <vector>

#include "formats/threemf/package.hpp"

// Programs choose their own prefixes for the extensions' namespaces, so names here have none.

namespace spinney::threemf {

using Xml = pugi::xml_node;

[[nodiscard]] std::string_view name_of(Xml element);
/// Empty if there is none.
[[nodiscard]] std::string_view attribute_of(Xml element, std::string_view name);
[[nodiscard]] Xml child_of(Xml element, std::string_view name);
[[nodiscard]] std::vector<Xml> children_of(Xml element, std::string_view name);

/// One XML part of a package.
class Document {
 public:
  Document(const Package& package, std::string name);

  [[nodiscard]] Xml root() const { return xml_.document_element(); }

  /// Of a model. It is empty if there is none.
  [[nodiscard]] Xml resource(std::string_view id) const;

  /// Throws an error with the part and the element's line.
  [[noreturn]] void fail_at(Xml element, std::string_view cause) const;

  /// Throws unless the attribute is a number.
  [[nodiscard]] double number_of(Xml element, std::string_view name) const;

 private:
  std::string name_;
  SharedBytes file_;
  std::string storage_;
  std::string_view text_;
  pugi::xml_document xml_;
  std::map<std::string_view, Xml> resources_;
};

}  // namespace spinney::threemf
