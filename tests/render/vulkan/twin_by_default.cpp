// Linked ahead of the library, this makes every engine of a program draw with both renderers.

#include "engine/engine_state.hpp"
#include "render/vulkan/twin_renderer.hpp"

namespace spinney {

std::unique_ptr<Renderer> make_default_renderer(Workers& workers) {
  return std::make_unique<test::TwinRenderer>(workers);
}

}  // namespace spinney
