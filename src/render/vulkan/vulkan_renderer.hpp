#pragma once

#include "render/vulkan/context.hpp"

namespace spinney::vulkan {

class VulkanRenderer final : public Renderer {
 public:
  explicit VulkanRenderer(const VulkanOptions& options) : context_(options) {}
  ~VulkanRenderer() override;

  [[nodiscard]] std::shared_ptr<Fence> draw(const DrawList& list) override;
  [[nodiscard]] std::vector<std::string> warnings() const override {
    return context_.device.warnings;
  }

  /// Of the last list.
  [[nodiscard]] std::size_t draw_count() const { return draw_count_; }
  [[nodiscard]] Context& context() { return context_; }

 private:
  [[nodiscard]] std::shared_ptr<Fence> submit(const DrawList& list);
  [[nodiscard]] std::shared_ptr<Fence> make_room_and_submit(const DrawList& list);
  /// Frees all that it can, since uploads that were recorded but not run leave residents unfilled.
  void start_afresh();

  Context context_;
  std::size_t list_count_ = 0;
  std::size_t draw_count_ = 0;
};

}  // namespace spinney::vulkan
