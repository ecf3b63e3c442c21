#include "render/trace/lit_world.hpp"

namespace spinney::trace {

void LitWorld::update(const Pass& all, const Pass& color) {
  pass = &color;
  world_from_view = glm::transpose(color.view.view_from_world);
  world.update(all, color.look);
  const View& view = color.view;
  principal_ = view.principal;
  pixel_size_ = 1.0 / glm::dvec2(view.focal.x, -view.focal.y);
  near_ = static_cast<float>(view.near);
  far_ = static_cast<float>(view.far);
  lamps.update(color.lights, world.eye());
  sky.update(color.look);
  emitters.update(world);
}

}  // namespace spinney::trace
