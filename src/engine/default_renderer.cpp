#include "engine/engine_state.hpp"
#include "render/cpu/cpu_renderer.hpp"

namespace spinney {

std::unique_ptr<Renderer> make_default_renderer(Workers& workers) {
  return std::make_unique<cpu::CpuRenderer>(workers);
}

}  // namespace spinney
