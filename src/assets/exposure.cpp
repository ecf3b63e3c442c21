// An incident light meter: it reads the illuminance at points that are spread evenly over the
// model's surface, and exposes for the bright ones. It knows nothing of any camera or shadow.

#include "assets/exposure.hpp"

#include <algorithm>
#include <cmath>
#include <deque>

#include "core/affine.hpp"
#include "core/load_guard.hpp"

namespace spinney {
namespace {

/// Ten times what shows a white surface as white. Lights in no real unit stay far below it, and a
/// dim room is above.
constexpr double least_real_lux = 10 * pi;
/// Artists also set weak lamps close by for highlights, and mean them to be seen at an exposure
/// of 1. So with no light but lamps under this many candela, most of the model must be far
/// brighter.
constexpr double weak_lamp_candela = 300;
constexpr double least_lux_of_weak_lamps = 60 * pi;
/// Of the surface that is past that, the share that may stay too bright, so that a lamp is not
/// exposed for its own bulb.
constexpr double burnt_share = 0.02;
/// Triangles are drawn by area, and split where a lamp is near, up to so many readings in all.
constexpr int draw_count = 1024;
constexpr std::size_t max_readings = 30'000;
/// Of a mesh's triangles, and of a node's instances, about this many stand for all.
constexpr std::size_t sampled_triangles = 64;
constexpr std::size_t sampled_instances = 16;

struct MeteredLight {
  const Light* light;
  DVec3 position;
  DVec3 direction;

  [[nodiscard]] bool is_lamp() const {
    return light->type == LightType::point || light->type == LightType::spot || is_rectangle();
  }
  [[nodiscard]] bool is_rectangle() const { return light->type == LightType::rectangle; }
  [[nodiscard]] double area() const { return light->width.in_meters() * light->height.in_meters(); }
  /// In candela for a lamp: a rectangle's along its axis.
  [[nodiscard]] double strength() const {
    return light->intensity * (is_rectangle() ? area() : 1) *
           std::max({light->color.red, light->color.green, light->color.blue});
  }

  /// On a surface that faces it.
  [[nodiscard]] double lux_at(const DVec3& point) const {
    if (!is_lamp()) return strength();
    const double distance = glm::distance(point, position) + 1e-6;
    if (is_rectangle()) {
      // As from a disc of the same area, which gives no more than π lux a nit however near it is.
      const double cosine = std::max(glm::dot(point - position, direction) / distance, 0.0);
      return strength() * cosine / (distance * distance + area() / pi);
    }
    if (light->type == LightType::spot && glm::dot(point - position, direction) <
                                              distance * std::cos(light->outer_cone.in_radians())) {
      return 0;
    }
    const double window =
        light->range ? std::max(1 - std::pow(distance / light->range->in_meters(), 4), 0.0) : 1;
    return strength() * window / std::pow(distance, light->decay);
  }
};

struct Reading {
  double lux;
  double area;
};

/// The level that this share of the area is past. The readings are in falling order.
double level_past(double share, std::span<const Reading> readings) {
  double left = 0;
  for (const Reading& reading : readings) left += share * reading.area;
  for (const Reading& reading : readings) {
    left -= reading.area;
    if (left < 0) return reading.lux;
  }
  return 0;
}

/// Calls `visit` for about `most` of `count` indices, with how many each stands for.
template <class Visit>
void for_some(std::size_t count, std::size_t most, const Visit& visit) {
  const std::size_t taken = std::min(count, most);
  for (std::size_t i = 0; i < taken; ++i) {
    visit(i * count / taken, static_cast<double>(count) / static_cast<double>(taken));
  }
}

class LightMeter {
 public:
  explicit LightMeter(const ModelData& model)
      : model_(model), world_(model.world_matrices()), is_shown_(world_.size()) {
    for (std::size_t i = 0; i < world_.size(); ++i) {
      const ModelData::Node& node = model.nodes[i];
      is_shown_[i] = node.is_visible && (!node.parent || is_shown_[*node.parent]);
      if (!is_shown_[i] || !node.light) continue;
      const DVec3 ahead = world_[i][2] * (model.is_left_handed ? 1.0 : -1.0);
      const Light& light = model.lights[*node.light].light;
      lights_.push_back({&light, world_[i][3],
                         direction_or_zero(node.light_target && light.type != LightType::rectangle
                                               ? world_[*node.light_target][3] - world_[i][3]
                                               : ahead)});
    }
  }

  [[nodiscard]] bool has_only_weak_lamps() const {
    return std::ranges::all_of(lights_, [](const MeteredLight& each) {
      return each.strength() < (each.is_lamp() ? weak_lamp_candela : least_real_lux);
    });
  }

  /// For lines and points, which no light reaches, there are none.
  [[nodiscard]] std::vector<Reading> read() const {
    double total = 0;
    for_each_triangle([&](const glm::dmat3&, double area) { total += area; });
    std::deque<std::pair<glm::dmat3, double>> patches;
    double passed = 0;
    for_each_triangle([&](const glm::dmat3& corners, double area) {
      const double before = std::round(passed / total * draw_count);
      passed += area;
      if (const double draws = std::round(passed / total * draw_count) - before; draws > 0) {
        patches.emplace_back(corners, draws);
      }
    });
    std::vector<Reading> readings;
    for (; !patches.empty(); patches.pop_front()) {
      const auto [corners, area] = patches.front();
      const DVec3 middle = corners * DVec3(1.0 / 3);
      if (readings.size() + patches.size() >= max_readings || !is_near_a_lamp(corners, middle)) {
        readings.push_back({lux_at(middle), area});
        continue;
      }
      const glm::dmat3 halfway = corners * glm::dmat3(0.5, 0.5, 0, 0, 0.5, 0.5, 0.5, 0, 0.5);
      patches.emplace_back(halfway, area / 4);
      for (int i = 0; i < 3; ++i) {
        patches.emplace_back(glm::dmat3(corners[i], halfway[i], halfway[(i + 2) % 3]), area / 4);
      }
    }
    return readings;
  }

 private:
  using TriangleVisitor = FunctionRef<void(const glm::dmat3& corners, double area)>;

  [[nodiscard]] double lux_at(const DVec3& point) const {
    cancellation_point();
    double lux = 0;
    for (const MeteredLight& light : lights_) lux += light.lux_at(point);
    return std::isfinite(lux) ? lux : 0;
  }

  [[nodiscard]] bool is_near_a_lamp(const glm::dmat3& corners, const DVec3& middle) const {
    const double radius =
        std::max({glm::distance(corners[0], middle), glm::distance(corners[1], middle),
                  glm::distance(corners[2], middle)});
    return std::ranges::any_of(lights_, [&](const MeteredLight& each) {
      return each.is_lamp() && glm::distance(each.position, middle) < 3 * radius;
    });
  }

  void visit_geometry(std::size_t index, const DAffine& matrix, double copies,
                      TriangleVisitor visit) const {
    const CookedGeometry& geometry = CookedGeometry::of(model_.geometries[index]);
    for_some(model_.geometries[index].triangle_count(), sampled_triangles,
             [&](std::size_t triangle, double weight) {
               const auto corner = [&](std::size_t i) {
                 return transform_point(matrix,
                                        geometry.positions[geometry.vertex_at(triangle, i)]);
               };
               const glm::dmat3 corners(corner(0), corner(1), corner(2));
               const double area =
                   glm::length(glm::cross(corners[1] - corners[0], corners[2] - corners[0]));
               if (std::isfinite(area)) visit(corners, area * weight * copies);
             });
  }

  /// A skin's first joint stands for all of them.
  [[nodiscard]] DAffine matrix_of(std::size_t node) const {
    const ModelData::OptionalIndex index = model_.nodes[node].skin;
    if (!index || model_.skins[*index].inverse_binds.empty()) return world_[node];
    const ModelData::Skin& skin = model_.skins[*index];
    return compose(world_[skin.joints[0]], DAffine(skin.inverse_binds[0]));
  }

  void for_each_triangle(TriangleVisitor visit) const {
    for (std::size_t i = 0; i < world_.size(); ++i) {
      const ModelData::Node& node = model_.nodes[i];
      if (!is_shown_[i]) continue;
      cancellation_point();
      if (node.batch) {
        const std::span slots = model_.batches[*node.batch].slots;
        for_some(slots.size(), sampled_instances, [&](std::size_t slot, double copies) {
          if (const ModelData::OptionalIndex geometry = slots[slot].geometry) {
            visit_geometry(*geometry, compose(world_[i], DAffine(slots[slot].matrix)), copies,
                           visit);
          }
        });
      }
      if (!node.mesh) continue;
      const std::span<const ModelData::Part> parts = model_.meshes[*node.mesh];
      const Affine alone(1);
      const std::span instances =
          node.instances ? node.instances->matrices() : std::span(&alone, 1);
      for_some(instances.size(), sampled_instances, [&](std::size_t instance, double copies) {
        const DAffine matrix = compose(matrix_of(i), DAffine(instances[instance]));
        for (const ModelData::Part& part : parts) {
          visit_geometry(part.geometry, matrix, copies, visit);
        }
      });
    }
  }

  const ModelData& model_;
  std::vector<DAffine> world_;
  std::vector<bool> is_shown_;
  std::vector<MeteredLight> lights_;
};

}  // namespace

float exposure_for_lights(const ModelData& model) {
  if (model.lights.empty()) return 1;
  const LightMeter meter(model);
  std::vector<Reading> readings = meter.read();
  std::ranges::sort(readings, std::greater(), &Reading::lux);
  const auto past = [&](double lux) {
    return std::span(readings.begin(), std::ranges::find_if(readings, [&](const Reading& each) {
                       return each.lux <= lux;
                     }));
  };
  if (meter.has_only_weak_lamps() && level_past(0.5, past(0)) < least_lux_of_weak_lamps) return 1;
  const double lux = level_past(burnt_share, past(least_real_lux));
  return lux == 0 ? 1 : static_cast<float>(std::max(pi / lux, 1e-12));
}

}  // namespace spinney
