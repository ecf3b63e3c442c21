#pragma once

#include <span>

#include "render/build/source_table.hpp"
#include "render/list/draw_list.hpp"
#include "spinney/render/quality.hpp"
#include "spinney/scene/scene.hpp"

namespace spinney {

/// What is wanted of a scene, already checked.
struct PassRequest {
  Viewpoint viewpoint{};
  Target target{};
  Look look{};
  Layers layers = first_layer;
  std::span<const Entity> roots{};  ///< If there are any, only meshes on them and under them.
  MaterialId material_override{};
  bool shadows = true;
  bool effects = true;
  bool draws_both_sides = false;        ///< Of solid surfaces, whatever their materials say.
  std::optional<float> oversampling{};  ///< As in `View`.
  const IdTable* ids = nullptr;         ///< Without it, all ids are 0.
  /// If given, it is filled, and its numbers are drawn in place of the ids. Unless the ids are
  /// contiguous, it must be.
  SourceTable* sources = nullptr;
  /// Whether a pass of colour may write the target's surfaces too. If not, a last pass does.
  bool shares_visibility = false;
  bool needs_every_output = false;  ///< Whether the surfaces are for the CPU alone to draw.
  Quality quality = Quality::fast;
  Tracing tracing{};
  Progress* progress = nullptr;
  double share = 1;  ///< As in `DrawList`.

  [[nodiscard]] bool is_traced() const {
    return quality != Quality::fast && target.kind == Target::Kind::color;
  }
};

}  // namespace spinney
