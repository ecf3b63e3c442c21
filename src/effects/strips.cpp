// The part of `Mesher` that joins the particles of one parent into a ribbon or a track.

#include <algorithm>

#include "effects/axes.hpp"
#include "effects/colors.hpp"
#include "effects/mesher.hpp"

namespace spinney::particles {
namespace {

float share_of(std::size_t number, std::size_t count) {
  return static_cast<float>(number) / static_cast<float>(count - 1);
}

/// Catmull and Rom's spline, between `b` and `c`.
Vec3 on_spline(const Vec3& a, const Vec3& b, const Vec3& c, const Vec3& d, float t) {
  return glm::mix(b, c, t * t * (3 - 2 * t)) +
         ((c - a) * (1 - t) - (d - b) * t) * (t * (1 - t) / 2);
}

}  // namespace

void Mesher::add_strips(std::span<const Particle> all) {
  by_family_.clear();
  for (std::uint32_t i = 0; i < all.size(); ++i) {
    if (is_born(all[i])) by_family_.emplace_back(all[i].family, i);
  }
  std::ranges::sort(by_family_);
  const auto* ribbon = std::get_if<Ribbon>(&appearance_->shape);
  for (std::size_t next = 0; next < by_family_.size();) {
    const std::uint64_t family = by_family_[next].first;
    strip_.clear();
    for (; next < by_family_.size() && by_family_[next].first == family; ++next) {
      strip_.push_back(show(all[by_family_[next].second]));
    }
    if (strip_.size() < 2) continue;
    vertices_.clear();
    const std::uint32_t columns = ribbon != nullptr ? 2 : 3;
    if (ribbon != nullptr) {
      make_ribbon(*ribbon);
      subdivide(columns, ribbon->subdivisions);
    } else {
      const Track& track = std::get<Track>(appearance_->shape);
      make_track(track, family);
      subdivide(columns, track.subdivisions);
    }
    // The texture goes by the oldest particle's age, but must not jump when that one ends.
    apply_window({.seed = family, .moment = strip_.front().moment});
    mesh_.add_grid(vertices_, columns);
  }
}

void Mesher::make_ribbon(const Ribbon& ribbon) {
  for (std::size_t row = 0; row < strip_.size(); ++row) {
    const auto& [seed, moment, matrix, tint] = strip_[row];
    const Vec3 across =
        ribbon.faces_eye
            ? unit_or(glm::cross(axes_of(matrix)[1], camera_[2]), camera_[0]) * scale_of(matrix).x
            : matrix[0];
    const Vec4 color = tint * appearance_->color.at(luck_of(seed, Purpose::color), moment);
    const float way = share_of(row, strip_.size());
    vertices_.push_back(
        {matrix[3] + across * ribbon.edges.x, {0, way}, to_linear(color * ribbon.tints[0])});
    vertices_.push_back(
        {matrix[3] + across * ribbon.edges.y, {1, way}, to_linear(color * ribbon.tints[1])});
  }
}

void Mesher::make_track(const Track& track, std::uint64_t family) {
  const auto course = [&](std::size_t row) {
    return row > 0 && row < strip_.size()
               ? unit_or(strip_[row].matrix[3] - strip_[row - 1].matrix[3], Vec3(0))
               : Vec3(0);
  };
  Vec3 across = camera_[0];
  for (std::size_t row = 0; row < strip_.size(); ++row) {
    const auto& [seed, moment, matrix, tint] = strip_[row];
    const float way = share_of(row, strip_.size());
    const float to_end = std::abs(2 * way - 1);
    const float width =
        glm::mix(track.widths.y, way < 0.5f ? track.widths.x : track.widths.z, to_end);
    across = unit_or(glm::cross(camera_[2], course(row) + course(row + 1)), across);
    for (std::size_t column = 0; column < 3; ++column) {
      const Vec4 color = glm::mix(
          track.middle_colors[column].at(luck_of(family, Purpose::color, 1 + column), moment),
          track.end_colors[column].at(luck_of(family, Purpose::color, 4 + column), moment), to_end);
      const float u = share_of(column, 3);
      vertices_.push_back({matrix[3] + across * ((u - 0.5f) * width * scale_of(matrix).x),
                           {u, way},
                           to_linear(tint * color)});
    }
  }
}

void Mesher::subdivide(std::uint32_t columns, std::uint32_t subdivisions) {
  if (subdivisions == 1) return;
  std::swap(coarse_, vertices_);
  vertices_.clear();
  const std::size_t last = strip_.size() - 1;
  for (std::size_t fine = 0; fine <= last * subdivisions; ++fine) {
    const std::size_t row = fine / subdivisions;
    const float way = share_of(fine % subdivisions, subdivisions + 1);
    for (std::size_t column = 0; column < columns; ++column) {
      const auto at = [&](std::size_t wanted) -> const Vertex& {
        return coarse_[std::min(wanted, last) * columns + column];
      };
      const Vertex& from = at(row);
      const Vertex& to = at(row + 1);
      vertices_.push_back({on_spline(at(std::max<std::size_t>(row, 1) - 1).position, from.position,
                                     to.position, at(row + 2).position, way),
                           glm::mix(from.uv, to.uv, way), glm::mix(from.color, to.color, way)});
    }
  }
}

}  // namespace spinney::particles
