#pragma once

#include <memory>

namespace spinney {

struct RendererMaker;

/// Which renderer an `Engine` draws with: by default the CPU's. `vulkan_backend` gives the other.
class Backend {
 public:
  Backend() = default;

 private:
  friend struct RendererMaker;
  std::shared_ptr<const RendererMaker> maker_;
};

}  // namespace spinney
