#include "formats/assimp/rewrite_collada.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <pugixml.hpp>
#include <sstream>

#include "core/fail.hpp"
#include "formats/common/encoding.hpp"
#include "formats/common/text_lines.hpp"
#include "formats/common/xml.hpp"
#include "geometry/polygon_mesh.hpp"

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
    return true;
  }

 private:
  int nesting_;
};

/// Takes them out of the file. Versions of Assimp differ in whether they obey them.
Transform take_space(pugi::xml_node asset) {
  const std::string_view axis = asset.child_value("up_axis");
  Transform space;
  if (is_keyword(axis, "x_up")) space.rotation = rotation_about({0, 0, 1}, 90_deg);
  if (is_keyword(axis, "z_up")) space.rotation = rotation_about({1, 0, 0}, -90_deg);
  const float unit =
      to_number(without_blanks_around(asset.child("unit").attribute("meter").value())).value_or(1);
  if (std::isnormal(unit) && unit > 0) space.scale = Vec3(unit);
  while (asset.remove_child("up_axis") || asset.remove_child("unit")) continue;
  return space;
}

std::vector<double> numbers_in(pugi::xml_node element) {
  std::vector<double> numbers;
  std::string_view words = element.child_value();
  while (const std::optional<double> number = take_number(words)) numbers.push_back(*number);
  return numbers;
}

void set_numbers(pugi::xml_node element, std::span<const double> numbers) {
  element.text() = fmt::format("{}", fmt::join(numbers, " ")).c_str();
}

/// The nearest that floats hold. It uses no casts, since g++ 12 vectorizes a pair of them away.
DVec3 rounded_to_floats(DVec3 point) {
  for (int axis = 0; axis < 3; ++axis) {
    int exponent = 0;
    const double fraction = std::frexp(point[axis], &exponent);
    point[axis] = std::ldexp(std::round(fraction * 0x1p24), exponent - 24);
  }
  return point;
}

/// Puts the element into a new node, which is moved by `offset`.
void wrap_in_translation(pugi::xml_node element, const DVec3& offset) {
  pugi::xml_node outer = element.parent().insert_child_before("node", element);
  set_numbers(outer.append_child("translate"), {&offset.x, 3});
  outer.append_move(element);
}

/// Assimp reads floats. So map coordinates are split into a part that a float holds exactly, which
/// goes into a node of its own, and a small rest. Returns that part.
DVec3 split_off_origin(pugi::xml_node geometry) {
  const pugi::xml_node mesh = geometry.child("mesh");
  const std::string_view url = mesh.child("vertices")
                                   .find_child_by_attribute("semantic", "POSITION")
                                   .attribute("source")
                                   .value();
  const pugi::xml_node source = mesh.find_child_by_attribute("id", url.data() + !url.empty());
  if (source.child("technique_common").child("accessor").attribute("stride").as_int() != 3) {
    return DVec3(0);
  }
  std::vector<double> numbers = numbers_in(source.child("float_array"));
  Box bounds;
  for (std::size_t i = 2; i < numbers.size(); i += 3) {
    bounds.include({numbers[i - 2], numbers[i - 1], numbers[i]});
  }
  const DVec3 origin = rounded_to_floats(origin_for(bounds));
  if (origin == DVec3(0)) return origin;
  for (std::size_t i = 0; i < numbers.size(); ++i) numbers[i] -= origin[static_cast<int>(i % 3)];
  set_numbers(source.child("float_array"), numbers);
  return origin;
}

/// Likewise for a node whose first transform goes far.
void split_translation(pugi::xml_node transform) {
  constexpr double far_off = 1e4;
  std::vector<double> numbers = numbers_in(transform);
  const std::size_t step = numbers.size() == 16 ? 4 : 1;
  if (numbers.size() != 16 && numbers.size() != 3) return;
  const DVec3 origin =
      rounded_to_floats({numbers[step - 1], numbers[2 * step - 1], numbers[3 * step - 1]});
  if (!(glm::length(origin) > far_off)) return;
  for (std::size_t i = 0; i < 3; ++i) numbers[(i + 1) * step - 1] -= origin[static_cast<int>(i)];
  set_numbers(transform, numbers);
  wrap_in_translation(transform.parent(), origin);
}

void keep_far_detail(const pugi::xml_document& document) {
  // Keys and bind matrices would have to follow.
  if (document.select_node("/*/library_controllers/* | /*/library_animations/*")) return;
  for (const pugi::xpath_node& first : document.select_nodes(
           "/*/library_visual_scenes//node/*[self::matrix or self::translate or self::rotate or "
           "self::scale or self::lookat or self::skew][1][self::matrix or self::translate]")) {
    split_translation(first.node());
  }
  std::map<std::string, DVec3> origins;
  for (const pugi::xpath_node& geometry : document.select_nodes("/*/library_geometries/geometry")) {
    origins[fmt::format("#{}", geometry.node().attribute("id").value())] =
        split_off_origin(geometry.node());
  }
  for (const pugi::xpath_node& use : document.select_nodes("//instance_geometry")) {
    const auto found = origins.find(use.node().attribute("url").value());
    if (found != origins.end() && found->second != DVec3(0)) {
      wrap_in_translation(use.node(), found->second);
    }
  }
}

}  // namespace

RewrittenCollada rewrite_collada(Bytes file, int nesting) {
  std::string storage;
  pugi::xml_document document = parse_xml(to_utf8(as_text(file), storage));
  ValueRewriter rewriter(nesting);
  document.traverse(rewriter);
  for (const pugi::xpath_node& lens :
       document.select_nodes("/*/library_cameras/camera/optics/technique_common/*")) {
    rewrite_lens(lens.node());
  }
  keep_far_detail(document);
  const Transform space = take_space(document.document_element().child("asset"));
  std::ostringstream rewritten;
  document.save(rewritten, "", pugi::format_raw);
  return {std::move(rewritten).str(), space};
}

}  // namespace spinney
