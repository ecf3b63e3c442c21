#pragma once

#include <memory>

namespace spinney {

namespace detail {
struct RendererMaker;
}

/// Which renderer an `Engine` draws with: by default the CPU's. `vulkan_backend` gives the other.
class Backend {
 public:
  Backend() = default;

 private:
  friend struct detail::RendererMaker;
  std::shared_ptr<const detail::RendererMaker> maker_;
};

}  // namespace spinney
