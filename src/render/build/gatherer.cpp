#include "render/build/gatherer.hpp"

#include <algorithm>
#include <utility>

#include "core/fail.hpp"

namespace spinney {
namespace {

constexpr std::uint32_t no_part = std::numeric_limits<std::uint32_t>::max();

std::optional<std::uint32_t> add_poses(const MeshPart& part, Deformer& deformer) {
  if (!part.has_pose_for_each_instance()) {
    if (part.pose.is_at_rest()) return std::nullopt;
    return deformer.add(*part.geometry, part.pose);
  }
  const std::uint32_t first = deformer.add(*part.geometry, part.pose_of(0));
  for (std::uint32_t instance = 1; instance < part.block->matrices.size(); ++instance) {
    deformer.add(*part.geometry, part.pose_of(instance));
  }
  return first;
}

double reach_of(const Volume& volume) {
  return glm::length(volume.center) + glm::length(volume.box().size()) / 2;
}

/// Makes a placement show these ids. They must be contiguous.
void show_ids(const Identity& identity, Placement& placement) {
  placement.first_id = identity.runs.empty() ? identity.id : identity.runs[0].base;
  if (identity.runs.empty()) placement.last_numbered = 0;
}

/// For a field or an effect.
void number_whole(const PassRequest& request, std::uint32_t node, const Identity& identity,
                  std::uint64_t count, Placement& placement) {
  if (request.sources != nullptr) {
    placement.first_id = request.sources->add(node, identity, count);
  } else {
    show_ids(identity, placement);
  }
}

/// A meadow's plants all show the ground's id, but flow must tell them apart, since each sways.
void number_meadows(const PassRequest& request, std::uint32_t node, const FieldData& field,
                    Placement& placement) {
  if (request.sources == nullptr || request.ids == nullptr) return;
  const std::uint64_t count = PlantLister::meadow_plant_count(field);
  if (count == 0) return;
  const Identity own = request.ids->of_field(node);
  request.sources->add(node, {own.object, own.label, own.id_of(placement.last_numbered)}, count);
  placement.last_numbered += static_cast<std::uint32_t>(count);
}

}  // namespace

View Gatherer::open_view(const PassRequest& request) {
  View view = make_view(request.viewpoint, request.target.size, 0);
  if (!request.viewpoint.camera.far_plane) view.far = std::numeric_limits<double>::max();
  view.oversampling = request.oversampling;
  return view;
}

View Gatherer::fitted_view(const PassRequest& request) const {
  View view = make_view(request.viewpoint, request.target.size, reach_, largest_object_);
  view.oversampling = request.oversampling;
  return view;
}

void Gatherer::gather(const Job& job) {
  const SceneData& scene = SceneData::of(job.scene);
  if (job.request.sources != nullptr) job.request.sources->clear();
  drawables_.clear();
  materials_.reset(job.assets);
  reach_ = 0;
  largest_object_ = 0;
  rank_count_ = 0;
  if (const MaterialId id = job.request.material_override) {
    with_place("material_override", [&] { materials_.number_of(id); });
  }
  scene.for_each_drawn_mesh(job.request.layers, job.request.roots,
                            [&](std::uint32_t mesh) { add_mesh(job, mesh); });
  plants_.clear();
  terrain_.begin_list();
  scene.for_each_drawn_field(
      job.request.layers, job.request.roots,
      [&](std::uint32_t node, const Field& field) { add_field(job, node, field); });
  for (const Volume& volume : plants_.volumes()) reach_ = std::max(reach_, reach_of(volume));
  mesher_count_ = 0;
  if (!job.request.effects) return;
  scene.for_each_drawn_effect(
      job.request.layers, job.request.roots,
      [&](std::uint32_t node, const Effect& effect) { add_effect(job, node, effect); });
}

void Gatherer::add_effect(const Job& job, std::uint32_t node, const Effect& effect) {
  const SceneData& scene = SceneData::of(job.scene);
  DAffine matrix = scene.hierarchy.world_matrix(node);
  matrix[3] -= job.view.eye;
  if (mesher_count_ == meshers_.size()) meshers_.push_back(std::make_unique<particles::Mesher>());
  particles::Mesher& mesher = *meshers_[mesher_count_++];
  mesher.mesh(effect, matrix, glm::transpose(job.view.view_from_world));
  const LocalBounds& bounds = mesher.geometry().bounds;
  const Volume volume = Volume::of(matrix, bounds.center, bounds.half_size);
  if (mesher.parts().empty() || is_collapsed(glm::dmat3(matrix))) return;
  if (!std::isfinite(reach_of(volume))) {
    fail("the effect on entity {}: its world transform is too large to compute with", node);
  }
  reach_ = std::max(reach_, reach_of(volume));
  largest_object_ =
      std::max(largest_object_, 2 * largest_stretch(glm::dmat3(matrix)) * bounds.radius);
  if (!job.frustum.may_hold(volume)) return;

  const int order = scene.nodes[node].render_order;
  const MaterialId override = job.request.material_override;
  Placement placement = {.matrix = matrix};
  if (const IdTable* ids = job.request.ids) {
    number_whole(job.request, node, ids->of_effect(node), 1, placement);
  }
  for (const auto& [appearance, meshlets] : mesher.parts()) {
    placement.rank = next_rank(order);
    const std::optional<Texture>& texture = appearance->texture;
    const std::uint32_t material =
        override ? materials_.number_of(override)
                 : materials_.add({.material = &appearance->material,
                                   .textures = {texture ? &CookedTexture::of(*texture) : nullptr},
                                   .alpha_cutoff = appearance->material.alpha_cutoff,
                                   .blend = appearance->blend});
    drawables_.push_back({.geometry = &mesher.geometry(),
                          .meshlets = meshlets,
                          .bounds = bounds,
                          .placement = placement,
                          .material = material,
                          .own_material = material,
                          .render_order = order,
                          .is_particles = !override});
  }
}

void Gatherer::add_field(const Job& job, std::uint32_t node, const Field& field) {
  const SceneData& scene = SceneData::of(job.scene);
  const FieldData& data = FieldData::of(field);
  const int order = scene.nodes[node].render_order;
  Placement placement = {.matrix = scene.hierarchy.world_matrix(node),
                         .last_numbered = static_cast<std::uint32_t>(field.plant_count())};
  if (const IdTable* ids = job.request.ids) {
    number_whole(job.request, node, ids->of_field(node), field.plant_count() + 1, placement);
  }
  placement.matrix[3] -= job.view.eye;
  largest_object_ = std::max(largest_object_,
                             data.region_width() * largest_stretch(glm::dmat3(placement.matrix)));
  const MaterialId id = job.request.material_override;
  const std::optional<std::uint32_t> override =
      id ? std::optional(materials_.number_of(id)) : std::nullopt;

  const auto add_ground = [&](const OwnMaterial& look) {
    return materials_.add({&look.material, look.textures, 0, data.layers.blends});
  };
  const std::uint32_t unpainted = add_ground(data.layers.look);
  const std::uint32_t ground_id = placement.first_id + placement.last_numbered;
  // Its levels follow the true frustum even when culling is off, or the picture would change.
  const Frustum frustum(job.view, job.request.target.size, DVec3(0));
  for (const TerrainChunks::Chunk& chunk :
       terrain_.choose({data, placement.matrix, job.view, frustum, job.wants_casters})) {
    const CookedGeometry& geometry = CookedGeometry::of(*chunk.geometry);
    const std::uint32_t ground =
        chunk.painted_look != nullptr ? add_ground(*chunk.painted_look) : unpainted;
    drawables_.push_back(
        {.geometry = &geometry,
         .meshlets = geometry.meshlets_of(geometry.drawn_primitives),
         .bounds = geometry.bounds,
         .placement = {.matrix = chunk.matrix, .first_id = ground_id, .rank = next_rank(order)},
         .material = override.value_or(ground),
         .own_material = ground,
         .render_order = order,
         .is_seen = chunk.is_seen,
         .casts_shadow = job.wants_casters,
         .receives_shadow = true});
    reach_ = std::max(reach_, reach_of(drawables_.back().volume()));
  }

  const std::size_t materials_before = materials().size();
  placement.rank = next_rank(order);
  number_meadows(job.request, node, data, placement);
  plants_.add(data, placement, override, materials_);
  rank_count_ += static_cast<std::int64_t>(materials().size() - materials_before);
}

std::int64_t Gatherer::next_rank(int render_order) {
  return render_order * (std::int64_t{1} << 32) + rank_count_++;
}

void Gatherer::add_mesh(const Job& job, std::uint32_t mesh) {
  const SceneData& scene = SceneData::of(job.scene);
  const std::uint32_t node = scene.meshes[mesh].node.index();
  const MeshRenderer& renderer = scene.mesh_renderers[mesh];
  const BatchedMesh* batch = scene.batch_of(mesh);
  Drawable drawable{
      .render_order = scene.nodes[node].render_order,
      .is_culled = renderer.frustum_culled,
      .culls_instances =
          batch != nullptr ? batch->per_object_frustum_culled : renderer.frustum_culled,
      .casts_shadow = (renderer.cast_shadow || job.request.is_traced()) && job.wants_casters,
      .receives_shadow = renderer.receive_shadow};

  const Identity identity =
      job.request.ids != nullptr ? job.request.ids->of_mesh(mesh) : Identity();
  SourceTable* sources = job.request.sources;
  if (sources == nullptr) show_ids(identity, drawable.placement);

  const std::size_t first = drawables_.size();
  finder_.for_each_part(scene, job.assets, mesh, [&](const MeshPart& part) {
    // A batch's parts share one rank, so that its later instance wins a tie whatever the geometry.
    if (batch == nullptr || drawable.geometry == nullptr) {
      drawable.placement.rank = next_rank(drawable.render_order);
    }
    if (drawable.geometry == nullptr) drawable.pose = add_poses(part, job.deformer);
    if (sources != nullptr) {
      drawable.placement.first_id = sources->add(scene.mesh_at(mesh), node, identity, part);
    }
    add_part(job, mesh, part, drawable);
  });

  if (batch != nullptr) cull_batch(job, *batch, std::span(drawables_).subspan(first));
  if (batch != nullptr && batch->custom_sort) sort_batch(job, mesh, first);
  const auto is_useless = [](const Drawable& part) { return !part.is_seen && !part.casts_shadow; };
  drawables_.erase(std::remove_if(drawables_.begin() + static_cast<std::ptrdiff_t>(first),
                                  drawables_.end(), is_useless),
                   drawables_.end());
}

void Gatherer::add_part(const Job& job, std::uint32_t mesh, const MeshPart& part,
                        Drawable& drawable) {
  const SceneData& scene = SceneData::of(job.scene);
  try {
    drawable.own_material = materials_.number_of(part.material);
  } catch (const Error& error) {
    rethrow_at(scene.describe_mesh(mesh), error);
  }
  const MaterialId override = job.request.material_override;
  const bool is_catcher =
      materials()[drawable.own_material].material->shading == Shading::shadow_catcher;
  drawable.material =
      override && !is_catcher ? materials_.number_of(override) : drawable.own_material;
  drawable.geometry = part.geometry;
  drawable.meshlets = part.meshlets;
  drawable.bounds = part.bounds;
  drawable.placement.matrix = part.matrix;
  drawable.placement.matrix[3] -= job.view.eye;
  drawable.placement.block = part.block;
  drawable.placement.instance = part.block != nullptr ? Placement::whole_block : 0;
  if (part.geometry->topology == Topology::triangles &&
      is_collapsed(glm::dmat3(drawable.placement.matrix))) {
    return;
  }

  const Volume volume = drawable.volume();
  const double reach = reach_of(volume);
  if (!std::isfinite(reach)) {
    fail("{}: its world transform is too large to compute with", scene.describe_mesh(mesh));
  }
  reach_ = std::max(reach_, reach);
  const double stretch = largest_stretch(glm::dmat3(part.matrix)) *
                         (part.block != nullptr ? part.block->tree.root().stretch : 1);
  largest_object_ = std::max(largest_object_, 2 * stretch * part.bounds.radius);
  drawable.stroke_margin =
      std::max(stroke_width(*materials()[drawable.material].material, *part.geometry),
               stroke_width(*materials()[drawable.own_material].material, *part.geometry)) *
      job.view.stroke_scale() / 2;
  drawable.is_seen = !drawable.is_culled || job.frustum.may_hold(volume, drawable.stroke_margin);
  drawables_.push_back(drawable);
}

void Gatherer::cull_batch(const Job& job, const BatchedMesh& batch, std::span<Drawable> parts) {
  if (batch.per_object_frustum_culled) return;
  const bool is_seen = std::ranges::any_of(parts, [&](const Drawable& part) {
    return !part.is_culled || part.has_instance_in(job.frustum);
  });
  for (Drawable& part : parts) part.is_seen = is_seen;
}

// The blocks stay for the shadows, and the camera sees their instances one by one.
void Gatherer::sort_batch(const Job& job, std::uint32_t mesh, std::size_t first_part) {
  const SceneData& scene = SceneData::of(job.scene);
  const BatchedMesh& batch = *scene.batch_of(mesh);
  items_.clear();
  part_of_instance_.assign(batch.count(), no_part);
  for (auto number = static_cast<std::uint32_t>(first_part); number < drawables_.size(); ++number) {
    Drawable& part = drawables_[number];
    for (const std::uint32_t instance : part.placement.block->tree.order()) {
      part_of_instance_[instance] = number;
    }
    if (!std::exchange(part.is_seen, false)) continue;
    part.for_each_instance_in(
        part.culls_instances ? job.frustum : Frustum(), [&](std::uint32_t instance) {
          items_.push_back({instance, job.view.depth_of(part.matrix_of(instance)[3])});
        });
  }
  if (items_.empty()) return;
  std::ranges::sort(items_, {}, &BatchItem::index);
  batch.custom_sort(items_);

  for (const BatchItem& item : items_) {
    if (!batch.is_drawn(item.index)) {
      fail("{}: its custom_sort names instance {}, which is not drawn", scene.describe_mesh(mesh),
           item.index);
    }
    if (part_of_instance_[item.index] == no_part) continue;  // Its geometry is empty.
    Drawable single = drawables_[part_of_instance_[item.index]];
    single.placement.instance = item.index;
    single.placement.rank = next_rank(single.render_order);
    single.is_seen = true;
    single.casts_shadow = false;
    single.sorts_at_node = true;
    drawables_.push_back(single);
  }
}

}  // namespace spinney
