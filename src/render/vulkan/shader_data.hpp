#pragma once

#include "render/list/draw_list.hpp"
#include "render/list/placing.hpp"
#include "render/vulkan/shader_structs.hpp"

namespace spinney::vulkan {

enum Feature : std::uint32_t {
#define SPINNEY_FEATURE(name, bit) name = 1u << (bit),
#include "render/vulkan/features.inc"
};

using glsl::DepthRange, glsl::DrawData, glsl::InstanceData, glsl::LightData, glsl::MaterialData,
    glsl::ObjectData, glsl::PassData, glsl::ShadowMapData, glsl::StepData;

/// One instance of a draw. These are all that a frame sends of a block.
struct Reference {
  std::uint64_t address = 0;  ///< Of an `InstanceData` or a `PackedPlant`, if it is one.
  std::uint32_t object = 0;
  std::uint32_t id = 0;
  Dissolve dissolve{};
  std::uint32_t turn = 0x7fff;  ///< An `ImpostorCard`'s, as two signed fractions of 16 bits.
  Vec2 lean{0};                 ///< A plant's, in the wind.
};

[[nodiscard]] inline glm::mat3x4 as_matrix(const Rows& rows) { return {rows[0], rows[1], rows[2]}; }
[[nodiscard]] DepthRange depth_range_of(const View& view);
[[nodiscard]] PassData data_of(const Pass& pass, glm::ivec2 corner);
[[nodiscard]] LightData data_of(const DrawLight& light, const View& view);
[[nodiscard]] ShadowMapData data_of(const ShadowMap& map, const Pass& drawn, glm::ivec2 corner,
                                    const View& camera);
[[nodiscard]] MaterialData data_of(const DrawMaterial& drawn, const Look& look);

/// The features of a batch, and a bit for each map that it reads.
[[nodiscard]] std::pair<std::uint32_t, std::uint32_t> features_of(const Pass& pass,
                                                                  const Batch& batch, Phase phase);

}  // namespace spinney::vulkan
