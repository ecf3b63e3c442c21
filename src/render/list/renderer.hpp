#pragma once

#include <functional>
#include <string>

#include "core/parallel.hpp"
#include "render/list/draw_list.hpp"
#include "spinney/render/backend.hpp"
#include "spinney/render/stage_cost.hpp"

namespace spinney {

/// Pictures that are on their way from a device.
class Fence {
 public:
  virtual ~Fence() = default;

  /// On return, every pixel of the list's targets has been written. Throws if that failed.
  virtual void wait() = 0;
};

class Renderer {
 public:
  Renderer() = default;
  Renderer(const Renderer&) = delete;
  Renderer& operator=(const Renderer&) = delete;
  virtual ~Renderer() = default;

  /// Draws the passes in order, and needs the list no longer. Unless the result is null, the
  /// targets' pixels must stay where they are until it has been waited for.
  virtual std::shared_ptr<Fence> draw(const DrawList& list) = 0;

  /// Whether it writes all of a target's surfaces, and can do so in a pass of colour.
  [[nodiscard]] virtual bool draws_every_output() const { return false; }

  /// As `Engine::take_costs`. Empty if it does not measure its stages.
  virtual std::vector<StageCost> take_costs() { return {}; }

  /// As `Engine::warnings`.
  [[nodiscard]] virtual std::vector<std::string> warnings() const { return {}; }
};

using detail::RendererMaker;

/// What a `Backend` holds.
struct detail::RendererMaker {
  std::function<std::unique_ptr<Renderer>(Workers&)> make;

  /// Null for the default.
  [[nodiscard]] static const RendererMaker* of(const Backend& backend) {
    return backend.maker_.get();
  }
  [[nodiscard]] static Backend seal(RendererMaker maker) {
    Backend backend;
    backend.maker_ = std::make_shared<RendererMaker>(std::move(maker));
    return backend;
  }
};

}  // namespace spinney
