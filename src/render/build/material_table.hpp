#pragma once

#include <cstdint>
#include <vector>

#include "render/list/draw_list.hpp"
#include "spinney/assets/assets.hpp"

namespace spinney {

/// Numbers the materials of a draw list, and finds their textures.
class MaterialTable {
 public:
  void reset(const Assets& assets);

  /// Throws if the material or one of its textures is not in the assets.
  std::uint32_t number_of(MaterialId id);

  /// For one that is in no store.
  std::uint32_t add(const DrawMaterial& material) {
    materials_.push_back(material);
    return static_cast<std::uint32_t>(materials_.size() - 1);
  }

  [[nodiscard]] std::span<const DrawMaterial> all() const { return materials_; }

 private:
  const Assets* assets_ = nullptr;
  std::vector<DrawMaterial> materials_;
  std::vector<std::uint32_t> numbers_;  ///< By the store's index.
};

}  // namespace spinney
