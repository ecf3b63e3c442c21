// The core's base materials, and the groups of the Materials and Properties Extension.

#include "formats/threemf/properties.hpp"

#include <charconv>

#include "core/srgb.hpp"
#include "formats/common/text_lines.hpp"

namespace spinney::threemf {
namespace {

/// From "#RRGGBB" or "#RRGGBBAA" to linear light and alpha.
std::optional<Vec4> to_rgba(std::string_view code) {
  if (code.starts_with('#')) code.remove_prefix(1);
  std::uint32_t word = 0;
  const char* end = std::from_chars(code.data(), code.data() + code.size(), word, 16).ptr;
  if (end != code.data() + code.size() || (code.size() != 6 && code.size() != 8)) return {};
  if (code.size() == 6) word = word << 8 | 255;
  const Vec4 encoded = Vec4(word >> 24, word >> 16 & 255, word >> 8 & 255, word & 255) / 255.0f;
  return Vec4(to_vector(from_encoded(encoded)), encoded.a);
}

template <class Element>
const Element* element_at(std::span<const Element> list, double index) {
  const std::uint32_t place = index_below(index, list.size());
  return place != no_index ? &list[place] : nullptr;
}

Wrap wrap_of_tile_style(std::string_view style) {
  if (style == "mirror") return Wrap::mirror;
  return style == "clamp" || style == "none" ? Wrap::clamp : Wrap::repeat;
}

Paint paint_of(const Vec4& color) { return {.color = color, .as_layer = color}; }

}  // namespace

std::span<const Paint> PropertyGroups::find(const Document& document, std::string_view id) {
  const Xml group = document.resource(id);
  const auto [entry, is_new] = groups_.try_emplace(group);
  if (is_new) entry->second = read(document, group);
  return entry->second;
}

std::vector<Paint> PropertyGroups::read(const Document& document, Xml group) {
  const std::string_view kind = name_of(group);
  if (kind == "basematerials") return read_bases(document, group);
  if (kind == "texture2dgroup") return read_uvs(document, group);
  if (kind == "compositematerials") return read_composites(document, group);
  if (kind == "multiproperties") return read_layers(document, group);
  std::vector<Paint> paints;
  for (const Xml entry : children_of(group, "color")) {
    const std::optional<Vec4> color = to_rgba(attribute_of(entry, "color"));
    paints.push_back(color ? paint_of(*color) : Paint());
  }
  return paints;
}

std::vector<Paint> PropertyGroups::read_bases(const Document& document, Xml group) {
  const Xml display = document.resource(attribute_of(group, "displaypropertiesid"));
  if (!metals_.contains(display)) metals_[display] = children_of(display, "pbmetallic");
  const std::vector<Xml>& metals = metals_[display];
  std::vector<Paint> paints;
  for (const Xml base : children_of(group, "base")) {
    SourceMaterial source;
    Material& material = source.material;
    material.name = attribute_of(base, "name");
    if (const std::optional<Vec4> color = to_rgba(attribute_of(base, "displaycolor"))) {
      material.base_color = to_color(*color);
      material.opacity = color->a;
    }
    if (paints.size() < metals.size()) {
      const auto fraction = [&](std::string_view name, float fallback) {
        const std::string_view text = attribute_of(metals[paints.size()], name);
        return std::clamp(to_number(text).value_or(fallback), 0.0f, 1.0f);
      };
      source.make_physical();
      material.metallic = fraction("metallicness", 0);
      material.roughness = fraction("roughness", 1);
    }
    const Vec4 color(to_vector(material.base_color), material.opacity);
    paints.push_back(
        {.material = static_cast<std::uint32_t>(parts_.add_material(source)), .as_layer = color});
  }
  return paints;
}

std::vector<Paint> PropertyGroups::read_uvs(const Document& document, Xml group) {
  const Xml texture = document.resource(attribute_of(group, "texid"));
  SourceMaterial source;
  source.pictures[base_color_slot] = attribute_of(texture, "path");
  source.material.base_color = {1, 1, 1};
  Sampler& sampler = source.material.base_color_map.sampler;
  sampler = {wrap_of_tile_style(attribute_of(texture, "tilestyleu")),
             wrap_of_tile_style(attribute_of(texture, "tilestylev"))};
  if (attribute_of(texture, "filter") == "nearest") sampler.magnify = Filter::nearest;
  const auto material = static_cast<std::uint32_t>(parts_.add_material(source));
  textured_.emplace(material, std::move(source));
  std::vector<Paint> paints;
  for (const Xml uv : children_of(group, "tex2coord")) {
    paints.push_back(
        {material, {}, Vec2(document.number_of(uv, "u"), document.number_of(uv, "v"))});
  }
  return paints;
}

/// Each is a mixture of base materials.
std::vector<Paint> PropertyGroups::read_composites(const Document& document, Xml group) {
  const std::string_view id = attribute_of(group, "matid");
  if (name_of(document.resource(id)) != "basematerials") return {};
  const std::span<const Paint> bases = find(document, id);
  std::vector<Vec3> ingredients;
  std::string_view indices = attribute_of(group, "matindices");
  while (const std::optional<double> index = take_number(indices)) {
    const Paint* base = element_at(bases, *index);
    ingredients.emplace_back(base != nullptr ? base->as_layer : Vec4(1));
  }
  std::vector<Paint> paints;
  for (const Xml composite : children_of(group, "composite")) {
    Vec4 sum(0);
    std::string_view shares = attribute_of(composite, "values");
    for (std::size_t i = 0; i < ingredients.size() && !shares.empty(); ++i) {
      sum += Vec4(ingredients[i], 1) *
             std::clamp(to_number(take_word(shares)).value_or(0), 0.0f, 1.0f);
    }
    paints.push_back(sum.w > 0 ? paint_of(sum / sum.w) : Paint());
  }
  return paints;
}

/// A corner has one texture and one colour, which multiplies it. So a colour that is mixed over a
/// texture either covers it or is left out.
Paint PropertyGroups::stacked(const Paint& under, const Paint& layer, bool multiplies) {
  constexpr std::size_t max_decals = 64;  // Each is a texture of its own.
  const Vec3 below = under.as_layer;
  if (layer.uv && multiplies) return {layer.material, below, layer.uv, under.as_layer};
  if (layer.uv) {
    const std::array<std::uint32_t, 4> key = {layer.material, srgb_level(below.r),
                                              srgb_level(below.g), srgb_level(below.b)};
    if (!decals_.contains(key)) {
      if (decals_.size() == max_decals) return layer;
      SourceMaterial decal = textured_.at(layer.material);
      decal.backdrop = to_color(below);
      decals_[key] = static_cast<std::uint32_t>(parts_.add_material(std::move(decal)));
    }
    return {decals_[key], {}, layer.uv};
  }
  const Vec4 own = layer.as_layer;
  if (under.uv && !multiplies) return own.a < 0.5f ? under : paint_of(own);
  const Paint paint =
      paint_of({multiplies ? below * Vec3(own) : glm::mix(below, Vec3(own), own.a), 1});
  return under.uv ? Paint{under.material, paint.color, under.uv, paint.as_layer} : paint;
}

std::vector<Paint> PropertyGroups::read_layers(const Document& document, Xml group) {
  constexpr std::size_t max_layers = 16;
  std::vector<std::pair<std::span<const Paint>, bool>> layers;
  std::string_view ids = attribute_of(group, "pids");
  std::string_view methods = attribute_of(group, "blendmethods");
  while (!ids.empty() && layers.size() < max_layers) {
    const std::string_view id = take_word(ids);
    if (name_of(document.resource(id)) == "multiproperties") {
      document.fail_at(group, "a layer of multiproperties is itself one");
    }
    layers.emplace_back(find(document, id), !layers.empty() && take_word(methods) == "multiply");
  }
  std::vector<Paint> paints;
  for (const Xml multi : children_of(group, "multi")) {
    Paint& paint = paints.emplace_back();
    std::string_view indices = attribute_of(multi, "pindices");
    for (std::size_t i = 0; i < layers.size(); ++i) {
      const auto [entries, multiplies] = layers[i];
      const Paint* layer = element_at(entries, take_number(indices).value_or(0));
      if (layer == nullptr) continue;
      paint = i == 0 ? *layer : stacked(paint, *layer, multiplies);
    }
  }
  return paints;
}

}  // namespace spinney::threemf
