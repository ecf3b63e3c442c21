#pragma once

#include <vector>

#include "render/list/draw_list.hpp"
#include "render/trace/distribution.hpp"
#include "render/trace/light_sample.hpp"

namespace spinney::trace {

/// The environment as a light. Only what is much brighter than its mean is aimed at, since BSDFs
/// find the rest better: Karlík and others, "MIS Compensation", 2019.
class Sky {
 public:
  struct Value {
    Vec3 radiance{0};
    float pdf = 0;
  };

  /// Keeps its tables while the environment stays the same.
  void update(const Look& look);

  [[nodiscard]] bool shines() const { return environment_ != nullptr; }
  [[nodiscard]] bool can_be_sampled() const { return shines() && has_peaks_; }

  [[nodiscard]] Value toward(const Vec3& direction) const;
  [[nodiscard]] LightSample sample(Vec2 point) const;

 private:
  void make_tables();
  /// At a place of the panorama, from 0 to 1.
  [[nodiscard]] Vec3 radiance_at(const Vec2& place) const;
  [[nodiscard]] float pdf_of(std::size_t column, std::size_t row) const;
  [[nodiscard]] std::span<const float> sums_of(std::size_t row) const {
    return std::span(cell_sums_).subspan(row * columns_, columns_);
  }

  const CookedEnvironment* environment_ = nullptr;
  std::uint64_t version_ = 0;
  float scale_ = 0;
  glm::mat3 own_from_world_{1};

  // Cells of the panorama, each of one or a few texels.
  bool has_peaks_ = false;
  std::size_t columns_ = 0;
  std::vector<float> row_sums_;
  std::vector<float> cell_sums_;
  Support rows_;
  std::vector<Support> supports_;  ///< By row.
  std::vector<float> heights_;     ///< The y of each row's top, and of the last one's bottom.
};

}  // namespace spinney::trace
