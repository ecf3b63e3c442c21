#pragma once

#include <optional>

#include "spinney/assets/model.hpp"

namespace spinney::world {

/// Makes simpler models of a plant that cover as much of a picture as it does.
class LevelMaker {
 public:
  /// The model is as `to_static` makes it.
  LevelMaker(Model baked, const DVec3& center, double size);

  /// With about this share of the triangles, for a plant of scale 1 that is seen from `distance`.
  /// Empty if nothing simpler covers as much.
  [[nodiscard]] std::optional<Model> coarser(double share, Length distance) const;

 private:
  /// In pixels, summed over views from all round.
  [[nodiscard]] double coverage_of(const Model& model) const;

  Model baked_;
  DVec3 center_;
  double size_;
  double coverage_;
};

}  // namespace spinney::world
