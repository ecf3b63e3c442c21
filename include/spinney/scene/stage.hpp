#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>

#include "spinney/scene/scene.hpp"

namespace spinney {

enum class Stage : std::uint8_t {
  create,
  load,
  logic,
  pre_render,  ///< World matrices are brought up to date before it, and levels of detail after it.
  render,      ///< Runs before each pass, once the pass's camera is fixed.
  settled,     ///< Never runs, so a component here costs no time.
};

struct StageContext {
  Scene& scene;
  Assets& assets;
  Duration elapsed{};  ///< As in `Frame`.
  /// In the Render stage: which expression of the frame, which pass of that, and where its camera
  /// is in world space.
  std::size_t expression = 0;
  std::size_t pass = 0;
  Transform camera{};
};

/// What a type does in one stage. Either step may be left out.
template <class Component>
struct StageSteps {
  /// Runs once, however many components are in the stage.
  std::function<void(const StageContext&)> shared{};
  /// Returns the stage that the component is in from now on. A later one runs in this same frame.
  std::function<Stage(const StageContext&, Entity, Component&)> each{};
};

/// A new component is in the first stage that has an `each` step, or else is settled.
template <class Component>
struct ComponentType {
  StageSteps<Component> create{};
  StageSteps<Component> load{};
  StageSteps<Component> logic{};
  StageSteps<Component> pre_render{};
  StageSteps<Component> render{};
};

}  // namespace spinney
