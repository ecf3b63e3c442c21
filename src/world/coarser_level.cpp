#include "world/coarser_level.hpp"

#include <algorithm>

#include "assets/model_data.hpp"
#include "geometry/thinned_plant.hpp"
#include "spinney/engine/render.hpp"
#include "spinney/scene/instantiate.hpp"

namespace spinney::world {
namespace {

/// Each group of a baked model's one geometry, thinned.
class ThinnedModel {
 public:
  ThinnedModel(const Model& baked, ThinnedPlant::Options options) : bare_(ModelData::of(baked)) {
    const ModelData::Part whole = bare_.meshes[0][0];
    const Geometry geometry = bare_.geometries[whole.geometry];
    bare_.geometries.clear();
    bare_.meshes[0].clear();
    for (std::size_t group = 0; group < geometry.groups().size(); ++group) {
      GeometryData data = extract_group(geometry, group).to_data();
      if (data.indices.empty()) continue;
      options.has_two_sides = bare_.material_of(whole.group_surfaces[group]).side == Side::both;
      bare_.meshes[0].push_back({parts_.size(), whole.group_surfaces[group]});
      parts_.emplace_back(std::move(data), options);
    }
  }

  [[nodiscard]] bool has_leaves() const {
    return std::ranges::any_of(parts_, &ThinnedPlant::has_leaves);
  }

  [[nodiscard]] Model grown(double growth, const Envelope& envelope) const {
    ModelData model = bare_;
    for (const ThinnedPlant& part : parts_) {
      model.geometries.emplace_back(part.grown(growth, envelope));
    }
    return ModelData::seal(std::move(model));
  }

 private:
  ModelData bare_;
  std::vector<ThinnedPlant> parts_;
};

}  // namespace

LevelMaker::LevelMaker(Model baked, const DVec3& center, double size)
    : baked_(std::move(baked)), center_(center), size_(size), coverage_(coverage_of(baked_)) {}

double LevelMaker::coverage_of(const Model& model) const {
  constexpr int view_count = 8;
  constexpr int side = 128;
  // Without mips a cut-out covers the same at any size, as it does with a plant's own.
  ModelData sharp = ModelData::of(model);
  for (ModelData::Surface& surface : sharp.surfaces) {
    surface.material.base_color_map.sampler.mips = MipFilter::none;
  }
  Scene scene;
  Assets assets;
  instantiate(scene, assets, ModelData::seal(std::move(sharp)));
  Engine engine({.threads = 1});
  double covered = 0;
  for (int view = 0; view < view_count; ++view) {
    // Opposite views have the same outline. Plants are mostly seen from the side.
    const DVec3 way = direction_at(180_deg * view / view_count, view % 4 == 1 ? 40_deg : 8_deg);
    const Surfaces surfaces =
        engine.render_surfaces(scene, assets,
                               {.size = {side, side},
                                .camera = Viewpoint{look_at(center_ + way * size_, center_),
                                                    {Orthographic{meters(size_)}}},
                                .environment = Environment::none()});
    covered += static_cast<double>(
        std::ranges::count_if(surfaces.ids.pixels, [](std::uint32_t id) { return id != 0; }));
  }
  return covered;
}

// Leaves hide each other, and more so once they are pushed inward, so the growth that keeps the
// coverage is found by drawing. Without leaves to grow, the surface has to be kept more closely.
std::optional<Model> LevelMaker::coarser(double share, Length distance) const {
  constexpr double error_angle = 0.0015;  // About two pixels, at 1080 lines.
  constexpr double tolerance = 0.015;
  const ModelData& data = ModelData::of(baked_);
  const Envelope envelope(
      CookedGeometry::of(data.geometries[data.meshes[0][0].geometry]).positions);
  double error = error_angle * distance.in_meters();
  for (int attempt = 0; attempt < 6 && share < 1; ++attempt) {
    const ThinnedModel thinned(baked_, {share, error, size_});
    double growth = 1;
    Model model = thinned.grown(growth, envelope);
    if (coverage_ == 0) return model;
    double ratio = coverage_of(model) / coverage_;
    for (int step = 0; step < 5 && thinned.has_leaves() && std::abs(ratio - 1) > tolerance;
         ++step) {
      growth = std::clamp(growth / std::pow(std::max(ratio, 0.1), 1.7), 0.25, 2.5);
      model = thinned.grown(growth, envelope);
      ratio = coverage_of(model) / coverage_;
    }
    if (std::abs(ratio - 1) < 0.04) return model;
    error /= 2;
    // Edges within a sheet that has a face on each side collapse with no error at all.
    if (attempt >= 2) share *= 2;
  }
  return std::nullopt;
}

}  // namespace spinney::world
