#include "foliage/plant_look.hpp"

#include <algorithm>
#include <map>
#include <ranges>

#include "assets/cooked_texture.hpp"
#include "assets/plant_texture.hpp"
#include "assets/texel_use.hpp"
#include "core/digest.hpp"
#include "foliage/plant_shape.hpp"

namespace spinney {
namespace {

/// The alpha that its texture needs, or 0 if it is opaque.
float texture_cutoff_of(const Material& material) {
  return material.alpha_mode == AlphaMode::mask
             ? material.alpha_cutoff / std::max(material.opacity, 1e-6f)
             : 0;
}

Texture drawn_texture(const Texture& texture, const Raster<std::uint8_t>& used,
                      const DrawnTexture::Key& key, const std::deque<CookedType>& others) {
  // Only the latest are searched, so that adding types takes linear time.
  for (const CookedType& other : others | std::views::reverse | std::views::take(256)) {
    const auto same = std::ranges::find(other.drawn_textures, key, &DrawnTexture::key);
    if (same != other.drawn_textures.end()) return same->texture;
  }
  const auto [version, digest, cutoff, cards] = key;
  // An impostor's picture has its gaps filled already.
  const Texture spread = cards > 0 ? texture : without_bleeding(texture, used, cutoff);
  return with_coverage_kept(spread, used, cutoff, static_cast<int>(cards));
}

void filter_pictures(CookedType& type, const std::deque<CookedType>& others) {
  struct Picture {
    Texture texture;
    TexelUse use;
    std::size_t cards = 0;  ///< If it is an impostor's.
    std::vector<OwnMaterial*> wearers{};
  };
  std::map<std::pair<const CookedTexture*, float>, Picture> pictures;
  for (CookedLevel& level : type.levels) {
    for (const Texture& texture : ModelData::of(level.baked).textures) {
      for (PlantPart& part : level.parts) {
        const Material& material = part.look.material;
        const std::pair key(&CookedTexture::of(texture), texture_cutoff_of(material));
        if (part.look.textures[base_color_slot] != key.first) continue;
        if (!pictures.contains(key)) {
          pictures.emplace(key, Picture{texture, TexelUse(texture.size()), level.views.size()});
        }
        Picture& picture = pictures.at(key);
        picture.wearers.push_back(&part.look);
        if (picture.cards > 0) {
          picture.use.add_all();
        } else {
          picture.use.add(*part.geometry, part.meshlets, material.base_color_map);
        }
      }
    }
  }
  for (const auto& [key, picture] : pictures) {
    const Raster<std::uint8_t>& used = picture.use.mask();
    const DrawnTexture::Key own = {key.first->version,
                                   digest_of(std::as_bytes(std::span(used.pixels))), key.second,
                                   picture.cards};
    type.drawn_textures.push_back({own, drawn_texture(picture.texture, used, own, others)});
    for (OwnMaterial* wearer : picture.wearers) {
      wearer->textures[base_color_slot] = &CookedTexture::of(type.drawn_textures.back().texture);
    }
  }
}

/// A coarse branch can look like a leaf, so the finest level speaks for the materials that it has.
bool is_leaves(const CookedLevel& level, const PlantPart& part, const CookedLevel& finest) {
  if (!level.views.empty()) {
    return std::ranges::any_of(finest.parts,
                               [](const PlantPart& own) { return own.look.is_leaves; });
  }
  for (const PlantPart& own : finest.parts) {
    if (&level != &finest && own.look.material == part.look.material &&
        own.look.textures == part.look.textures) {
      return own.look.is_leaves;
    }
  }
  return part.look.material.diffuse_transmission == 0 &&
         part.look.material.shading != Shading::unlit && looks_like_leaves(part);
}

}  // namespace

void dress(CookedType& type, const std::deque<CookedType>& others) {
  const PlantType& given = type.given;
  if (given.translucency > 0 && !given.has_crown_normals) {
    for (CookedLevel& level : type.levels) {
      for (PlantPart& part : level.parts) {
        part.look.is_leaves = is_leaves(level, part, type.levels[0]);
      }
    }
  }
  for (CookedLevel& level : type.levels) {
    for (PlantPart& part : level.parts) {
      Material& material = part.look.material;
      if (part.look.is_leaves) {
        // Blinn-Phong has no layers.
        if (material.shading == Shading::blinn_phong) {
          material.shading = Shading::metallic_roughness;
          material.metallic = 0;
          material.roughness = roughness_of_shininess(material.shininess);
        }
        material.diffuse_transmission = static_cast<float>(given.translucency);
        material.diffuse_transmission_color = {1, 1, 1};
      }
      // An impostor's card always faces the eye.
      for (std::size_t slot = 0; slot < map_slot_count && level.views.empty(); ++slot) {
        int& anisotropy = (material.*map_fields[slot].member).sampler.anisotropy;
        anisotropy = std::max(anisotropy, given.anisotropy);
      }
    }
  }
  filter_pictures(type, others);
}

}  // namespace spinney
