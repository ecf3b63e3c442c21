#include <algorithm>
#include <cmath>
#include <pugixml.hpp>
#include <sstream>

#include "core/fail.hpp"
#include "core/text.hpp"
#include "formats/assimp/rewrite.hpp"
#include "formats/common/encoding.hpp"
#include "formats/common/text_lines.hpp"
#include "formats/common/xml.hpp"
#include "spinney/core/units.hpp"

namespace spinney {
namespace {

/// With single spaces and decimal points, if it is all numbers.
std::string rewrite_value(std::string_view value) {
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

/// Assimp scales a vertical angle by the aspect ratio as if it were a length, and takes an
/// orthographic lens for an angle. So each gets a horizontal angle, with an orthographic one's half
/// width as a negative one.
void rewrite_lens(pugi::xml_node lens) {
  const bool is_orthographic = std::string_view(lens.name()) == "orthographic";
  const auto number = [&](const char* name) { return lens.child(name).text().as_double(); };
  // Half of what it sees at a distance of 1.
  const auto extent = [&](const char* magnification, const char* angle) {
    return is_orthographic ? number(magnification)
                           : std::tan(degrees(number(angle)).in_radians() / 2);
  };
  const double across = extent("xmag", "xfov");
  const double up = extent("ymag", "yfov");
  double aspect = number("aspect_ratio") > 0 ? number("aspect_ratio") : 1;
  if (across > 0 && up > 0) aspect = across / up;
  const double width = up != 0 ? up * aspect : across;
  const double size = is_orthographic ? -width : radians(2 * std::atan(width)).in_degrees();
  // It also passes over a camera without a name.
  if (pugi::xml_node camera = lens.parent().parent().parent(); !camera.attribute("name")) {
    camera.append_attribute("name") = "camera";
  }
  lens.set_name("perspective");
  lens.remove_children();
  lens.append_child("xfov").text() = size;
  lens.append_child("aspect_ratio").text() = aspect;
}

class ValueRewriter : public pugi::xml_tree_walker {
 public:
  explicit ValueRewriter(int nesting) : nesting_(nesting) {}

  bool for_each(pugi::xml_node& node) override {
    if (node.type() == pugi::node_element && depth() >= nesting_) {
      fail(ErrorKind::limit, "the XML's nesting is deeper than the limit of {} (`limits.nesting`)",
           nesting_);
    }
    if (node.type() == pugi::node_pcdata) node.set_value(rewrite_value(node.value()).c_str());
    if (pugi::xml_attribute unit = node.attribute("meter")) {
      unit.set_value(rewrite_value(unit.value()).c_str());
    }
    return true;
  }

 private:
  int nesting_;
};

}  // namespace

std::string rewrite_collada(Bytes file, int nesting) {
  std::string storage;
  pugi::xml_document document = parse_xml(to_utf8(as_text(file), storage));
  ValueRewriter rewriter(nesting);
  document.traverse(rewriter);
  for (const pugi::xpath_node& lens :
       document.select_nodes("/*/library_cameras/camera/optics/technique_common/*")) {
    rewrite_lens(lens.node());
  }
  if (const pugi::xml_node axis = document.select_node("/*/asset/up_axis").node()) {
    for (const char* known : {"X_UP", "Y_UP", "Z_UP"}) {
      if (to_lower(axis.text().get()) == to_lower(known)) axis.text() = known;
    }
  }
  std::ostringstream rewritten;
  document.save(rewritten, "", pugi::format_raw);
  return std::move(rewritten).str();
}

}  // namespace spinney
