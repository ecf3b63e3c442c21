#include <algorithm>
#include <pugixml.hpp>
#include <sstream>

#include "core/fail.hpp"
#include "core/text.hpp"
#include "loaders/mend.hpp"
#include "loaders/text_lines.hpp"

namespace spinney {
namespace {

/// With single spaces and decimal points, if it is all numbers.
std::string mend_value(std::string_view value) {
  value = without_blanks_around(value);
  std::string numbers;
  for (std::string_view rest = value; !rest.empty();) {
    const std::string_view word = take_word(rest);
    if (!to_number(word)) return std::string(value);
    (numbers += numbers.empty() ? "" : " ") += word.substr(0, word.size() - word.ends_with(','));
  }
  std::ranges::replace(numbers, ',', '.');
  return numbers;
}

class ValueMender : public pugi::xml_tree_walker {
 public:
  explicit ValueMender(int nesting) : nesting_(nesting) {}

  bool for_each(pugi::xml_node& node) override {
    if (node.type() == pugi::node_element && depth() >= nesting_) {
      fail("the XML's nesting is deeper than the limit of {} (--max-nesting)", nesting_);
    }
    if (node.type() == pugi::node_pcdata) node.set_value(mend_value(node.value()).c_str());
    if (pugi::xml_attribute unit = node.attribute("meter")) {
      unit.set_value(mend_value(unit.value()).c_str());
    }
    return true;
  }

 private:
  int nesting_;
};

}  // namespace

std::string mend_collada(Bytes file, int nesting) {
  std::string storage;
  const std::string_view text = to_utf8(as_text(file), storage);
  pugi::xml_document document;
  const pugi::xml_parse_result result =
      document.load_buffer(text.data(), text.size(), pugi::parse_default, pugi::encoding_utf8);
  if (!result) {
    const std::string_view before = text.substr(0, static_cast<std::size_t>(result.offset));
    fail("line {}: the XML is malformed or truncated: {}", std::ranges::count(before, '\n') + 1,
         result.description());
  }
  ValueMender mender(nesting);
  document.traverse(mender);
  std::ostringstream mended;
  document.save(mended, "", pugi::format_raw);
  return std::move(mended).str();
}

}  // namespace spinney
