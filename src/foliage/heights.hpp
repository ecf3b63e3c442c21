#pragma once

#include <optional>
#include <span>
#include <vector>

#include "foliage/grid.hpp"

namespace spinney {

/// The ground of one region, in vertices from its corner. It holds a ring of its neighbours'
/// vertices too, from -1 to `size` + 1, so that it needs no other region for its quads or normals.
/// A quad is cut from (1, 0) to (0, 1), and is there only if all four corners have a height.
class Heights {
 public:
  /// Around the vertices of a cell, or of a square of 2^level cells.
  struct Node {
    float min = INFINITY;
    float max = -INFINITY;
    std::uint32_t quads = 0;
    std::uint64_t version = 0;  ///< It changes with any height that its mesh depends on.
  };

  /// With no ground, it takes no memory.
  explicit Heights(int size) : size_(size) {}
  /// From what `values` gave.
  Heights(int size, std::vector<float> values);

  [[nodiscard]] bool empty() const { return values_.empty(); }
  [[nodiscard]] int size() const { return size_; }
  [[nodiscard]] std::span<const float> values() const { return values_; }
  [[nodiscard]] std::size_t bytes() const;

  /// NaN where there is none. It must not be empty.
  [[nodiscard]] float at(int x, int z) const { return values_[index(x, z)]; }
  [[nodiscard]] Vec3 normal_at(int x, int z, double spacing) const;

  struct Sample {
    double height;
    Vec3 normal;
  };
  [[nodiscard]] std::optional<Sample> sample(const glm::dvec2& place, double spacing) const;

  /// Takes the part that is its own. `first` is relative to its corner.
  void set(glm::ivec2 first, const Raster<float>& heights);
  /// `corner` is the neighbour's, relative to its own.
  void take_ring_from(const Heights& neighbour, glm::ivec2 corner);
  /// The least rectangle of those below `size` that holds all that have a height, and its corner.
  [[nodiscard]] std::pair<glm::ivec2, Raster<float>> own_vertices() const;

  /// In vertices, around those of a cell that has some.
  [[nodiscard]] Rectangle quads_in(Square cell) const;

  [[nodiscard]] int top_level() const { return static_cast<int>(levels_.size()) - 1; }
  [[nodiscard]] const Node& node(int level, Square square) const {
    return levels_[static_cast<std::size_t>(level)].at(square.x, square.z);
  }

 private:
  [[nodiscard]] std::size_t index(int x, int z) const {
    return Size{size_ + 3, size_ + 3}.index(x + 1, z + 1);
  }
  [[nodiscard]] bool has_quad(int x, int z) const {
    return !std::isnan(at(x, z) + at(x + 1, z) + at(x, z + 1) + at(x + 1, z + 1));
  }
  /// From `first` to `last`, both included.
  [[nodiscard]] Raster<float> copy(glm::ivec2 first, glm::ivec2 last) const;
  [[nodiscard]] Node fit_cell(Square cell) const;
  /// Of what depends on these vertices, both included.
  void refresh(glm::ivec2 first, glm::ivec2 last);

  int size_;
  std::vector<float> values_;
  std::vector<Raster<Node>> levels_;
};

/// Whether each is NaN, or within a million kilometres of zero.
[[nodiscard]] bool are_heights(std::span<const float> values);

}  // namespace spinney
