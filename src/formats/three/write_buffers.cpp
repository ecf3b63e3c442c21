#include <algorithm>

#include "formats/three/writer.hpp"
#include "geometry/vertex_arrays.hpp"
#include "geometry/weld.hpp"

namespace spinney::three::writer {
namespace {

template <glm::length_t Width>
JsonObject vectors_of(const std::vector<glm::vec<Width, float>>& vectors) {
  return vectors.empty() ? JsonObject()
                         : attribute_of({&vectors[0].x, Width * vectors.size()}, Width);
}

/// v runs up the picture there.
JsonText uvs_of(std::vector<Vec2> uvs) {
  for (Vec2& uv : uvs) uv.y = 1 - uv.y;
  return vectors_of(uvs);
}

JsonText colors_of(const std::vector<Vec4>& colors) {
  const bool has_alpha =
      std::ranges::any_of(colors, [](const Vec4& color) { return color.a != 1; });
  return has_alpha ? vectors_of(colors)
                   : vectors_of(std::vector<Vec3>(colors.begin(), colors.end()));
}

void add_influences(std::span<const Influences> set, std::string_view joints_name,
                    std::string_view weights_name, JsonObject& attributes) {
  if (set.empty()) return;
  std::vector<std::uint32_t> joints;
  std::vector<float> weights;
  for (const Influences& vertex : set) {
    joints.insert(joints.end(), vertex.joints.begin(), vertex.joints.end());
    weights.insert(weights.end(), vertex.weights.begin(), vertex.weights.end());
  }
  attributes.add(joints_name, JsonObject{{"itemSize", 4},
                                         {"type", "Uint16Array"},
                                         {"array", JsonText(joints)},
                                         {"normalized", false}});
  attributes.add(weights_name, attribute_of(weights, 4));
}

/// three.js reads four joints, so those are the heaviest and sum to 1. The others keep their
/// proportion to them.
void put_heaviest_first(Influences& first, Influences& second) {
  std::array<std::pair<float, std::uint16_t>, 8> all;
  for (std::size_t i = 0; i < 4; ++i) {
    all[i] = {first.weights[i], first.joints[i]};
    all[4 + i] = {second.weights[i], second.joints[i]};
  }
  std::ranges::sort(all, std::greater());
  const float sum = all[0].first + all[1].first + all[2].first + all[3].first;
  for (std::size_t i = 0; i < all.size(); ++i) {
    Influences& set = i < 4 ? first : second;
    set.weights[i % 4] = all[i].first / sum;
    set.joints[i % 4] = all[i].second;
  }
}

/// If any target has an array, all must.
JsonText morphs_of(GeometryData& data, std::vector<Vec3> MorphTarget::* member) {
  const auto lacks_it = [&](const MorphTarget& target) { return (target.*member).empty(); };
  if (member != &MorphTarget::positions && std::ranges::all_of(data.morph_targets, lacks_it)) {
    return {};
  }
  JsonArray list;
  for (MorphTarget& target : data.morph_targets) {
    (target.*member).resize(data.positions.size(), Vec3(0));
    JsonObject attribute =
        data.positions.empty() ? attribute_of({}, 3) : vectors_of(target.*member);
    attribute.add("name", unless(target.name, ""));
    list.add(attribute);
  }
  return list;
}

JsonText add_data_texture(const JsonObject& picture, int format, int type, Document& document) {
  constexpr int nearest_filter = 1003;
  const std::string image = document.add(document.images, {{"url", picture}});
  JsonObject texture = {{"image", image},
                        {"format", format},
                        {"type", type},
                        {"minFilter", nearest_filter},
                        {"magFilter", nearest_filter},
                        {"flipY", false},
                        {"generateMipmaps", false},
                        {"unpackAlignment", 1}};
  texture.add("uuid", document.add(document.textures, texture));
  return texture;
}

}  // namespace

JsonObject attribute_of(std::span<const float> numbers, std::size_t width) {
  return {{"itemSize", width}, {"type", "Float32Array"}, {"array", numbers}, {"normalized", false}};
}

namespace {

GeometryData within_draw_range(const Geometry& geometry) {
  GeometryData data = geometry.to_data();
  if (!data.draw_range) return data;
  const CookedGeometry& cooked = CookedGeometry::of(geometry);
  const std::span drawn = cooked.indices_of(cooked.drawn_primitives);
  if (drawn.empty()) return without_vertices(cooked);
  data.indices.assign(drawn.begin(), drawn.end());
  for (GeometryGroup& group : data.groups) {
    const std::span left = cooked.indices_of(cooked.primitives_in(group));
    group = {left.empty() ? 0 : static_cast<std::uint32_t>(left.data() - drawn.data()),
             static_cast<std::uint32_t>(left.size()), group.material};
  }
  return data;
}

}  // namespace

GeometryData drawn_data_of(const Geometry& geometry) {
  GeometryData data = within_draw_range(geometry);
  if (!data.flat_shading || data.positions.empty()) return data;
  const bool deforms = !data.morph_targets.empty() || !data.influences.empty();
  if (deforms && data.normals.empty()) {
    make_faceted(data);
  } else {
    spell_out_flat_normals(data);
  }
  return data;
}

std::string add_geometry(GeometryData data, Document& document, JsonObject members) {
  JsonObject attributes = {
      {"position", data.positions.empty() ? attribute_of({}, 3) : vectors_of(data.positions)},
      {"normal", vectors_of(data.normals)},
      {"tangent", vectors_of(data.tangents)},
      {"uv", uvs_of(data.uvs)},
      {"uv1", uvs_of(data.second_uvs)},
      {"color", colors_of(data.colors)}};
  for (std::size_t i = 0; i < data.more_influences.size(); ++i) {
    put_heaviest_first(data.influences[i], data.more_influences[i]);
  }
  add_influences(data.influences, "skinIndex", "skinWeight", attributes);
  add_influences(data.more_influences, "skinIndex1", "skinWeight1", attributes);
  if (!data.more_influences.empty()) {
    document.output.lacks_for_others("fifth to eighth joint for a vertex");
  }

  JsonObject json = {{"attributes", attributes}};
  if (!data.indices.empty()) {
    json.add("index", JsonObject{{"type", data.positions.size() < UINT16_MAX ? "Uint16Array"
                                                                             : "Uint32Array"},
                                 {"array", JsonText(data.indices)}});
  }
  json.add("morphAttributes", JsonObject{{"position", morphs_of(data, &MorphTarget::positions)},
                                         {"normal", morphs_of(data, &MorphTarget::normals)},
                                         {"tangent", morphs_of(data, &MorphTarget::tangents)}});
  json.add("morphTargetsRelative", unless(!data.morph_targets.empty(), false));
  JsonArray groups;
  for (const GeometryGroup& group : data.groups) {
    groups.add(JsonObject{
        {"start", group.start}, {"count", group.count}, {"materialIndex", group.material}});
  }
  json.add("groups", groups);
  members.add("type", "BufferGeometry");
  members.add("data", json);
  return document.add(document.geometries, std::move(members));
}

JsonText add_float_texture(std::span<const float> numbers, std::size_t width, std::size_t channels,
                           Document& document) {
  constexpr int rgba_format = 1023;
  constexpr int red_format = 1028;
  constexpr int float_type = 1015;
  return add_data_texture({{"data", numbers},
                           {"width", width},
                           {"height", numbers.size() / channels / width},
                           {"type", "Float32Array"}},
                          channels == 4 ? rgba_format : red_format, float_type, document);
}

JsonText add_index_texture(std::size_t side, Document& document) {
  constexpr int red_integer_format = 1029;
  constexpr int unsigned_int_type = 1014;
  const std::vector<std::uint32_t> zeros(side * side);
  return add_data_texture(
      {{"data", JsonText(zeros)}, {"width", side}, {"height", side}, {"type", "Uint32Array"}},
      red_integer_format, unsigned_int_type, document);
}

}  // namespace spinney::three::writer
