#include <algorithm>
#include <climits>
#include <filesystem>

#include "formats/effekseer/reader.hpp"

namespace spinney::efk {
namespace {

using particles::Appearance;
using particles::Billboard;
using particles::Quantity;
using particles::Window;

using enum Shape;

/// Reads what is under one shape's element, such as `Sprite`.
class ShapeReader {
 public:
  ShapeReader(Element drawing, const std::string& name, double version)
      : drawing_(drawing), own_(drawing[name]), version_(version) {}

  [[nodiscard]] Element own() const { return own_; }

  [[nodiscard]] Billboard billboard(Billboard usual) const {
    return static_cast<Billboard>(own_["Billboard"].choice_up_to(4, static_cast<int>(usual)));
  }

  /// `name` chooses a kind, whose values are beside it. From version 1.7, some are instead together
  /// under `new_name`.
  [[nodiscard]] Quantity color(const std::string& name, const std::string& new_name = "",
                               const Layout& layout = white) const {
    const Element moved = new_name.empty() ? Element() : drawing_[new_name];
    const auto part = [&](const std::string& kind) {
      return moved ? moved[kind] : own_[name + '_' + kind];
    };
    switch ((moved ? moved["Type"] : own_[name]).choice_up_to(4)) {
      case 1: return read_steady(part("Random"), layout);
      case 2: return read_eased(part("Easing"), white);
      case 3: return read_curved(part("FCurve")["FCurve"], white, version_);
      default: return read_steady(part("Fixed"), layout);
    }
  }

  [[nodiscard]] particles::Sprite sprite() const {
    particles::Sprite sprite;
    constexpr std::array names = {"LL", "LR", "UL", "UR"};
    for (std::size_t i = 0; i < names.size(); ++i) {
      sprite.corners[i] =
          read_numbers(if_fixed("Position", names[i]), {"XY", Vec4(sprite.corners[i], 0, 0)});
      sprite.tints[i] = read_numbers(if_fixed("Color", names[i]), white);
    }
    return sprite;
  }

  [[nodiscard]] particles::Ribbon ribbon() const {
    return {
        .edges = {if_fixed("Position", "L").number(-0.5f), if_fixed("Position", "R").number(0.5f)},
        .tints = {read_numbers(if_fixed("Color", "L"), white),
                  read_numbers(if_fixed("Color", "R"), white)},
        .faces_eye = own_["ViewpointDependent"].flag(),
        .subdivisions = subdivisions()};
  }

  [[nodiscard]] particles::Ring ring() const {
    constexpr Layout clear = {white.letters, {255, 255, 255, 0}};
    particles::Ring ring = {
        .segments = static_cast<std::uint32_t>(own_["VertexCount"].whole(16, 3, 256)),
        .outer = edge("Outer", 2),
        .inner = edge("Inner", 1),
        .center_ratio = number(own_, "CenterRatio", 0.5f),
        .outer_color = color("OuterColor", "", clear),
        .inner_color = color("InnerColor", "", clear)};
    if (const Element crescent = own_["RingShape/Crescent"];
        own_["RingShape/Type"].choice_up_to(1) == 1) {
      ring.start_angle = number(crescent, "StartingAngle", 0);
      ring.end_angle = number(crescent, "EndingAngle", 360);
      ring.faded_angles = {crescent["StartingFade"].number(), crescent["EndingFade"].number()};
    } else if (version_ < 1.5 && (own_["ViewingAngle"].choice() != 0 ||
                                  own_["ViewingAngle_Fixed"].number(360) != 360)) {
      ring.end_angle = number(own_, "ViewingAngle", 360);
      ring.is_centered = true;
    }
    return ring;
  }

  [[nodiscard]] particles::Track track() const {
    const auto at = [&](const std::string& place) {
      return color("Color" + place, "TrailColor" + place);
    };
    return {
        .widths = {own_["TrackSizeFor_Fixed"].number(1), own_["TrackSizeMiddle_Fixed"].number(1),
                   own_["TrackSizeBack_Fixed"].number(1)},
        .end_colors = {at("Left"), at("Center"), at("Right")},
        .middle_colors = {at("LeftMiddle"), at("CenterMiddle"), at("RightMiddle")},
        .subdivisions = subdivisions()};
  }

 private:
  [[nodiscard]] Element if_fixed(const std::string& name, const char* corner) const {
    return own_[name].choice_up_to(1) == 1 ? own_[name + "_Fixed_" + corner] : Element();
  }

  [[nodiscard]] std::uint32_t subdivisions() const {
    return static_cast<std::uint32_t>(own_["SplineDivision"].whole(1, 1, 64));
  }

  [[nodiscard]] Quantity edge(const std::string& name, float usual_radius) const {
    const Layout usual = {"XY", {usual_radius, 0, 0, 0}};
    switch (own_[name].choice_up_to(2)) {
      case 1: return read_accelerated(own_[name + "_PVA"], "Location", usual);
      case 2: return read_eased(own_[name + "_Easing"], pair);
      default: return read_steady(own_[name + "_Fixed/Location"], usual);
    }
  }

  [[nodiscard]] static Quantity number(Element values, const std::string& name, float usual) {
    const int kind = values[name].choice_up_to(2);
    return kind == 2
               ? read_eased(values[name + "_Easing"], {"", Vec4(usual)})
               : read_steady(values[name + (kind == 1 ? "_Random" : "_Fixed")], {"", Vec4(usual)});
  }

  Element drawing_;
  Element own_;
  double version_;
};

/// Returns the shape's own element.
Element read_shape(Element node, double version, Appearance& appearance) {
  constexpr std::array names = {"None", "None", "Sprite", "Ribbon", "Ring", "Model", "Track"};
  const Shape shape = shape_of(node);
  const ShapeReader reader(node["DrawingValues"], names.at(static_cast<std::size_t>(shape)),
                           version);
  if (shape == sprite) {
    appearance.shape = reader.sprite();
    appearance.color = reader.color("ColorAll", "ColorAll");
  } else if (shape == ribbon) {
    appearance.shape = reader.ribbon();
    appearance.color = reader.color("ColorAll");
  } else if (shape == ring) {
    appearance.shape = reader.ring();
    appearance.color = reader.color("CenterColor");
  } else if (shape == model) {
    appearance.color = reader.color("Color", "ColorAll");
  } else if (shape == track) {
    appearance.shape = reader.track();
    appearance.color = reader.color("ColorCenterMiddle", "TrailColorCenterMiddle");
  }
  appearance.billboard = reader.billboard(shape == sprite ? Billboard::facing : Billboard::fixed);
  appearance.draws_newest_first = reader.own()["RenderingOrder"].choice_up_to(1) == 1;
  return reader.own();
}

particles::Fade read_fade(Element common, const std::string& name) {
  if (common[name + "Type"].choice() != 1) return {};
  return {common[name]["Frame"].number(1), read_easing(common[name])};
}

std::optional<Window> read_window(Element common, double version) {
  const auto plain = [](Element values) {
    return Window{.start = read_steady(values["Start"], pair),
                  .size = read_steady(values["Size"], pair)};
  };
  const int type = common["UV"].choice_up_to(4);
  if (type == 0) return std::nullopt;
  if (type == 1) return plain(common["UVFixed"]);
  if (type == 4) {
    return Window{.start = read_curved(common["UVFCurve/Start"], pair, version),
                  .size = read_curved(common["UVFCurve/Size"], pair, version)};
  }
  if (type == 3) {
    Window window = plain(common["UVScroll"]);
    window.start.kind = Quantity::Kind::accelerated;
    window.start.velocity = read_range(common["UVScroll/Speed"], pair);
    return window;
  }
  const Element values = common["UVAnimation/AnimationParams"].or_else(common["UVAnimation"]);
  const Element length = values["FrameLength"];
  Window window = plain(values);
  window.sheet = {values["FrameCountX"].whole(1, 1, SHRT_MAX),
                  values["FrameCountY"].whole(1, 1, SHRT_MAX)};
  window.frames_a_step =
      length["Infinite"].flag()
          ? std::numeric_limits<float>::infinity()
          : std::max(1.0f, (length.text().empty() ? length["Value"] : length).number(1));
  window.first_step = read_range(values["StartSheet"], single);
  window.loop = static_cast<Window::Loop>(values["LoopType"].choice_up_to(2));
  return window;
}

/// The first versions kept the blend in the shape's own element.
void read_material(Element common, Element shape, bool is_lit, Appearance& appearance) {
  constexpr std::array blends = {Blend::normal, Blend::normal, Blend::additive, Blend::subtractive,
                                 Blend::multiplying};
  const int blend = common["AlphaBlend"].or_else(shape["AlphaBlend"]).choice_up_to(4, 1);
  appearance.blend = blends.at(static_cast<std::size_t>(blend));
  const auto wrap = static_cast<Wrap>(common["Wrap"].choice_up_to(2));
  const auto filter = static_cast<Filter>(common["Filter"].choice_up_to(1, 1));
  const float glow = std::clamp(common["EmissiveScaling"].number(1), 0.0f, 1e4f);
  // An opaque particle is still cut away where it is wholly clear.
  constexpr float min_alpha = 0.5f / 255;
  appearance.material = {.shading = is_lit ? Shading::metallic_roughness : Shading::unlit,
                         .base_color = {glow, glow, glow},
                         .roughness = 1,
                         .alpha_mode = blend == 0 ? AlphaMode::mask : AlphaMode::blend,
                         .alpha_cutoff = blend == 0 ? min_alpha : 0.5f,
                         .side = Side::both,
                         .base_color_map = {.sampler = {wrap, wrap, filter, filter}}};
}

}  // namespace

Shape shape_of(Element node) {
  const int usual = static_cast<int>(sprite);
  return static_cast<Shape>(
      node["DrawingValues/Type"].choice_up_to(static_cast<int>(track), usual));
}

bool is_rendered(Element node) { return node["IsRendered"].flag(true) && shape_of(node) >= sprite; }

bool is_distortion(Element node) {
  constexpr int distorting_material = 6;
  return node["RendererCommonValues/Distortion"].flag() ||
         node["RendererCommonValues/Material"].choice() == distorting_material;
}

Appearance read_appearance(Element node, double version, Dependencies& needs) {
  constexpr int lit_material = 7;
  const Element common = node["RendererCommonValues"];
  Appearance appearance = {
      .color_bond = read_bond(common["ColorInheritType"], particles::Inheritance::never),
      .fade_in = read_fade(common, "FadeIn"),
      .fade_out = read_fade(common, "FadeOut"),
      .window = read_window(common, version)};
  const Element shape = read_shape(node, version, appearance);
  if (!is_rendered(node) || is_distortion(node)) {
    appearance.shape = {};
    return appearance;
  }
  const bool is_model = shape_of(node) == model;
  read_material(common, shape,
                common["Material"].choice() == lit_material ||
                    (is_model && version < 1.5 && shape["Lighting"].flag(true)),
                appearance);
  needs.texture = common["ColorTexture"].or_else(shape["ColorTexture"]).text();
  if (is_model && !shape["Model"].text().empty()) {
    // The editor converts what it is given, and keeps the result beside that.
    needs.model = std::filesystem::path(shape["Model"].text()).replace_extension(".efkmodel");
    appearance.material.side = static_cast<Side>(shape["Culling"].choice_up_to(2));
  }
  return appearance;
}

}  // namespace spinney::efk
