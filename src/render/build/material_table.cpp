#include "render/build/material_table.hpp"

#include "core/fail.hpp"

namespace spinney {
namespace {

constexpr std::uint32_t unused = std::numeric_limits<std::uint32_t>::max();

/// Depth, ids, normals and shadows cannot be blended, so there a blended surface counts from this
/// alpha.
constexpr float blended_cutoff = 0.5f;

DrawMaterial resolve(const Material& material, const Assets& assets) {
  DrawMaterial drawn{.material = &material,
                     .alpha_cutoff = material.alpha_mode == AlphaMode::mask ? material.alpha_cutoff
                                                                            : blended_cutoff};
  for (std::size_t slot = 0; slot < map_slot_count; ++slot) {
    const TextureId id = (material.*map_fields[slot].member).texture;
    if (!id) continue;
    if (!assets.textures.contains(id)) {
      fail("its material's {} is not in these assets", map_fields[slot].name);
    }
    drawn.textures[slot] = &CookedTexture::of(assets.textures.get(id));
  }
  for (const MapSlot slot : {normal_slot, clearcoat_normal_slot, anisotropy_slot}) {
    if (drawn.textures[slot] != nullptr && drawn.textures[slot]->space != ColorSpace::linear) {
      fail("its material's {} is a colour texture: make it with ColorSpace::linear",
           map_fields[slot].name);
    }
  }
  return drawn;
}

}  // namespace

void MaterialTable::reset(const Assets& assets) {
  assets_ = &assets;
  materials_.clear();
  numbers_.clear();
}

std::uint32_t MaterialTable::number_of(MaterialId id) {
  if (!assets_->materials.contains(id)) fail("its material is not in these assets");
  if (id.index() >= numbers_.size()) numbers_.resize(id.index() + std::size_t{1}, unused);
  std::uint32_t& number = numbers_[id.index()];
  if (number == unused) {
    materials_.push_back(resolve(assets_->materials.get(id), *assets_));
    number = static_cast<std::uint32_t>(materials_.size() - 1);
  }
  return number;
}

}  // namespace spinney
