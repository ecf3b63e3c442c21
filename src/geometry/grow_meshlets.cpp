// A meshlet grows from a seed a vertex at a time, and takes every triangle that the vertex closes.
// Only the vertices along its rim are ever compared. A triangle is free until a meshlet takes it.

#include "geometry/grow_meshlets.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "geometry/extent.hpp"
#include "geometry/meshlet_rim.hpp"

namespace spinney {
namespace {

class MeshletGrower {
 public:
  MeshletGrower(std::span<const Vec3> positions, std::span<const std::uint32_t> indices)
      : positions_(positions),
        triangles_(indices.size() / 3),
        blocks_((triangles_.size() + block_size - 1) / block_size),
        slots_(positions.size(), outside),
        free_(positions.size()),
        fan_starts_(positions.size() + 1),
        fans_(indices.size()),
        opened_(indices.size() + 1),
        rim_(positions.size()) {
    for (const std::uint32_t index : indices) ++free_[index];
    std::partial_sum(free_.begin(), free_.end(), fan_starts_.begin());
    fan_starts_.back() = static_cast<std::uint16_t>(indices.size());
    for (std::size_t i = triangles_.size(); i-- > 0;) {
      for (std::size_t corner = 0; corner < 3; ++corner) {
        const auto vertex = static_cast<std::uint16_t>(indices[3 * i + corner]);
        triangles_[i].corners[corner] = vertex;
        fans_[--fan_starts_[vertex]] = static_cast<std::uint16_t>(i);
      }
    }
    for (std::size_t i = 0; i < blocks_.size(); ++i) blocks_[i] = block_from(i * block_size);
    built_.vertices.reserve(2 * positions.size());
    built_.triangles.resize(triangles_.size());
    built_.source_triangles.resize(triangles_.size() + 1);  // `add_vertex` writes one ahead.
  }

  [[nodiscard]] Meshlets run() && {
    for (std::size_t seed = 0;;) {
      for (const std::uint16_t vertex : triangles_[seed].corners) {
        if (slots_[vertex] == outside) add_vertex(vertex);
      }
      while (has_room_for(1) && !rim_.empty()) add_vertex(rim_.best_for(center()));
      if (meshlet_.first_triangle + meshlet_.triangle_count == triangles_.size()) break;
      if (rim_.empty()) {
        seed = nearest_free(center());
        if (!has_room_for(missing_from(triangles_[seed]))) finish_meshlet();
      } else {
        finish_meshlet();
        seed = most_hemmed_in();
        rim_.clear();
      }
    }
    finish_meshlet();
    built_.source_triangles.pop_back();
    return std::move(built_);
  }

 private:
  /// The slot of a vertex that is not in the meshlet. It is more than any three real ones, so a sum
  /// of slots counts such vertices.
  static constexpr std::uint16_t outside = 256;
  static constexpr std::size_t block_size = 64;

  struct Triangle {
    std::array<std::uint16_t, 3> corners;
    std::uint16_t is_taken;
  };

  /// Triangles that follow each other, and so are mostly near each other.
  struct Block {
    Extent first_corners;
    std::uint64_t free = 0;  ///< A bit for each that is in no finished meshlet.
  };

  [[nodiscard]] const Vec3& place_of(std::size_t triangle) const {
    return positions_[triangles_[triangle].corners[0]];
  }

  [[nodiscard]] Block block_from(std::size_t first) const {
    const std::size_t count = std::min(block_size, triangles_.size() - first);
    Extent extent;
    for (std::size_t i = first; i < first + count; ++i) extent.include(place_of(i));
    return {extent, UINT64_MAX >> (block_size - count)};
  }

  [[nodiscard]] std::span<const std::uint16_t> fan_of(std::size_t vertex) const {
    return {fans_.data() + fan_starts_[vertex], fans_.data() + fan_starts_[vertex + 1]};
  }

  [[nodiscard]] std::uint32_t missing_from(const Triangle& triangle) const {
    const auto [a, b, c] = triangle.corners;
    return (std::uint32_t{slots_[a]} + slots_[b] + slots_[c]) / outside;
  }

  [[nodiscard]] bool has_room_for(std::uint32_t vertices) const {
    return meshlet_.vertex_count + vertices <= Meshlet::max_vertices &&
           meshlet_.triangle_count < Meshlet::max_triangles;
  }

  [[nodiscard]] Vec3 center() const {
    return sum_of_positions_ * (1 / static_cast<float>(meshlet_.vertex_count));
  }

  void add_vertex(std::uint16_t vertex) {
    rim_.remove(vertex);
    slots_[vertex] = static_cast<std::uint16_t>(meshlet_.vertex_count++);
    built_.vertices.push_back(vertex);
    sum_of_positions_ += positions_[vertex];

    // Each triangle is written to both lists, and kept by counting it: a branch would be a guess.
    std::uint32_t* closed = &built_.source_triangles[meshlet_.first_triangle];
    std::uint32_t closed_count = meshlet_.triangle_count;
    std::size_t opened_count = 0;
    for (const std::uint16_t number : fan_of(vertex)) {
      Triangle& triangle = triangles_[number];
      const std::uint32_t missing = missing_from(triangle) + 2u * triangle.is_taken;
      const bool closes = missing + closed_count / Meshlet::max_triangles == 0;
      triangle.is_taken |= std::uint16_t{closes};
      closed[closed_count] = number;
      closed_count += std::uint32_t{closes};
      opened_[opened_count] = number;
      opened_count += std::size_t{missing == 1};
    }
    meshlet_.triangle_count = closed_count;

    for (const std::uint16_t number : std::span(opened_).first(opened_count)) {
      const auto if_outside = [&](std::uint16_t own) { return slots_[own] / outside * own; };
      const auto [a, b, c] = triangles_[number].corners;
      const auto last = static_cast<std::uint16_t>(if_outside(a) + if_outside(b) + if_outside(c));
      rim_.add(last, positions_[last], free_[last]);
    }
  }

  void finish_meshlet() {
    const std::uint32_t end = meshlet_.first_triangle + meshlet_.triangle_count;
    for (std::size_t i = meshlet_.first_triangle; i < end; ++i) {
      const std::size_t number = built_.source_triangles[i];
      const auto take = [&](std::uint16_t vertex) {
        --free_[vertex];
        return static_cast<std::uint8_t>(slots_[vertex]);
      };
      const auto [a, b, c] = triangles_[number].corners;
      built_.triangles[i] = {take(a), take(b), take(c), 0};
      blocks_[number / block_size].free ^= std::uint64_t{1} << number % block_size;
    }
    for (const std::uint32_t vertex : std::span(built_.vertices).last(meshlet_.vertex_count)) {
      slots_[vertex] = outside;
    }
    built_.meshlets.push_back(meshlet_);
    meshlet_ = {};
    meshlet_.first_vertex = static_cast<std::uint32_t>(built_.vertices.size());
    meshlet_.first_triangle = end;
    sum_of_positions_ = Vec3(0);
  }

  /// A seed in a corner between finished meshlets leaves no sliver there.
  [[nodiscard]] std::size_t most_hemmed_in() const {
    std::uint64_t least = UINT64_MAX;  // A triangle's freedom, over its number.
    for (const std::uint16_t vertex : rim_.vertices()) {
      for (const std::uint16_t number : fan_of(vertex)) {
        const auto [a, b, c] = triangles_[number].corners;
        const std::uint64_t freedom = std::uint64_t{free_[a]} + free_[b] + free_[c];
        least = std::min(least, std::uint64_t{triangles_[number].is_taken} << 48 | freedom << 16 |
                                    std::uint64_t{number});
      }
    }
    return least & UINT16_MAX;
  }

  /// Where the rim has run out. There must be one.
  [[nodiscard]] std::size_t nearest_free(const Vec3& point) const {
    std::size_t nearest = 0;
    float least = INFINITY;
    const auto search = [&](std::size_t block) {
      if (blocks_[block].free == 0) return;
      if (blocks_[block].first_corners.squared_distance_to(point) >= least) return;
      for (std::uint64_t bits = blocks_[block].free; bits != 0; bits &= bits - 1) {
        const std::size_t i = block * block_size + static_cast<std::size_t>(std::countr_zero(bits));
        const Vec3 offset = place_of(i) - point;
        const float squared = glm::dot(offset, offset);
        if (squared >= least || triangles_[i].is_taken != 0) continue;
        least = squared;
        nearest = i;
      }
    };
    // Starting at the last triangle taken soon gives a distance that rules out most blocks.
    const std::size_t last = meshlet_.first_triangle + meshlet_.triangle_count - 1;
    const std::size_t start = built_.source_triangles[last] / block_size;
    for (std::size_t block = start; block < blocks_.size(); ++block) search(block);
    for (std::size_t block = start; block-- > 0;) search(block);
    return nearest;
  }

  std::span<const Vec3> positions_;
  std::vector<Triangle> triangles_;
  std::vector<Block> blocks_;
  std::vector<std::uint16_t> slots_;       ///< For each vertex.
  std::vector<std::uint16_t> free_;        ///< Its triangles that are in no finished meshlet.
  std::vector<std::uint16_t> fan_starts_;  ///< With one more, where the last fan ends.
  std::vector<std::uint16_t> fans_;        ///< The triangles at each vertex.
  std::vector<std::uint16_t> opened_;      ///< Those of a fan that now lack just one vertex.
  MeshletRim rim_;
  Meshlet meshlet_;
  Vec3 sum_of_positions_{0};
  Meshlets built_;
};

}  // namespace

Meshlets grow_meshlets(std::span<const Vec3> positions, std::span<const std::uint32_t> indices) {
  return MeshletGrower(positions, indices).run();
}

}  // namespace spinney
