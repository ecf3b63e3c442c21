#include "formats/obj/write_mtl.hpp"

#include <algorithm>
#include <array>

#include "assets/cooked_texture.hpp"
#include "core/fail.hpp"
#include "core/srgb.hpp"

namespace spinney {
namespace {

struct Keyword {
  MapSlot slot;
  std::string_view word;
};

constexpr auto map_keywords = std::to_array<Keyword>({{base_color_slot, "map_Kd"},
                                                      {normal_slot, "norm"},
                                                      {emissive_slot, "map_Ke"},
                                                      {specular_color_slot, "map_Ks"}});

Vec3 mean_of(const Texture& texture) {
  const Image image = texture.to_image();
  DVec3 sum(0);
  for (const Pixel pixel : image.pixels) sum += DVec3(pixel.red, pixel.green, pixel.blue);
  return sum / (255 * static_cast<double>(image.pixels.size()));
}

}  // namespace

std::string to_encoded_words(const Color& color) {
  const auto encoded = [](float linear) {
    return srgb_from_linear(std::clamp(linear, 0.0f, 1.0f));
  };
  return fmt::format(" {:.5g} {:.5g} {:.5g}", encoded(color.red), encoded(color.green),
                     encoded(color.blue));
}

const std::string& MaterialLibrary::name_of(ModelData::OptionalIndex surface) {
  const auto [entry, is_new] = names_.try_emplace(surface);
  if (!is_new) return entry->second;
  std::string& name = entry->second = to_plain_name(model_.material_of(surface).name);
  if (name.empty()) name = "material";
  while (!taken_.insert(name).second) name += fmt::format("_{}", names_.size() - 1);

  const ModelData::Surface written =
      surface ? model_.surfaces[*surface] : ModelData::Surface{model_.default_material};
  text_ += fmt::format("{}newmtl {}\n", text_.empty() ? "" : "\n", name);
  write_factors(written);
  write_maps(written, leading_map(surface));
  return name;
}

TextureMap MaterialLibrary::leading_map(ModelData::OptionalIndex surface) const {
  for (const Keyword& keyword : map_keywords) {
    if (surface && model_.surfaces[*surface].textures[keyword.slot]) {
      return model_.surfaces[*surface].material.*map_fields[keyword.slot].member;
    }
  }
  return {};
}

void MaterialLibrary::write_factors(const ModelData::Surface& surface) {
  Material material = surface.material;
  const Color emitted = to_color(to_vector(material.emissive) * material.emissive_strength);
  if (std::max({emitted.red, emitted.green, emitted.blue}) > 1) {
    output_.lacks("colours past 1, so they are clamped");
  }
  if (material.wireframe) output_.lacks("wireframes");
  if (material.shading == Shading::unlit) output_.lacks("unlit material, so it becomes a matt one");
  if (material.shading == Shading::shadow_catcher) output_.lacks("shadow catchers");
  if (is_physical(material) && is_layered(material)) {
    output_.lacks("material layers, such as clear coat, sheen and transmission");
  }

  if (is_physical(material)) {
    if (const ModelData::OptionalIndex map = surface.textures[metallic_roughness_slot]) {
      output_.lacks("metallic-roughness maps, so their means are written");
      const Vec3 mean = mean_of(model_.textures[*map]);
      material.roughness *= mean.g;
      material.metallic *= mean.b;
    }
    // Pr and Pm are a later addition, so readers that lack them get a highlight too.
    text_ += fmt::format("Pr {}\nPm {}\n", material.roughness, material.metallic);
    material.shininess = std::min(shininess_of_roughness(material.roughness), 1000.0f);
    material.specular_color =
        to_color(glm::mix(Vec3(0.04f), to_vector(material.base_color), material.metallic) *
                 (material.shininess / 8 + 1));
  }
  const bool shines = is_physical(material) || material.shading == Shading::blinn_phong;
  const bool is_blended =
      material.alpha_mode == AlphaMode::blend || material.shading == Shading::shadow_catcher;
  text_ += fmt::format(
      "Ka{}\nKd{}\nKs{}\nKe{}\nNs {}\nd {}\nillum {}\n", to_encoded_words(material.ambient_color),
      to_encoded_words(material.base_color),
      to_encoded_words(shines ? material.specular_color : Color()), to_encoded_words(emitted),
      material.shininess, is_blended ? material.opacity : 1, shines ? 2 : 0);
}

void MaterialLibrary::write_maps(const ModelData::Surface& surface, const TextureMap& leading) {
  if (surface.textures[occlusion_slot]) output_.lacks("occlusion maps");
  for (const auto& [slot, word] : map_keywords) {
    const ModelData::OptionalIndex texture = surface.textures[slot];
    if (!texture) continue;
    const TextureMap& map = surface.material.*map_fields[slot].member;
    if (map.uv_set != leading.uv_set || uv_transform_of(map) != uv_transform_of(leading)) {
      output_.lacks("second set of coordinates, so a material's maps are all laid on alike");
    }
    const Sampler& sampler = map.sampler;
    if (sampler.wrap_u != sampler.wrap_v || sampler.wrap_u == Wrap::mirror ||
        sampler.magnify == Filter::nearest) {
      output_.lacks("mirrored, half-clamped or unfiltered maps");
    }
    const bool clamps = sampler.wrap_u == Wrap::clamp && sampler.wrap_v == Wrap::clamp;
    const std::string picture = fmt::format("{}{}_obj_{}.png", clamps ? "-clamp on " : "",
                                            output_.stem, pictures_.number_of(*texture, slot));
    text_ += fmt::format("{} {}\n", word, picture);
    if (slot == base_color_slot && surface.material.alpha_mode != AlphaMode::opaque &&
        !CookedTexture::of(model_.textures[*texture]).alphas.empty()) {
      text_ += fmt::format("map_d {}\n", picture);
    }
  }
}

std::string MaterialLibrary::finish() {
  std::size_t number = 0;
  for (std::string& png : pictures_.encode()) {
    output_.add_side_file(fmt::format("_obj_{}.png", number++), std::move(png));
  }
  return output_.add_side_file(".mtl", std::move(text_));
}

}  // namespace spinney
