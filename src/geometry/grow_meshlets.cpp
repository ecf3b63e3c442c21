// A meshlet grows from a seed a vertex at a time, and takes every triangle that the vertex closes.
// Only the triangles along its rim are ever compared.

#include "geometry/grow_meshlets.hpp"

#include <algorithm>

namespace spinney {
namespace {

class MeshletGrower {
 public:
  MeshletGrower(std::span<const Vec3> positions, std::span<const std::uint32_t> indices)
      : indices_(indices),
        vertices_(positions.size() + 1),
        fans_(indices.size()),
        centers_(indices.size() / 3, Vec3(0)),
        is_taken_(centers_.size()) {
    for (const std::uint32_t index : indices) ++vertices_[index].left;
    for (std::uint32_t end = 0; Vertex & vertex : vertices_) vertex.fan_start = end += vertex.left;
    for (std::size_t i = indices.size(); i-- > 0;) {
      fans_[--vertices_[indices[i]].fan_start] = static_cast<std::uint32_t>(i / 3);
      centers_[i / 3] += positions[indices[i]] / 3.0f;
    }
    built_.triangles.reserve(centers_.size());
    built_.source_triangles.reserve(centers_.size());
  }

  [[nodiscard]] Meshlets run() && {
    built_.meshlets.emplace_back();
    for (std::uint32_t next = 0; next != none; next = choose_next()) {
      const Meshlet& meshlet = built_.meshlets.back();
      if (meshlet.vertex_count + missing_from(next) > Meshlet::max_vertices ||
          meshlet.triangle_count == Meshlet::max_triangles) {
        next = most_hemmed_in(next);
        start_meshlet();
      }
      for (const std::uint32_t vertex : corners_of(next)) add_vertex(vertex);
      if (is_taken_[next] == 0) add_triangle(next);
    }
    return std::move(built_);
  }

 private:
  static constexpr std::uint32_t none = UINT32_MAX;
  static constexpr std::uint8_t no_slot = 255;

  struct Vertex {
    std::uint32_t fan_start = 0;
    std::uint32_t left = 0;  ///< Its triangles that are in no meshlet yet.
    std::uint8_t slot = no_slot;
  };

  [[nodiscard]] std::span<const std::uint32_t, 3> corners_of(std::size_t triangle) const {
    return indices_.subspan(3 * triangle).first<3>();
  }

  template <class Measure>
  [[nodiscard]] std::uint32_t sum_over_corners(std::uint32_t triangle,
                                               const Measure& measure) const {
    const std::span corners = corners_of(triangle);
    return measure(vertices_[corners[0]]) + measure(vertices_[corners[1]]) +
           measure(vertices_[corners[2]]);
  }

  [[nodiscard]] std::uint32_t missing_from(std::uint32_t triangle) const {
    return sum_over_corners(triangle,
                            [](const Vertex& own) { return unsigned{own.slot == no_slot}; });
  }

  void start_meshlet() {
    for (const std::uint32_t vertex :
         std::span(built_.vertices).last(built_.meshlets.back().vertex_count)) {
      vertices_[vertex].slot = no_slot;
    }
    Meshlet& meshlet = built_.meshlets.emplace_back();
    meshlet.first_vertex = static_cast<std::uint32_t>(built_.vertices.size());
    meshlet.first_triangle = static_cast<std::uint32_t>(built_.triangles.size());
    rim_.clear();
    sum_of_centers_ = Vec3(0);
  }

  void add_vertex(std::uint32_t vertex) {
    if (vertices_[vertex].slot != no_slot) return;
    Meshlet& meshlet = built_.meshlets.back();
    vertices_[vertex].slot = static_cast<std::uint8_t>(meshlet.vertex_count++);
    built_.vertices.push_back(vertex);
    for (std::uint32_t i = vertices_[vertex].fan_start; i < vertices_[vertex + 1].fan_start; ++i) {
      const std::uint32_t triangle = fans_[i];
      if (is_taken_[triangle] != 0) continue;
      const std::uint32_t missing = missing_from(triangle);
      // The last place is kept for the triangle that brought the vertex.
      if (missing == 0 && meshlet.triangle_count + 1 < Meshlet::max_triangles) {
        add_triangle(triangle);
      } else if (missing <= 1) {
        rim_.push_back(triangle);
      }
    }
  }

  void add_triangle(std::uint32_t triangle) {
    is_taken_[triangle] = 1;
    const auto take = [&](std::size_t corner) {
      Vertex& vertex = vertices_[corners_of(triangle)[corner]];
      --vertex.left;
      return vertex.slot;
    };
    built_.triangles.push_back({take(0), take(1), take(2), 0});
    built_.source_triangles.push_back(triangle);
    ++built_.meshlets.back().triangle_count;
    sum_of_centers_ += centers_[triangle];
  }

  /// The nearest keeps the meshlet round. One that would else be cut off from the rest goes first.
  [[nodiscard]] std::uint32_t choose_next() {
    std::erase_if(rim_, [&](std::uint32_t triangle) { return is_taken_[triangle] != 0; });
    const Vec3 center = sum_of_centers_ / static_cast<float>(built_.meshlets.back().triangle_count);
    std::uint32_t best = none;
    float least = INFINITY;
    const auto consider = [&](std::uint32_t triangle, float weight) {
      const Vec3 offset = centers_[triangle] - center;
      const float cost = glm::dot(offset, offset) * weight;
      best = cost < least ? triangle : best;
      least = std::min(cost, least);
    };
    for (const std::uint32_t triangle : rim_) {
      const auto is_last = [](const Vertex& own) { return unsigned{own.left == 1}; };
      consider(triangle, sum_over_corners(triangle, is_last) > 0 ? 0.1f : 1);
    }
    for (std::uint32_t triangle = 0; rim_.empty() && triangle < centers_.size(); ++triangle) {
      if (is_taken_[triangle] == 0) consider(triangle, 1);
    }
    return best;
  }

  /// A seed in a corner between finished meshlets leaves no sliver there.
  [[nodiscard]] std::uint32_t most_hemmed_in(std::uint32_t fallback) const {
    const auto freedom = [&](std::uint32_t triangle) {
      return sum_over_corners(triangle, [](const Vertex& own) { return own.left; });
    };
    return rim_.empty() ? fallback : std::ranges::min(rim_, {}, freedom);
  }

  std::span<const std::uint32_t> indices_;
  std::vector<Vertex> vertices_;     ///< With one more, where the last fan ends.
  std::vector<std::uint32_t> fans_;  ///< The triangles at each vertex.
  std::vector<Vec3> centers_;
  std::vector<std::uint8_t> is_taken_;
  std::vector<std::uint32_t> rim_;  ///< Triangles that lack one vertex at most.
  Vec3 sum_of_centers_{0};
  Meshlets built_;
};

}  // namespace

Meshlets grow_meshlets(std::span<const Vec3> positions, std::span<const std::uint32_t> indices) {
  return MeshletGrower(positions, indices).run();
}

}  // namespace spinney
