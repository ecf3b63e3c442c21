#include "render/trace/hybrid_light.hpp"

namespace spinney::trace {
namespace {

bool is_see_through(const Material& material) {
  return material.shading != Shading::shadow_catcher &&
         (material.alpha_mode == AlphaMode::blend || is_transmissive(material));
}

/// 0 for a point on the fragment's own plane, and 1 for one that is a pixel or two off it.
float unlikeness(const ShadingPoint& point, const Vec3& position, const Vec3& face_normal,
                 float pixel) {
  if (point.normal == Vec3(0)) return std::numeric_limits<float>::infinity();
  const Vec3 way = (point.position - position) * (1 / pixel);
  return std::abs(glm::dot(way, face_normal)) / 2 + glm::length(way) / 64 +
         4 * (1 - glm::dot(point.face_normal, face_normal));
}

}  // namespace

bool HybridLight::find_points(bool wants_see_through, const DrawList& list, Renderer& rasterizer,
                              Sheet& sheet) {
  const Pass& color = *scene_->pass;
  sheet.size = color.target.size;
  pass_ = color;
  for (std::vector<Batch>& batches : pass_.batches) batches.clear();
  bool has_any = false;
  for (const Phase phase : {opaque_phase, masked_phase, blended_phase}) {
    for (const Batch& batch : color.batches[phase]) {
      pass_.batches[phase == blended_phase ? opaque_phase : phase].push_back(batch);
      if (color.placements[batch.first_placement].instance == Placement::of_plants) continue;
      const Material& material = *color.materials[batch.material].material;
      const bool is_wanted = is_see_through(material) == wants_see_through && !batch.is_overlay &&
                             !(wants_see_through && material.shading == Shading::unlit);
      if (!is_wanted) pass_.leave_out(batch);
      has_any |= is_wanted;
    }
  }
  if (wants_see_through && !has_any) return false;
  if (wants_see_through) pass_.plant_blocks.clear();
  sheet.points.resize(sheet.size.area());
  pass_.has_transmission = false;
  pass_.target = {.kind = Target::Kind::surfaces,
                  .size = sheet.size,
                  .row_length = static_cast<std::size_t>(sheet.size.width),
                  .surfaces = {.points = sheet.points}};
  rasterizer.draw({{&pass_, 1}, list.progress, 0});
  return true;
}

void HybridLight::prepare(const LitWorld& scene, const Tracing& tracing, const DrawList& list,
                          Renderer& rasterizer) {
  scene_ = &scene;
  find_points(false, list, rasterizer, sheets_[0]);
  sheet_count_ = find_points(true, list, rasterizer, sheets_[1]) ? 2 : 1;
  for (std::size_t i = 0; sheet_count_ == 2 && i < sheets_[1].points.size(); ++i) {
    const ShadingPoint& solid = sheets_[0].points[i];
    ShadingPoint& clear = sheets_[1].points[i];
    const Vec3 back = scene.world_from_view[2];
    if (solid.normal != Vec3(0) &&
        glm::dot(solid.position, back) > glm::dot(clear.position, back)) {
      clear = {};
    }
  }
  const DrawList part = {{}, list.progress, list.share / static_cast<double>(sheet_count_)};
  for (Sheet& sheet : std::span(sheets_).first(sheet_count_)) {
    gatherer_.gather({scene, tracing, part}, sheet);
  }
}

HybridLight::Match HybridLight::match(const Receivers& receivers, std::size_t number) const {
  constexpr float close_enough = 0.5f;
  const Vec3 position = receivers.positions[number];
  const Vec3 face_normal = receivers.face_normals[number];
  const float pixel = scene_->pixel_at(glm::length(position));
  const std::span sheets = std::span(sheets_).first(sheet_count_);
  Match best;
  float least = std::numeric_limits<float>::infinity();
  const auto consider = [&](std::size_t index) {
    for (const Sheet& sheet : sheets) {
      const float distance = unlikeness(sheet.points[index], position, face_normal, pixel);
      if (distance < least) best = {&sheet, index};
      least = std::min(least, distance);
    }
  };
  const std::size_t own = receivers.pixels[number];
  consider(own);
  if (least < close_enough) return best;
  const Size size = sheets[0].size;
  const int x = static_cast<int>(own) % size.width;
  const int y = static_cast<int>(own) / size.width;
  for (int row = std::max(y - 1, 0); row <= std::min(y + 1, size.height - 1); ++row) {
    for (int column = std::max(x - 1, 0); column <= std::min(x + 1, size.width - 1); ++column) {
      consider(size.index(column, row));
    }
  }
  return best;
}

void HybridLight::look_up(const Receivers& receivers, std::span<Corrections> found) const {
  for (std::size_t i = 0; i < receivers.pixels.size(); ++i) {
    const Match best = match(receivers, i);
    found[i] = best.sheet != nullptr ? best.sheet->corrections[best.pixel] : Corrections();
  }
}

void HybridLight::find_shadows(std::size_t light, const Receivers& receivers,
                               std::span<float> unshadowed) const {
  const DrawLight& lamp = scene_->lamps.all()[light];
  const bool is_soft = !sheets_[0].soft_shadows[light].empty();
  for (std::size_t i = 0; i < receivers.pixels.size(); ++i) {
    if (is_ambient(lamp)) {
      const Match best = match(receivers, i);
      unshadowed[i] = best.sheet != nullptr ? best.sheet->ambient_shares[best.pixel] : 1;
      continue;
    }
    if (const Match best = is_soft ? match(receivers, i) : Match(); best.sheet != nullptr) {
      unshadowed[i] = best.sheet->soft_shadows[light][best.pixel];
      continue;
    }
    const Spot spot =
        spot_of(*scene_, receivers.positions[i], receivers.face_normals[i], receivers.bulges[i]);
    const LightSample sample = sample_lamp(lamp, spot.position, Vec2(0.5f));
    const bool is_in_front = glm::dot(sample.direction, Vec3(receivers.normals[i])) > 0;
    if (!sample || !(is_in_front || receivers.are_translucent)) {
      unshadowed[i] = 0;
      continue;
    }
    const Ray ray = spot.shadow_ray(sample.direction, sample.distance, is_in_front);
    unshadowed[i] = luminance_of(
        transmittance(scene_->world, ray, {.leaves_impostor = true, .passes_domes = true}, true));
  }
}

}  // namespace spinney::trace
