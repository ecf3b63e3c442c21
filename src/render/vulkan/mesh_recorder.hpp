#pragma once

#include "render/vulkan/context.hpp"

namespace spinney::vulkan {

/// Records the draws of a list's passes, each inside a render pass that has been begun.
class MeshRecorder {
 public:
  MeshRecorder(Context& context, FrameSlot& slot) : context_(context), slot_(slot) {}

  /// `radiances` are what back faces and front faces look through.
  void record(const Pass& pass, AttachmentLayout target_layout,
              std::array<VkDeviceAddress, 2> radiances);

  [[nodiscard]] std::size_t draw_count() const { return draw_count_; }

 private:
  [[nodiscard]] VkDescriptorSet set_of(const DrawMaterial& material, const Look& look);
  void issue(const Draw& draw, const ResidentGeometry& arrays, bool is_stroked);

  Context& context_;
  FrameSlot& slot_;
  std::map<std::pair<const DrawMaterial*, float>, VkDescriptorSet> sets_;  ///< By unlit white too.
  std::size_t draw_count_ = 0;
};

}  // namespace spinney::vulkan
