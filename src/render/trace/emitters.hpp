#pragma once

#include <vector>

#include "render/trace/light_sample.hpp"
#include "render/trace/surface.hpp"

namespace spinney::trace {

/// Emissive triangles as lights, chosen by their power. Those that are left out, in crowds or past
/// a limit, still shine, since BSDFs find them.
class Emitters {
 public:
  void update(const World& world);

  [[nodiscard]] bool can_be_sampled() const { return !sums_.empty(); }
  [[nodiscard]] LightSample sample(const Vec3& from, Vec2 point) const;
  /// With which `sample` gives that hit, along a way from a surface.
  [[nodiscard]] float pdf_of(const Hit& hit, const Triangle& triangle, const Vec3& way) const;

 private:
  [[nodiscard]] Hit hit_of(std::size_t number, const Vec2& weights) const;

  std::span<const Item> items_;
  std::vector<std::uint32_t> firsts_;  ///< By item, and one more: where its triangles start.
  std::vector<std::uint32_t> owners_;  ///< By triangle: its item.
  std::vector<Triangle> triangles_;
  std::vector<float> sums_;
};

}  // namespace spinney::trace
