#include "render/build/silhouette_lister.hpp"

#include <algorithm>

#include "render/build/object_frame.hpp"

namespace spinney {
namespace {

/// In the picture's pixels. It is unbounded if a volume reaches behind the eye.
Box extent_in_picture(std::span<const Volume> volumes, const View& view) {
  Box extent;
  for (const Volume& volume : volumes) {
    const Volume seen = volume.turned(view.view_from_world);
    for (int corner = 0; corner < 8; ++corner) {
      const DVec3 signs = DVec3(glm::bvec3(corner & 1, corner & 2, corner & 4)) * 2.0 - 1.0;
      const DVec3 point = seen.center + seen.half_axes * signs;
      const double w = view.is_orthographic ? 1 : -point.z;
      if (w <= 0) return {Box().max, Box().min};
      extent.include({view.principal + view.focal * glm::dvec2(point.x, -point.y) / w, 0});
    }
  }
  return extent;
}

/// Whether it takes an axis-aligned box to another, but for rounding.
bool keeps_axes(const DAffine& matrix) {
  return std::ranges::all_of(std::array{matrix[0], matrix[1], matrix[2]}, [](const DVec3& axis) {
    const DVec3 sizes = glm::abs(axis);
    return sizes.x + sizes.y + sizes.z <= std::max({sizes.x, sizes.y, sizes.z}) * (1 + 1e-9);
  });
}

void include_vertices(const Batch& batch, const DAffine& matrix, Box& box) {
  const CookedGeometry& geometry = *batch.geometry;
  if (batch.meshlets.count == geometry.meshlets.size() && keeps_axes(matrix)) {
    box.include(transform_point(matrix, geometry.box.min));
    box.include(transform_point(matrix, geometry.box.max));
    return;
  }
  for (const Meshlet& meshlet :
       geometry.meshlets.subspan(batch.meshlets.first, batch.meshlets.count)) {
    const Box bounds = Volume::of(matrix, meshlet.bounds.center, meshlet.bounds.half_size).box();
    if (glm::min(bounds.min, box.min) == box.min && glm::max(bounds.max, box.max) == box.max) {
      continue;
    }
    for (const std::uint32_t vertex :
         geometry.meshlet_vertices.subspan(meshlet.first_vertex, meshlet.vertex_count)) {
      box.include(transform_point(matrix, geometry.positions[vertex]));
    }
  }
}

void include_placement(const Batch& batch, const Placement& placement, const DAffine& into,
                       Box& box) {
  const DAffine matrix = compose(into, placement.matrix);
  if (placement.block == nullptr) {
    include_vertices(batch, matrix, box);
    return;
  }
  const bool is_whole = placement.instance == Placement::whole_block;
  for (const std::uint32_t instance :
       is_whole ? placement.block->tree.order() : std::span(&placement.instance, 1)) {
    include_vertices(batch, compose(matrix, DAffine(placement.block->matrices[instance])), box);
  }
}

}  // namespace

Box Silhouette::box() const {
  if (plant_type != nullptr) return plant_type->levels[0].box;
  const DAffine into = pseudo_inverse(frame);
  Box box;
  for (const std::vector<Batch>& batches : pass.batches) {
    for (const Batch& batch : batches) {
      for (const Placement& placement :
           std::span(pass.placements).subspan(batch.first_placement, batch.placement_count)) {
        include_placement(batch, placement, into, box);
      }
    }
  }
  return box;
}

std::span<Silhouette> SilhouetteLister::list(Job job) {
  count_ = 0;
  plants_.clear();
  deformer_.clear();
  job.request.sources = &sources_;
  job.request.effects = false;
  // Nothing is culled, since the parts of an object that are out of view count too.
  gatherer_.gather({job.scene, job.assets, job.request, Gatherer::open_view(job.request), Frustum(),
                    false, deformer_});
  view_ = gatherer_.fitted_view(job.request);
  frustum_ = Frustum(view_, job.request.target.size, DVec3(0));

  parts_.clear();
  for (const Drawable& drawable : gatherer_.drawables()) {
    const Source& source = sources_.find(drawable.placement.first_id);
    if (!source.mesh || !gatherer_.materials()[drawable.material].is_surface()) continue;
    // Each instance of a batch is in one drawable alone.
    const bool stands_alone =
        !source.identity.runs.empty() && job.scene.batch(source.mesh) != nullptr;
    parts_.push_back(
        {{source.identity.id_of(0), stands_alone ? parts_.size() : 0}, &source, &drawable});
  }
  std::ranges::sort(parts_, {},
                    [](const Part& part) { return std::pair(part.key, part.drawable); });
  for (auto first = parts_.begin(); first != parts_.end();) {
    const auto end = std::ranges::upper_bound(first, parts_.end(), first->key, {}, &Part::key);
    add_group(job, {std::exchange(first, end), end});
  }
  for (const Source& source : sources_.all()) {
    if (!source.mesh) add_plants(job, source);
  }
  deformer_.run();
  return std::span(silhouettes_).first(count_);
}

void SilhouetteLister::add_group(const Job& job, std::span<const Part> parts) {
  if (parts[0].source->identity.runs.empty()) {
    add_mesh(job, parts, std::nullopt);
    return;
  }
  instances_.clear();
  const auto add = [&](std::uint32_t instance) { instances_.push_back(instance); };
  for (const Part& part : parts) {
    if (part.drawable->placement.instance == Placement::whole_block) {
      part.drawable->for_each_instance_in(frustum_, add);
    } else {
      add(part.drawable->placement.instance);
    }
  }
  std::ranges::sort(instances_);
  instances_.erase(std::ranges::unique(instances_).begin(), instances_.end());
  for (const std::uint32_t instance : instances_) add_mesh(job, parts, instance);
}

void SilhouetteLister::add_mesh(const Job& job, std::span<const Part> parts,
                                std::optional<std::uint32_t> instance) {
  own_drawables_.clear();
  volumes_.clear();
  float stroke_margin = 0;
  for (const Part& part : parts) {
    Drawable& drawable = own_drawables_.emplace_back(*part.drawable);
    drawable.placement.instance = instance.value_or(drawable.placement.instance);
    volumes_.push_back(drawable.volume());
    stroke_margin = std::max(stroke_margin, drawable.stroke_margin);
  }
  if (Silhouette* made = begin(job, *parts[0].source, instance.value_or(0), stroke_margin)) {
    batcher_.fill({made->pass, DVec3(0), Frustum(), deformer_, Faces::as_materials_say},
                  own_drawables_);
  }
}

void SilhouetteLister::add_plants(const Job& job, const Source& field) {
  for (const IdRun& run : field.identity.runs) {
    for (auto id = std::ranges::lower_bound(job.shown_ids, run.base + run.first);
         id != job.shown_ids.end() && *id - run.base < run.end; ++id) {
      const std::uint32_t number = *id - run.base;
      const std::optional<PlantLister::FoundPlant> found =
          gatherer_.plants().find(field.first_number + number);
      if (!found) continue;
      const LocalBounds& bounds = found->type->reach.bounds;
      volumes_.assign(1, Volume::of(found->matrix(), bounds.center, bounds.half_size));
      if (Silhouette* made = begin(job, field, number, 0)) {
        made->plant_type = found->type;
        gatherer_.plants().fill_one(made->pass, *found, plants_.emplace_back());
      }
    }
  }
}

Silhouette* SilhouetteLister::begin(const Job& job, const Source& source, std::uint32_t instance,
                                    float stroke_margin) {
  const auto is_in_view = [&](const Volume& volume) {
    return frustum_.may_hold(volume, stroke_margin);
  };
  if (std::ranges::none_of(volumes_, is_in_view)) return nullptr;
  const Box extent = extent_in_picture(volumes_, view_);
  const Size size = job.request.target.size;
  const auto within_margin = [&](const DVec3& place) {
    return glm::ivec2(glm::clamp(glm::dvec2(place), glm::dvec2(-job.margin),
                                 glm::dvec2(glm::ivec2(size.width, size.height) + job.margin)));
  };
  const glm::ivec2 corner = within_margin(glm::floor(extent.min - double{stroke_margin}));
  const glm::ivec2 sides = within_margin(glm::ceil(extent.max + double{stroke_margin})) - corner;
  if (sides.x <= 0 || sides.y <= 0) return nullptr;

  if (count_ == silhouettes_.size()) silhouettes_.emplace_back();
  Silhouette& made = silhouettes_[count_++];
  made.id = source.identity.id_of(instance);
  made.source = &source;
  made.instance = instance;
  made.frame = frame_of_object(SceneData::of(job.scene), gatherer_.plants(), source,
                               source.first_number + instance, view_.eye);
  made.plant_type = nullptr;
  made.corner = corner;
  made.pass.start({.kind = Target::Kind::surfaces,
                   .size = {sides.x, sides.y},
                   .row_length = static_cast<std::size_t>(sides.x)},
                  view_, gatherer_.materials());
  made.pass.view.principal -= glm::dvec2(corner);
  return &made;
}

}  // namespace spinney
