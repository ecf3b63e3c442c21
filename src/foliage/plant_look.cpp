#include "foliage/plant_look.hpp"

#include <algorithm>
#include <map>

#include "assets/cooked_texture.hpp"
#include "assets/plant_texture.hpp"
#include "assets/texel_use.hpp"
#include "foliage/plant_shape.hpp"

namespace spinney {
namespace {

/// The alpha that its texture needs, or 0 if it is opaque.
float texture_cutoff_of(const Material& material) {
  return material.alpha_mode == AlphaMode::mask
             ? material.alpha_cutoff / std::max(material.opacity, 1e-6f)
             : 0;
}

void filter_pictures(CookedType& type) {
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
    // An impostor's picture has its gaps filled already.
    const Texture spread =
        picture.cards > 0 ? picture.texture : without_bleeding(picture.texture, used, key.second);
    type.drawn_textures.push_back(
        with_coverage_kept(spread, used, key.second, static_cast<int>(picture.cards)));
    for (OwnMaterial* wearer : picture.wearers) {
      wearer->textures[base_color_slot] = &CookedTexture::of(type.drawn_textures.back());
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

void dress(CookedType& type) {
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
  filter_pictures(type);
}

}  // namespace spinney
