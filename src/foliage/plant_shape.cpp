#include "foliage/plant_shape.hpp"

#include <algorithm>

#include "assets/cooked_texture.hpp"
#include "core/digest.hpp"
#include "core/function_ref.hpp"

namespace spinney {
namespace {

using Triangle = std::array<DVec3, 3>;

void for_each_triangle(const PlantPart& part, FunctionRef<void(const Triangle&)> visit) {
  const CookedGeometry& geometry = *part.geometry;
  for (const Meshlet& meshlet :
       geometry.meshlets.subspan(part.meshlets.first, part.meshlets.count)) {
    for (std::uint32_t i = 0; i < meshlet.triangle_count; ++i) {
      const auto corner = [&](std::size_t which) {
        return DVec3(geometry.positions[geometry.vertex_at(meshlet.first_triangle + i, which)]);
      };
      visit({corner(0), corner(1), corner(2)});
    }
  }
}

/// A strip has one open edge for each triangle, and a tube that is open at its ends far fewer.
double open_edges_per_triangle(const PlantPart& part) {
  const auto key_of = [](const DVec3& corner) {
    const DVec3 place = corner + 0.0;  // So that -0 is 0.
    return digest_of(std::as_bytes(std::span(&place, 1)));
  };
  std::vector<std::uint64_t> edges;
  for_each_triangle(part, [&](const Triangle& corners) {
    for (std::size_t i = 0; i < 3; ++i) {
      edges.push_back(key_of(corners[i]) + key_of(corners[(i + 1) % 3]));
    }
  });
  std::ranges::sort(edges);
  double open = 0;
  for (std::size_t i = 0; i < edges.size(); ++i) {
    const bool is_shared =
        (i > 0 && edges[i - 1] == edges[i]) || (i + 1 < edges.size() && edges[i + 1] == edges[i]);
    open += is_shared ? 0 : 1;
  }
  return edges.empty() ? 0 : 3 * open / static_cast<double>(edges.size());
}

/// Low-poly leaves often have a face for each side, so they are closed but hold nothing.
bool is_doubled_sheets(const PlantPart& part) {
  DVec3 normal(0);
  double area = 0;
  double volume = 0;
  for_each_triangle(part, [&](const Triangle& corners) {
    const DVec3 face = glm::cross(corners[1] - corners[0], corners[2] - corners[0]) / 2.0;
    normal += face;
    area += glm::length(face);
    volume += glm::dot(face, corners[0]) / 3;
  });
  return glm::length(normal) < 1e-3 * area && std::abs(volume) < 1e-4 * std::pow(area, 1.5);
}

/// The length of the lines in which a level plane cuts it, at a share of its height.
double girth_at(const CookedLevel& level, double share) {
  const double height = level.box.min.y + share * level.box.size().y;
  double girth = 0;
  for (const PlantPart& part : level.parts) {
    for_each_triangle(part, [&](const Triangle& corners) {
      Box cut;
      for (std::size_t i = 0; i < 3; ++i) {
        const DVec3& from = corners[i];
        const DVec3& to = corners[(i + 1) % 3];
        if ((from.y < height) != (to.y < height)) {
          cut.include(glm::mix(from, to, (height - from.y) / (to.y - from.y)));
        }
      }
      if (!cut.empty()) girth += glm::length(cut.size());
    });
  }
  return girth;
}

/// A ball's girth near its foot is just over half of its greatest.
bool stands_on_trunks(const CookedLevel& level) {
  double widest = 0;
  for (const double share : {0.2, 0.35, 0.5, 0.7, 0.9}) {
    widest = std::max(widest, girth_at(level, share));
  }
  const DVec3 size = level.box.size();
  return girth_at(level, 0.08) < (size.y > 1.4 * std::max(size.x, size.z) ? 0.6 : 0.4) * widest;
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
         (stands_on_trunks(level) || std::ranges::any_of(level.parts, looks_like_leaves) ||
          std::ranges::any_of(level.parts, is_doubled_sheets));
}

}  // namespace spinney
