#include "render/vulkan/mesh_recorder.hpp"

#include "render/vulkan/set_writer.hpp"

namespace spinney::vulkan {
namespace {

PipelineKey key_of(const Pass& pass, AttachmentLayout target_layout, const Draw& draw) {
  const auto [features, maps] = features_of(pass, *draw.batch, draw.phase);
  const bool is_stroked = (features & is_stroke) != 0;
  const bool masks_samples =
      draw.dissolves || (draw.phase == masked_phase && pass.target.samples > 1);
  Shader fragment = masks_samples ? Shader::dissolving_color : Shader::color;
  const bool is_ground = (features & is_terrain) != 0;
  if (is_ground) fragment = Shader::terrain_color;
  if (target_layout == AttachmentLayout::surfaces) {
    fragment = is_ground ? Shader::terrain_surfaces : Shader::surfaces;
  }
  if (target_layout == AttachmentLayout::shadow_atlas) {
    const Shader whole = draw.phase == masked_phase ? Shader::shadow : Shader::none;
    fragment = draw.dissolves ? Shader::dissolving_shadow : whole;
  }
  return {target_layout,
          is_stroked ? Shader::stroke : Shader::triangle,
          fragment,
          is_stroked ? Side::both : draw.batch->side,
          draw.is_mirrored,
          features | draw.source,
          maps};
}

}  // namespace

VkDescriptorSet MeshRecorder::set_of(const DrawMaterial& material, const Look& look) {
  VkDescriptorSet& set = sets_[{&material, look.unlit_white}];
  if (set != VK_NULL_HANDLE) return set;
  std::array<VkDescriptorImageInfo, map_slot_count> maps{};
  for (std::size_t slot = 0; slot < maps.size(); ++slot) {
    maps[slot] = {context_.layouts.sampler((material.material->*map_fields[slot].member).sampler),
                  context_.resources.of(material.textures[slot]),
                  VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL};
  }
  return set = SetWriter(context_.device, slot_.make_set(context_.layouts.material_set.get()))
                   .add(VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, slot_.write_one(data_of(material, look)))
                   .add(maps)
                   .set();
}

// A run of meshlets holds a run of the author's primitives, which are drawn in their own order.
void MeshRecorder::issue(const Draw& draw, const ResidentGeometry& arrays, bool is_stroked) {
  const Device& device = context_.device;
  const CookedGeometry& geometry = *draw.batch->geometry;
  const Meshlet& last = geometry.meshlets[draw.meshlets.first + draw.meshlets.count - 1];
  const std::uint32_t first = geometry.meshlets[draw.meshlets.first].first_triangle;
  const std::uint32_t count = last.first_triangle + last.triangle_count - first;
  ++draw_count_;
  if (is_stroked) {
    const std::uint32_t vertices = geometry.topology == Topology::triangles ? 18 : 6;
    device.vkCmdDraw(slot_.commands(), vertices * count, draw.reference_count, vertices * first,
                     draw.first_reference);
    return;
  }
  std::array<VkBuffer, vertex_array_count> buffers{};
  std::array<VkDeviceSize, vertex_array_count> offsets{};
  std::ranges::transform(arrays.arrays, buffers.begin(), &Slice::buffer);
  std::ranges::transform(arrays.arrays, offsets.begin(), &Slice::offset);
  device.vkCmdBindVertexBuffers(slot_.commands(), 0, vertex_array_count, buffers.data(),
                                offsets.data());
  device.vkCmdBindIndexBuffer(slot_.commands(), arrays.indices.buffer, arrays.indices.offset,
                              VK_INDEX_TYPE_UINT32);
  device.vkCmdDrawIndexed(slot_.commands(), 3 * count, draw.reference_count, 3 * first, 0,
                          draw.first_reference);
}

void MeshRecorder::record(const Pass& pass, AttachmentLayout target_layout,
                          std::array<VkDeviceAddress, 2> radiances) {
  const Device& device = context_.device;
  VkCommandBuffer commands = slot_.commands();
  VkPipelineLayout layout = context_.layouts.drawing.get();
  context_.plan.make(pass, context_.resources);
  const Slice references = slot_.write_all(context_.plan.references);
  const Slice objects = slot_.write_all(context_.plan.objects);
  device.vkCmdBindVertexBuffers(commands, vertex_array_count, 1, &references.buffer,
                                &references.offset);

  VkPipeline bound_pipeline{};
  VkDescriptorSet bound_set{};
  const auto bind = [&](const PipelineKey& key) {
    if (VkPipeline pipeline = context_.pipelines.graphics(key);
        std::exchange(bound_pipeline, pipeline) != pipeline) {
      device.vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
    }
  };
  for (const Draw& draw : context_.plan.draws) {
    const DrawMaterial& material = pass.materials[draw.batch->material];
    const CookedGeometry& geometry = *draw.batch->geometry;
    PipelineKey key = key_of(pass, target_layout, draw);
    bind(key);
    if (VkDescriptorSet set =
            key.fragment != Shader::none ? set_of(material, pass.look) : bound_set;
        std::exchange(bound_set, set) != set) {
      device.vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout, 1, 1, &set,
                                     0, nullptr);
    }
    const ResidentGeometry arrays = context_.resources.of(geometry);
    DrawData data = {geometry.bounds.center,
                     draw.is_mirrored ? -1.0f : 1.0f,
                     objects.address,
                     radiances[draw.batch->side == Side::front ? 1 : 0],
                     draw.card_axis,
                     stroke_width(*material.material, geometry) * pass.view.stroke_scale() / 2,
                     static_cast<std::uint32_t>(geometry.topology),
                     arrays.indices.address,
                     {}};
    std::ranges::transform(arrays.arrays, data.arrays, &Slice::address);
    device.vkCmdPushConstants(commands, layout, all_stages, 0, sizeof data, &data);
    issue(draw, arrays, key.vertex == Shader::stroke);
    if ((key.features & subtracts) != 0) {
      key.features |= stops_at_black;
      bind(key);
      issue(draw, arrays, key.vertex == Shader::stroke);
    }
  }
}

}  // namespace spinney::vulkan
