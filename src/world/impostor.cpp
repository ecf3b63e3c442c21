// All of the views are drawn in one orthographic picture, by turning a copy of the plant for each.

#include <algorithm>

#include "assets/plant_texture.hpp"
#include "core/fail.hpp"
#include "core/srgb.hpp"
#include "foliage/cooked_type.hpp"
#include "spinney/engine/render.hpp"
#include "spinney/foliage/field.hpp"
#include "spinney/world/plants.hpp"
#include "world/card_outline.hpp"
#include "world/plant_builder.hpp"

namespace spinney {
namespace {

constexpr int atlas_columns = 6;
constexpr int view_count = 17;

/// Eight round the plant, eight from half way up, and one from above. It looks down its -z.
Quat turn_of(int view) {
  const Angle elevation = view < 16 ? degrees(view < 8 ? 5 : 42) : 90_deg;
  return rotation_about({0, 1, 0}, 45_deg * view) * rotation_about({1, 0, 0}, -elevation);
}

/// Where the tiles lie in the plant's space.
struct Framing {
  DVec3 center;
  double texel;  ///< In metres.
  int tile_side;

  [[nodiscard]] Size atlas_size() const { return {atlas_columns * tile_side, 3 * tile_side}; }
  [[nodiscard]] glm::ivec2 corner_of(int view) const {
    return glm::ivec2(view % atlas_columns, view / atlas_columns) * tile_side;
  }
};

Framing frame(const CookedLevel& level, const DVec3& center, int tile_side) {
  constexpr double room = 1.06;  // So that filtering does not reach the next tile.
  double radius = 1e-6;
  for (const PlantPart& part : level.parts) {
    for (const Vec3& position : part.geometry->positions) {
      radius = std::max(radius, glm::distance(DVec3(position), center));
    }
  }
  return {center, 2 * radius * room / tile_side, tile_side};
}

Scene scene_of_views(const Model& model, bool has_crown_normals, const Framing& framing) {
  Field field({.spacing = meters(std::clamp(framing.texel, 1e-3, 1e4))});
  field.add_type({.levels = {{model}}, .has_crown_normals = has_crown_normals});
  for (int view = 0; view < view_count; ++view) {
    const glm::dquat turn = glm::conjugate(turn_of(view));
    const glm::dvec2 middle =
        glm::dvec2(framing.corner_of(view) + framing.tile_side / 2) * framing.texel;
    field.add(std::array{Plant{0, {DVec3(middle.x, -middle.y, 0) - turn * framing.center, turn}}});
  }
  Scene scene;
  scene.set_field(scene.create(), std::move(field));
  return scene;
}

Model without_light(const Model& model) {
  ModelData data = ModelData::of(model);
  data.default_material.shading = Shading::unlit;
  for (ModelData::Surface& surface : data.surfaces) surface.material.shading = Shading::unlit;
  return ModelData::seal(std::move(data));
}

/// Gives texels whose w is 0 the values near them, so that filtering brings no dark rim: the
/// pull-push of Gortler, Grzeszczuk, Szeliski and Cohen, "The Lumigraph", 1996.
void fill_gaps(Raster<Vec4>& picture) {
  const Size size = picture.size;
  if (size.width % 2 != 0 || size.height % 2 != 0) return;
  Raster<Vec4> half = {{size.width / 2, size.height / 2}, std::vector(size.area() / 4, Vec4(0))};
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      half.at(x / 2, y / 2) += Vec4(Vec3(picture.at(x, y)), 1) * picture.at(x, y).w;
    }
  }
  for (Vec4& sum : half.pixels) sum = {Vec3(sum) / std::max(sum.w, 1e-6f), sum.w};
  fill_gaps(half);
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      if (picture.at(x, y).w == 0) picture.at(x, y) = {Vec3(half.at(x / 2, y / 2)), 0};
    }
  }
}

/// `texel` gives levels from 0 to 255.
Texture to_texture(Size atlas_size, FunctionRef<Vec4(std::size_t)> texel, ColorSpace space) {
  Raster<Vec4> filled = {atlas_size, std::vector<Vec4>(atlas_size.area())};
  for (std::size_t i = 0; i < filled.pixels.size(); ++i) filled.pixels[i] = texel(i);
  fill_gaps(filled);
  Image image = {atlas_size, {}};
  for (const Vec4& value : filled.pixels) {
    const glm::u8vec4 levels = value + 0.5f;
    image.pixels.push_back(
        {levels.r, levels.g, levels.b, space == ColorSpace::srgb ? levels.a : std::uint8_t{255}});
  }
  return Texture(image, space);
}

void add_card(int view, Cards kind, const Image& colors, const Framing& framing,
              GeometryData& cards) {
  const int side = framing.tile_side;
  const glm::ivec2 corner = framing.corner_of(view);
  Raster<float> alphas = {{side, side}, {}};
  for (int i = 0; i < side * side; ++i) {
    const Pixel pixel = colors.at(corner.x + i % side, corner.y + i / side);
    alphas.pixels.push_back(static_cast<float>(pixel.alpha) / 255);
  }
  const glm::dmat3 axes = glm::mat3_cast(turn_of(view));
  const auto first = static_cast<std::uint32_t>(cards.positions.size());
  for (const glm::dvec2& at :
       kind == Cards::solid ? world::outline_like(alphas) : world::outline_around(alphas)) {
    const glm::dvec2 offset = (at - side / 2.0) * framing.texel;
    cards.positions.emplace_back(framing.center + axes[0] * offset.x - axes[1] * offset.y);
    cards.normals.emplace_back(axes[2]);
    cards.tangents.emplace_back(axes[0], 1);
    cards.uvs.push_back((Vec2(corner) + Vec2(at)) / Vec2(colors.size.width, colors.size.height));
  }
  GeometryGroup& group =
      cards.groups.emplace_back(GeometryGroup{static_cast<std::uint32_t>(cards.indices.size())});
  for (std::uint32_t last = first + 2; last < cards.positions.size(); ++last, group.count += 3) {
    cards.indices.insert(cards.indices.end(), {first, last - 1, last});
  }
}

/// The metalness and roughness of its parts, by their sizes in meshlets. A map leaves those
/// unknown.
Material finish_of(const CookedLevel& level) {
  glm::dvec3 sum(0);
  for (const PlantPart& part : level.parts) {
    const Material& own = part.look.material;
    const bool is_known = own.shading == Shading::metallic_roughness &&
                          part.look.textures[metallic_roughness_slot] == nullptr;
    sum += (is_known ? DVec3(own.metallic, own.roughness, 1) : DVec3(0, 1, 1)) *
           static_cast<double>(part.meshlets.count);
  }
  return {.metallic = static_cast<float>(sum.x / sum.z),
          .roughness = static_cast<float>(sum.y / sum.z),
          .side = Side::both};
}

Model bake(const PlantType& type, Cards kind) {
  if (type.levels.empty()) fail("the type has no levels");
  const CookedType cooked({.levels = {type.levels[0]}});
  const Model& model = cooked.levels[0].baked;
  const Framing framing =
      frame(cooked.levels[0], cooked.reach.bounds.center, kind == Cards::solid ? 32 : 128);
  const Size atlas_size = framing.atlas_size();
  const glm::dvec2 extent = glm::dvec2(atlas_size.width, atlas_size.height) * framing.texel;
  const RenderOptions options = {.size = atlas_size,
                                 .camera = Viewpoint{{{extent.x / 2, -extent.y / 2, extent.y}},
                                                     {Orthographic{meters(extent.y)}}},
                                 .environment = Environment::none(),
                                 .tone_map = ToneMap::none};
  Engine engine({.threads = 1});
  Scene unlit = scene_of_views(without_light(model), false, framing);
  const Image colors = engine.render(unlit, {}, options);
  Scene lit = scene_of_views(model, type.has_crown_normals, framing);
  const Surfaces surfaces = engine.render_surfaces(lit, {}, options);

  GeometryData cards;
  for (int view = 0; view < view_count; ++view) add_card(view, kind, colors, framing, cards);
  Material material = finish_of(cooked.levels[0]);
  material.alpha_mode = kind == Cards::solid ? AlphaMode::opaque : AlphaMode::mask;
  material.alpha_cutoff = cutoff_for_coverage(colors);
  ModelData impostor = ModelData::of(world::model_of(std::move(cards), material));
  const auto color_at = [&](std::size_t i) {
    const Pixel pixel = colors.pixels[i];
    return Vec4(pixel.red, pixel.green, pixel.blue, pixel.alpha);
  };
  const auto normal_at = [&](std::size_t i) {
    return Vec4((surfaces.normals.pixels[i] + 1.0f) * 127.5f, surfaces.ids.pixels[i] != 0 ? 1 : 0);
  };
  impostor.textures = {to_texture(atlas_size, color_at, ColorSpace::srgb),
                       to_texture(atlas_size, normal_at, ColorSpace::linear)};
  impostor.surfaces[0].textures[base_color_slot] = 0;
  impostor.surfaces[0].textures[normal_slot] = 1;
  return ModelData::seal(std::move(impostor));
}

}  // namespace

Model bake_impostor(const PlantType& type, Cards cards) {
  return with_place("bake_impostor", [&] { return bake(type, cards); });
}

}  // namespace spinney
