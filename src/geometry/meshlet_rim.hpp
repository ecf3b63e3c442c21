#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

#include "core/float4.hpp"

namespace spinney {

/// The vertices that would each close a triangle of a growing meshlet. They are kept in columns,
/// since all are compared for each that is taken. Positions are from -1 to 1.
class MeshletRim {
 public:
  explicit MeshletRim(std::size_t vertex_count) : places_(vertex_count, absent) {
    for (std::size_t place = 0; place < capacity; ++place) vacate(place);
  }

  [[nodiscard]] bool empty() const { return count_ == 0; }
  [[nodiscard]] std::span<const std::uint16_t> vertices() const {
    return std::span(vertices_).first(count_);
  }

  /// Notes one more triangle that the vertex would close, of the `free` ones that it has. A full
  /// rim leaves it to a later meshlet.
  void add(std::uint16_t vertex, const Vec3& position, std::uint32_t free) {
    if (count_ == capacity) return;
    const bool is_new = places_[vertex] == absent;
    const std::size_t place = std::min<std::size_t>(places_[vertex], count_);
    count_ += std::size_t{is_new};
    places_[vertex] = static_cast<std::uint16_t>(place);
    vertices_[place] = vertex;
    x_[place] = position.x;
    y_[place] = position.y;
    z_[place] = position.z;
    weights_[place] = weight_by_unclosed[std::min<std::size_t>(free - ++closed_[place],
                                                               weight_by_unclosed.size() - 1)];
  }

  void remove(std::uint16_t vertex) {
    const std::uint16_t place = places_[vertex];
    if (place == absent) return;
    const auto move_last = [&](auto& column) { column[place] = column[count_]; };
    --count_;
    move_last(vertices_);
    move_last(closed_);
    move_last(x_);
    move_last(y_);
    move_last(z_);
    move_last(weights_);
    places_[vertices_[place]] = place;
    places_[vertex] = absent;
    vacate(count_);
  }

  void clear() {
    for (; count_ > 0; vacate(count_)) places_[vertices_[--count_]] = absent;
  }

  /// The nearest keeps the meshlet round. There must be one.
  [[nodiscard]] std::uint16_t best_for(const Vec3& center) const {
    Float4 least = Float4{} + INFINITY;
    Ints places = {0, 1, 2, 3};
    for (std::size_t first = 0; first < count_; first += 4, places += 4) {
      const Float4 x = load_float4(&x_[first]) - center.x;
      const Float4 y = load_float4(&y_[first]) - center.y;
      const Float4 z = load_float4(&z_[first]) - center.z;
      const Float4 cost = (x * x + y * y + z * z) * load_float4(&weights_[first]);
      // With its place in its lowest bits, the least cost says whose it is.
      const auto marked = std::bit_cast<Float4>((std::bit_cast<Ints>(cost) & ~place_mask) | places);
      least = min_of_lanes(least, marked);
    }
    const auto bits = std::bit_cast<std::array<std::uint32_t, 4>>(least);
    return vertices_[std::min(std::min(bits[0], bits[1]), std::min(bits[2], bits[3])) % capacity];
  }

 private:
  using Ints = std::int32_t __attribute__((vector_size(16)));

  static constexpr std::size_t capacity = 256;
  static constexpr std::int32_t place_mask = capacity - 1;
  static constexpr std::uint16_t absent = UINT16_MAX;
  static constexpr float vacant = 1e15f;  ///< An x that is never the nearest.
  /// By the triangles that a vertex would have left. One with few would soon be cut off from the
  /// rest, so it goes first.
  static constexpr std::array<float, 6> weight_by_unclosed = {0.05f, 0.2f, 0.3f, 0.45f, 0.6f, 1};

  using Column = std::array<float, capacity>;

  void vacate(std::size_t place) {
    x_[place] = vacant;
    weights_[place] = 1;
    closed_[place] = 0;
  }

  std::vector<std::uint16_t> places_;  ///< For each vertex.
  std::size_t count_ = 0;
  std::array<std::uint16_t, capacity> vertices_{};
  std::array<std::uint32_t, capacity> closed_{};
  Column x_{};
  Column y_{};
  Column z_{};
  Column weights_{};
};

}  // namespace spinney
