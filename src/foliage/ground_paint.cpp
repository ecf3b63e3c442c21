#include "foliage/ground_paint.hpp"

#include <algorithm>

#include "core/ids.hpp"

namespace spinney {

double PaintTile::weight_at(std::size_t layer, const glm::dvec2& place) const {
  const std::vector<std::uint8_t>& plane = planes[layer];
  if (plane.empty()) return 0;
  const glm::dvec2 at = glm::clamp(place, 0.0, 1.0) * double{side};
  const glm::ivec2 first = glm::min(glm::ivec2(at), side - 1);
  const glm::dvec2 way = at - glm::dvec2(first);
  const auto along = [&](int z) {
    return std::lerp(plane[size.index(first.x, z)], plane[size.index(first.x + 1, z)], way.x);
  };
  return std::lerp(along(first.y), along(first.y + 1), way.y) / 255;
}

std::size_t PaintTile::bytes() const {
  std::size_t sum = sizeof(PaintTile);
  for (const std::vector<std::uint8_t>& plane : planes) sum += plane.size();
  return sum;
}

std::vector<const PaintTile*> GroundPaint::tiles_in(int level, Square node) const {
  const std::uint32_t code = morton_code(node.x, node.z);
  std::vector<const PaintTile*> found;
  for (auto tile = tiles_.lower_bound(code << (2 * level));
       tile != tiles_.end() && tile->first >> (2 * level) == code; ++tile) {
    found.push_back(&tile->second);
  }
  return found;
}

const PaintTile* GroundPaint::find(Square square) const {
  const auto found = tiles_.find(morton_code(square.x, square.z));
  return found != tiles_.end() ? &found->second : nullptr;
}

std::size_t GroundPaint::bytes() const {
  std::size_t sum = 0;
  for (const auto& [code, tile] : tiles_) sum += tile.bytes();
  return sum;
}

void GroundPaint::put(PaintTile tile) {
  const std::uint32_t code = morton_code(tile.square.x, tile.square.z);
  tile.version = version_ = unique_number();
  if (std::ranges::all_of(tile.planes, [](const auto& plane) { return plane.empty(); })) {
    tiles_.erase(code);
  } else {
    tiles_[code] = std::move(tile);
  }
}

}  // namespace spinney
