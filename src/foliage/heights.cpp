#include "foliage/heights.hpp"

#include <algorithm>

#include "core/ids.hpp"

namespace spinney {

bool are_heights(std::span<const float> values) {
  return std::ranges::none_of(values, [](float value) { return std::abs(value) > 1e9f; });
}

Heights::Heights(int size, std::vector<float> values) : size_(size), values_(std::move(values)) {
  refresh({0, 0}, {size, size});
}

std::size_t Heights::bytes() const {
  return values_.size() * sizeof(float) +
         (empty() ? 0 : levels_[0].pixels.size() * sizeof(Node) * 4 / 3);
}

Vec3 Heights::normal_at(int x, int z, double spacing) const {
  const float here = at(x, z);
  const auto rise = [&](float before, float after) {
    if (std::isnan(before)) return std::isnan(after) ? 0 : after - here;
    return std::isnan(after) ? here - before : (after - before) / 2;
  };
  return glm::normalize(
      Vec3(-rise(at(x - 1, z), at(x + 1, z)), spacing, -rise(at(x, z - 1), at(x, z + 1))));
}

std::optional<Heights::Sample> Heights::sample(const glm::dvec2& place, double spacing) const {
  if (empty()) return std::nullopt;
  const glm::ivec2 quad = glm::clamp(glm::floor(place), 0.0, size_ - 1.0);
  const auto [x, z] = std::pair(quad.x, quad.y);
  if (!has_quad(x, z)) return std::nullopt;
  const glm::dvec2 within = place - glm::dvec2(quad);
  const int far = within.x + within.y > 1 ? 1 : 0;
  const glm::dvec2 shares = far == 0 ? within : glm::dvec2(1 - within.y, 1 - within.x);
  Sample sum = {0, Vec3(0)};
  const auto add = [&](int corner_x, int corner_z, double share) {
    sum.height += share * at(corner_x, corner_z);
    sum.normal += static_cast<float>(share) * normal_at(corner_x, corner_z, spacing);
  };
  add(x + 1, z, shares.x);
  add(x, z + 1, shares.y);
  add(x + far, z + far, 1 - shares.x - shares.y);
  return Sample{sum.height, glm::normalize(sum.normal)};
}

void Heights::set(glm::ivec2 first, const Raster<float>& heights) {
  const glm::ivec2 low = glm::max(first, -1);
  const glm::ivec2 high =
      glm::min(first + glm::ivec2(heights.size.width, heights.size.height) - 1, size_ + 1);
  if (low.x > high.x || low.y > high.y) return;
  values_.resize(index(-1, size_ + 2), NAN);
  for (int z = low.y; z <= high.y; ++z) {
    std::copy_n(&heights.at(low.x - first.x, z - first.y), high.x - low.x + 1,
                &values_[index(low.x, z)]);
  }
  refresh(low, high);
}

Raster<float> Heights::copy(glm::ivec2 first, glm::ivec2 last) const {
  Raster<float> piece = {{last.x - first.x + 1, last.y - first.y + 1}, {}};
  for (int z = first.y; z <= last.y; ++z) {
    const float* row = &values_[index(first.x, z)];
    piece.pixels.insert(piece.pixels.end(), row, row + piece.size.width);
  }
  return piece;
}

void Heights::take_ring_from(const Heights& neighbour, glm::ivec2 corner) {
  if (neighbour.empty()) return;
  const glm::ivec2 first = glm::max(-1 - corner, 0);
  set(first + corner, neighbour.copy(first, glm::min(size_ + 1 - corner, size_ - 1)));
}

std::pair<glm::ivec2, Raster<float>> Heights::own_vertices() const {
  glm::ivec2 first(size_);
  glm::ivec2 last(-1);
  for (int z = 0; z < size_ && !empty(); ++z) {
    for (int x = 0; x < size_; ++x) {
      if (std::isnan(at(x, z))) continue;
      first = glm::min(first, {x, z});
      last = glm::max(last, {x, z});
    }
  }
  return {first, last.x < 0 ? Raster<float>() : copy(first, last)};
}

Rectangle Heights::quads_in(Square cell) const {
  if (node(0, cell).quads == cell_side * cell_side) return cell.area(cell_side);
  Rectangle area = {GroundPoint(INFINITY), GroundPoint(-INFINITY)};
  for (int z = cell.z * cell_side; z < (cell.z + 1) * cell_side; ++z) {
    for (int x = cell.x * cell_side; x < (cell.x + 1) * cell_side; ++x) {
      if (!has_quad(x, z)) continue;
      area = {glm::min(area.min, GroundPoint(x, z)), glm::max(area.max, GroundPoint(x + 1, z + 1))};
    }
  }
  return area;
}

Heights::Node Heights::fit_cell(Square cell) const {
  Node node;
  for (int z = cell.z * cell_side; z < (cell.z + 1) * cell_side; ++z) {
    for (int x = cell.x * cell_side; x < (cell.x + 1) * cell_side; ++x) {
      const Vec4 corners(at(x, z), at(x + 1, z), at(x, z + 1), at(x + 1, z + 1));
      if (std::isnan(corners.x + corners.y + corners.z + corners.w)) continue;
      node.min = std::min({node.min, corners.x, corners.y, corners.z, corners.w});
      node.max = std::max({node.max, corners.x, corners.y, corners.z, corners.w});
      ++node.quads;
    }
  }
  return node;
}

void Heights::refresh(glm::ivec2 first, glm::ivec2 last) {
  if (empty()) return;
  for (int side = size_ / cell_side >> levels_.size(); side > 0; side /= 2) {
    levels_.push_back({{side, side}, std::vector<Node>(Size{side, side}.area())});
  }
  const std::uint64_t version = unique_number();
  // A vertex is a corner of the quad before it, and is in the normal of the vertex before that.
  first = glm::max(first - 2, 0) / cell_side;
  last = glm::min(last + 1, size_ - 1) / cell_side;
  for (std::size_t level = 0; level < levels_.size(); ++level, first /= 2, last /= 2) {
    for (int z = first.y; z <= last.y; ++z) {
      for (int x = first.x; x <= last.x; ++x) {
        Node& node = levels_[level].at(x, z) = level == 0 ? fit_cell({x, z}) : Node();
        for (int i = 0; i < 4 && level > 0; ++i) {
          const Node& child = levels_[level - 1].at(2 * x + i % 2, 2 * z + i / 2);
          node = {std::min(node.min, child.min), std::max(node.max, child.max),
                  node.quads + child.quads};
        }
        node.version = version;
      }
    }
  }
}

}  // namespace spinney
