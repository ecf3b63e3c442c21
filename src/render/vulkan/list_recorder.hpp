#pragma once

#include "render/vulkan/mesh_recorder.hpp"

namespace spinney::vulkan {

/// Records one list: its shadow maps into one atlas, and then each other pass and its resolve.
class ListRecorder {
 public:
  ListRecorder(Context& context, FrameSlot& slot, const DrawList& list)
      : context_(context),
        device_(context.device),
        slot_(slot),
        list_(list),
        meshes_(context, slot) {}

  /// Returns the number of instanced draws.
  std::size_t record();

 private:
  void record_shadow_maps();
  void record_shaded(const Pass& pass);
  void record_surfaces(const Pass& pass);

  /// Begins a render pass over the top left of the canvas.
  const Attachments& begin(AttachmentLayout target_layout, Size size, float clear_depth);
  /// Its set and its viewport. Returns the set, for the steps that follow the render pass.
  VkDescriptorSet bind(const Pass& pass, glm::ivec2 corner);
  void draw_whole_view(AttachmentLayout target_layout, Shader fragment, int count);
  [[nodiscard]] StepData step_for(const Target& target);
  [[nodiscard]] StepData step_for_radiance(const Pass& pass);
  void run(Shader shader, const StepData& step, Size size);

  Context& context_;
  const Device& device_;
  FrameSlot& slot_;
  const DrawList& list_;
  MeshRecorder meshes_;
  std::vector<glm::ivec2> corners_;  ///< In the atlas, by pass.
  VkImageView shadow_atlas_{};
  std::vector<VkDeviceAddress> radiances_;
};

}  // namespace spinney::vulkan
