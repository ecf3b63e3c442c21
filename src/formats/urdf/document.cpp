#include "formats/urdf/document.hpp"

#include <array>

#include "core/load_guard.hpp"
#include "formats/common/encoding.hpp"
#include "formats/common/text_lines.hpp"
#include "formats/common/xml.hpp"

namespace spinney::urdf {

Document::Document(Bytes file) : text_(to_utf8(as_text(file), storage_)) {
  constexpr double bytes_a_letter = 8;  // For a tree of short elements.
  claim_memory(static_cast<double>(text_.size()) * bytes_a_letter);
  xml_ = parse_xml(text_);
  if (std::string_view(robot().name()) != "robot") {
    fail_at(robot(), "this is not URDF: its first element is {}, not \"robot\"",
            quoted_word(robot().name()));
  }
  refuse_macros(robot());
  for (const Xml joint : robot().children("joint")) refuse_macros(joint);
  for (const Xml link : robot().children("link")) {
    refuse_macros(link);
    for (const Xml visual : link.children("visual")) refuse_macros(visual);
  }
}

void Document::refuse_macros(Xml element) const {
  for (const Xml child : element) {
    if (std::string_view(child.name()).starts_with("xacro:")) refuse_xacro(child, child.name());
  }
}

void Document::refuse_xacro(Xml element, std::string_view sign) const {
  fail_at(element,
          "{} is a macro of xacro, which is not expanded here: make a URDF file first, as in "
          "\"xacro robot.xacro > robot.urdf\"",
          quoted_word(sign));
}

std::string_view Document::value_of(Xml element, const char* attribute) const {
  const std::string_view value = without_blanks_around(element.attribute(attribute).value());
  const std::size_t macro = std::min(value.find("${"), value.find("$("));
  if (macro != std::string_view::npos) refuse_xacro(element, value.substr(macro));
  return value;
}

Xml Document::child_of(Xml element, const char* name) const {
  const Xml child = element.child(name);
  if (child.empty()) fail_at(element, "<{}> has no <{}>", element.name(), name);
  return child;
}

std::string_view Document::text_of(Xml element, const char* attribute) const {
  const std::string_view text = value_of(element, attribute);
  if (text.empty()) fail_at(element, "<{}> has no {}", element.name(), attribute);
  return text;
}

bool Document::read_numbers(Xml element, const char* attribute, std::span<double> numbers) const {
  const std::string_view text = value_of(element, attribute);
  if (text.empty()) return false;
  std::string spaced(text);
  std::ranges::replace_if(spaced, is_blank, ' ');
  std::string_view rest = spaced;
  bool are_numbers = true;
  for (double& number : numbers) {
    number = to_double(take_word(rest)).value_or(NAN);
    are_numbers &= std::isfinite(number);
  }
  if (!are_numbers || !rest.empty()) {
    fail_at(element, "the {} of <{}> is {}, but must be {}", attribute, element.name(),
            quoted_word(text),
            numbers.size() == 1 ? "a number" : fmt::format("{} numbers", numbers.size()));
  }
  return true;
}

std::optional<double> Document::number_of(Xml element, const char* attribute) const {
  double number = 0;
  return read_numbers(element, attribute, {&number, 1}) ? std::optional(number) : std::nullopt;
}

DVec3 Document::vector_or(Xml element, const char* attribute, const DVec3& usual) const {
  std::array<double, 3> xyz{};
  return read_numbers(element, attribute, xyz) ? DVec3(xyz[0], xyz[1], xyz[2]) : usual;
}

Transform Document::origin_of(Xml element) const {
  const Xml origin = element.child("origin");
  const DVec3 angles = vector_or(origin, "rpy", DVec3(0));
  // Roll, then pitch, then yaw, about axes that stay fixed.
  const glm::dquat turn = glm::angleAxis(angles.z, DVec3(0, 0, 1)) *
                          glm::angleAxis(angles.y, DVec3(0, 1, 0)) *
                          glm::angleAxis(angles.x, DVec3(1, 0, 0));
  return {vector_or(origin, "xyz", DVec3(0)), Quat(turn)};
}

std::string Document::place_of(Xml element) const {
  const auto offset = std::clamp<std::ptrdiff_t>(element.offset_debug(), 0, std::ssize(text_));
  return line_of(text_.data() + offset, text_);
}

}  // namespace spinney::urdf
