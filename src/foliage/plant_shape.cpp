#include "foliage/plant_shape.hpp"

#include <algorithm>

#include "assets/cooked_texture.hpp"
#include "core/digest.hpp"

namespace spinney {
namespace {

/// A strip has one open edge for each triangle, and a tube that is open at its ends far fewer.
double open_edges_per_triangle(const PlantPart& part) {
  const CookedGeometry& geometry = *part.geometry;
  const auto key_of = [&](std::uint32_t triangle, std::size_t corner) {
    const Vec3 place = geometry.positions[geometry.vertex_at(triangle, corner % 3)] + 0.0f;
    return digest_of(std::as_bytes(std::span(&place, 1)));
  };
  std::vector<std::uint64_t> edges;
  for (const Meshlet& meshlet :
       geometry.meshlets.subspan(part.meshlets.first, part.meshlets.count)) {
    for (std::uint32_t i = 0; i < 3 * meshlet.triangle_count; ++i) {
      const std::uint32_t triangle = meshlet.first_triangle + i / 3;
      edges.push_back(key_of(triangle, i) + key_of(triangle, i + 1));
    }
  }
  std::ranges::sort(edges);
  double open = 0;
  for (std::size_t i = 0; i < edges.size(); ++i) {
    const bool is_shared =
        (i > 0 && edges[i - 1] == edges[i]) || (i + 1 < edges.size() && edges[i + 1] == edges[i]);
    open += is_shared ? 0 : 1;
  }
  return edges.empty() ? 0 : 3 * open / static_cast<double>(edges.size());
}

bool stands_on_a_trunk(const CookedLevel& level) {
  const DVec3 size = level.box.size();
  Box foot;
  for (const PlantPart& part : level.parts) {
    for (const Vec3& position : part.geometry->positions) {
      if (position.y <= level.box.min.y + 0.08 * size.y) foot.include(position);
    }
  }
  const double width = std::max(size.x, size.z);
  return size.y > 0.9 * width && std::max(foot.size().x, foot.size().z) < 0.45 * width;
}

}  // namespace

bool looks_like_leaves(const PlantPart& part) {
  if (part.look.material.side != Side::both) return false;
  const CookedTexture* picture = part.look.textures[base_color_slot];
  return (part.look.material.alpha_mode == AlphaMode::mask && picture != nullptr &&
          !picture->alphas.empty()) ||
         open_edges_per_triangle(part) > 0.45;
}

bool looks_alive(const CookedLevel& level) {
  return !level.parts.empty() &&
         (stands_on_a_trunk(level) || std::ranges::any_of(level.parts, looks_like_leaves));
}

}  // namespace spinney
