#pragma once

#include <optional>
#include <pugixml.hpp>
#include <span>
#include <string>

#include "core/bytes.hpp"
#include "core/fail.hpp"
#include "spinney/core/math.hpp"

namespace spinney::urdf {

using Xml = pugi::xml_node;

/// The XML of a robot. Its functions throw errors that give the line.
class Document {
 public:
  /// The bytes must outlive it.
  explicit Document(Bytes file);
  Document(const Document&) = delete;
  Document& operator=(const Document&) = delete;

  [[nodiscard]] Xml robot() const { return xml_.document_element(); }

  /// These two must be there.
  [[nodiscard]] Xml child_of(Xml element, const char* name) const;
  [[nodiscard]] std::string_view text_of(Xml element, const char* attribute) const;

  /// False, with `numbers` as they were, if the element or the attribute is not there.
  bool read_numbers(Xml element, const char* attribute, std::span<double> numbers) const;
  [[nodiscard]] std::optional<double> number_of(Xml element, const char* attribute) const;
  [[nodiscard]] DVec3 vector_or(Xml element, const char* attribute, const DVec3& usual) const;

  /// What its `origin` child says.
  [[nodiscard]] Transform origin_of(Xml element) const;

  /// Such as "line 12". It counts from the start, so it is only for errors.
  [[nodiscard]] std::string place_of(Xml element) const;

  template <class... Arguments>
  [[noreturn]] void fail_at(Xml element, fmt::format_string<const Arguments&...> format,
                            const Arguments&... arguments) const {
    fail("{}: {}", place_of(element), fmt::format(format, arguments...));
  }

 private:
  [[nodiscard]] std::string_view value_of(Xml element, const char* attribute) const;
  void refuse_macros(Xml element) const;
  [[noreturn]] void refuse_xacro(Xml element, std::string_view sign) const;

  std::string storage_;
  std::string_view text_;
  pugi::xml_document xml_;
};

}  // namespace spinney::urdf
