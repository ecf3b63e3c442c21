#pragma once

#include <algorithm>
#include <pugixml.hpp>
#include <string_view>

#include "core/fail.hpp"

namespace spinney {

/// From UTF-8. An error gives the line.
[[nodiscard]] inline pugi::xml_document parse_xml(std::string_view text) {
  pugi::xml_document document;
  const pugi::xml_parse_result result =
      document.load_buffer(text.data(), text.size(), pugi::parse_default, pugi::encoding_utf8);
  if (!result) {
    const std::string_view before = text.substr(0, static_cast<std::size_t>(result.offset));
    fail("line {}: the XML is malformed or truncated: {}", std::ranges::count(before, '\n') + 1,
         result.description());
  }
  return document;
}

}  // namespace spinney
