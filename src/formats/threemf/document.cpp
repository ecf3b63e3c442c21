#include "formats/threemf/document.hpp"

#include "core/load_guard.hpp"
#include "formats/common/encoding.hpp"
#include "formats/common/text_lines.hpp"
#include "formats/common/xml.hpp"

namespace spinney::threemf {
namespace {

std::string_view without_prefix(std::string_view name) { return name.substr(name.find(':') + 1); }

}  // namespace

std::string_view name_of(Xml element) { return without_prefix(element.name()); }

std::string_view attribute_of(Xml element, std::string_view name) {
  for (const pugi::xml_attribute attribute : element.attributes()) {
    if (without_prefix(attribute.name()) == name) return without_blanks_around(attribute.value());
  }
  return {};
}

Xml child_of(Xml element, std::string_view name) {
  return element.find_child([&](Xml child) { return name_of(child) == name; });
}

std::vector<Xml> children_of(Xml element, std::string_view name) {
  std::vector<Xml> children;
  for (const Xml child : element) {
    if (name_of(child) == name) children.push_back(child);
  }
  return children;
}

Document::Document(const Package& package, std::string name)
    : name_(std::move(name)),
      file_(package.read(name_)),
      text_(to_utf8(as_text(file_.bytes), storage_)) {
  constexpr double bytes_a_letter = 5;  // For the tree of a typical mesh.
  claim_memory(static_cast<double>(text_.size()) * bytes_a_letter);
  xml_ = with_place(name_, [&] { return parse_xml(text_); });
  for (const Xml own : child_of(root(), "resources")) {
    if (!attribute_of(own, "id").empty()) resources_.emplace(attribute_of(own, "id"), own);
  }
}

Xml Document::resource(std::string_view id) const {
  const auto found = resources_.find(id);
  return found != resources_.end() ? found->second : Xml();
}

void Document::fail_at(Xml element, std::string_view cause) const {
  const std::ptrdiff_t offset =
      std::clamp<std::ptrdiff_t>(element.offset_debug(), 0, std::ssize(text_));
  fail("{}: {}: {}", name_, line_of(text_.data() + offset, text_), cause);
}

double Document::number_of(Xml element, std::string_view name) const {
  std::string_view text = attribute_of(element, name);
  const std::optional<double> number = take_number(text);
  if (!number) fail_at(element, fmt::format("{} is {}, not a number", name, quoted_word(text)));
  return *number;
}

}  // namespace spinney::threemf
