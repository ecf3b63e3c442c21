#include "formats/effekseer/values.hpp"

#include <algorithm>
#include <cmath>

namespace spinney::efk {
namespace {

using particles::Curve;
using particles::Easing;
using particles::Quantity;
using particles::Range;

float unit_of(const Layout& layout) { return layout.letters == white.letters ? 255 : 1; }

/// The least and the most.
Vec2 read_ends(Element number, float usual) {
  if (!number.text().empty()) return Vec2(number.number());
  if (!number["Min"] && !number["Max"]) return Vec2(number["Center"].number(usual));
  return {number["Min"].number(usual), number["Max"].number(usual)};
}

struct Key {
  Vec2 point;
  Vec2 left;  ///< Bézier handles.
  Vec2 right;
  bool is_straight;
};

float between_keys(const Key& from, const Key& to, float x) {
  if (x >= to.point.x) return to.point.y;
  if (from.is_straight) {
    return glm::mix(from.point.y, to.point.y, (x - from.point.x) / (to.point.x - from.point.x));
  }
  const auto within = [&](Vec2 handle) {
    return Vec2(std::clamp(handle.x, from.point.x, to.point.x), handle.y);
  };
  const auto at = [&](float t) {
    const float s = 1 - t;
    return s * s * (s * from.point + 3 * t * within(from.right)) +
           t * t * (3 * s * within(to.left) + t * to.point);
  };
  Vec2 bracket(0, 1);
  for (int halving = 0; halving < 24; ++halving) {
    const float middle = (bracket.x + bracket.y) / 2;
    (at(middle).x < x ? bracket.x : bracket.y) = middle;
  }
  return at(bracket.x).y;
}

/// Effekseer plays straight lines through samples of a curve, and that is what its author saw.
Curve read_curve(Element curve, float usual, int usual_step) {
  constexpr float max_samples = 1024;
  std::vector<Key> keys;
  for (const pugi::xml_node node : curve.node().children()) {
    if (!std::string_view(node.name()).starts_with("Key")) continue;
    const Element key(node);
    const Vec2 point(key["Frame"].number(), key["Value"].number());
    keys.push_back({point,
                    {key["LeftX"].number(point.x), key["LeftY"].number(point.y)},
                    {key["RightX"].number(point.x), key["RightY"].number(point.y)},
                    key["InterpolationType"].choice_up_to(1) == 1});
  }
  if (keys.empty()) return {{{0, usual}}};
  std::ranges::sort(keys, {}, [](const Key& key) { return std::pair(key.point.x, key.point.y); });

  Curve sampled = {.points = {},
                   .before = static_cast<Curve::Edge>(curve["StartType"].choice_up_to(2)),
                   .after = static_cast<Curve::Edge>(curve["EndType"].choice_up_to(2))};
  const float first = keys.front().point.x;
  const float length = keys.back().point.x - first;
  const float step = std::max(
      {curve["Sampling"].number(static_cast<float>(usual_step)), 1.0f, length / max_samples});
  std::size_t next = 1;
  for (int sample = 0; static_cast<float>(sample) * step < length; ++sample) {
    const float x = first + static_cast<float>(sample) * step;
    while (next + 1 < keys.size() && keys[next].point.x < x) ++next;
    sampled.points.emplace_back(x, between_keys(keys[next - 1], keys[next], x));
  }
  sampled.points.push_back(keys.back().point);
  return sampled;
}

}  // namespace

Range read_range(Element value, const Layout& layout) {
  Range range;
  for (std::size_t i = 0; i < std::max<std::size_t>(layout.letters.size(), 1); ++i) {
    const auto which = static_cast<int>(i);
    const Element number = layout.letters.empty() ? value : value[{layout.letters[i]}];
    const Vec2 ends = read_ends(number, layout.usual[which]) / unit_of(layout);
    range.min[which] = ends.x;
    range.max[which] = ends.y;
  }
  range.is_hsv = value["ColorSpace"].choice_up_to(1) == 1;
  if (range.is_hsv) {
    constexpr float turns_a_hue = 255 / 252.0f;
    range.min.x *= turns_a_hue;
    range.max.x *= turns_a_hue;
  }
  return range;
}

Easing read_easing(Element easing) {
  // The tens are powers from 2 to 5, then back, then bounce; the units say at which end.
  constexpr int last_type = 62;
  const int type = easing["Type"].choice_up_to(last_type);
  if (type >= 10) {
    const int tens = type / 10;
    return {.shape = tens < 5 ? Easing::Shape::power
                              : (tens == 5 ? Easing::Shape::back : Easing::Shape::bounce),
            .end = static_cast<Easing::End>(std::min(type % 10, 2)),
            .power = static_cast<float>(tens + 1)};
  }
  const auto slope = [&](const char* name) {
    return std::tan(glm::radians(static_cast<float>(45 + easing[name].whole(0, -30, 30))));
  };
  return type == 0 ? Easing{.slopes = {slope("StartSpeed"), slope("EndSpeed")}} : Easing{};
}

Quantity read_accelerated(Element values, const std::string& start, const Layout& layout) {
  return {.kind = Quantity::Kind::accelerated,
          .start = read_range(values[start], layout),
          .velocity = read_range(values["Velocity"], {layout.letters}),
          .acceleration = read_range(values["Acceleration"], {layout.letters})};
}

Quantity read_eased(Element values, const Layout& layout) {
  return {.kind = Quantity::Kind::eased,
          .start = read_range(values["Start"], layout),
          .end = read_range(values["End"], layout),
          .easing = read_easing(values)};
}

Quantity read_curved(Element curves, const Layout& layout, double version) {
  const bool is_old = version < 1.5;
  const Element keys = curves["Keys"];
  Quantity quantity = {.kind = Quantity::Kind::curved,
                       .curves_span_life = keys["Timeline"].choice_up_to(1, is_old ? 0 : 1) == 1};
  const std::string_view letters = layout.letters.empty() ? "S" : layout.letters;
  for (std::size_t i = 0; i < letters.size(); ++i) {
    const auto which = static_cast<int>(i);
    const Element curve = keys[{letters[i]}];
    quantity.curves.at(i) = read_curve(curve, layout.usual[which], is_old ? 5 : 10);
    for (Vec2& point : quantity.curves.at(i).points) point.y /= unit_of(layout);
    quantity.start.min[which] = curve["OffsetMin"].number() / unit_of(layout);
    quantity.start.max[which] = curve["OffsetMax"].number() / unit_of(layout);
  }
  return quantity;
}

}  // namespace spinney::efk
