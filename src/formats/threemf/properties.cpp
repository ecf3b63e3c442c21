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

/// Each is a mixture of base materials.
std::vector<Paint> read_composites(const Document& document, Xml group) {
  const std::vector<Xml> bases =
      children_of(document.resource(attribute_of(group, "matid")), "base");
  std::vector<Vec3> ingredients;
  std::string_view indices = attribute_of(group, "matindices");
  while (const std::optional<double> index = take_number(indices)) {
    const Xml* base = element_at<Xml>(bases, *index);
    ingredients.emplace_back(
        to_rgba(base != nullptr ? attribute_of(*base, "displaycolor") : "").value_or(Vec4(1)));
  }
  std::vector<Paint> paints;
  for (const Xml composite : children_of(group, "composite")) {
    Vec4 sum(0);
    std::string_view shares = attribute_of(composite, "values");
    for (std::size_t i = 0; i < ingredients.size() && !shares.empty(); ++i) {
      sum += Vec4(ingredients[i], 1) * std::max(0.0f, to_number(take_word(shares)).value_or(0));
    }
    paints.push_back({.color = sum.w > 0 ? std::optional(Vec3(sum) / sum.w) : std::nullopt});
  }
  return paints;
}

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
    paints.push_back({.color = to_rgba(attribute_of(entry, "color"))});
  }
  return paints;
}

std::vector<Paint> PropertyGroups::read_bases(const Document& document, Xml group) {
  const std::vector<Xml> metals =
      children_of(document.resource(attribute_of(group, "displaypropertiesid")), "pbmetallic");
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
    paints.push_back({static_cast<std::uint32_t>(parts_.add_material(std::move(source)))});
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
  const auto material = static_cast<std::uint32_t>(parts_.add_material(std::move(source)));
  std::vector<Paint> paints;
  for (const Xml uv : children_of(group, "tex2coord")) {
    paints.push_back(
        {material, {}, Vec2(document.number_of(uv, "u"), document.number_of(uv, "v"))});
  }
  return paints;
}

/// Each layer is taken as opaque: it covers those under it, or multiplies them.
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
    for (const auto& [entries, multiplies] : layers) {
      const Paint* layer = element_at(entries, take_number(indices).value_or(0));
      if (layer == nullptr) continue;
      if (!multiplies) paint = {};
      if (layer->color) paint.color = *layer->color * paint.color.value_or(Vec3(1));
      if (layer->material != no_index) paint = {layer->material, paint.color, layer->uv};
    }
  }
  return paints;
}

}  // namespace spinney::threemf
