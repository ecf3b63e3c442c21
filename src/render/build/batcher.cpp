#include "render/build/batcher.hpp"

#include <algorithm>
#include <tuple>

namespace spinney {
namespace {

/// Empty if this kind of target does not show the material.
std::optional<Phase> phase_of(const DrawMaterial& drawn, Target::Kind kind, Faces faces) {
  const Material& material = *drawn.material;
  const bool is_color = kind == Target::Kind::color;
  if (kind == Target::Kind::surfaces && !drawn.is_surface()) return std::nullopt;
  if (material.shading == Shading::shadow_catcher) {
    return is_color ? std::optional(blended_phase) : std::nullopt;
  }
  if (kind == Target::Kind::radiance &&
      (material.alpha_mode == AlphaMode::blend ||
       (is_transmissive(material) &&
        (faces == Faces::without_glass || material.side != Side::both)))) {
    return std::nullopt;
  }
  // Glass casts as a blended surface of the same clearness would.
  if (kind == Target::Kind::shadow_map && is_transmissive(material) &&
      material.transmission > 0.5f && !material.transmission_map.texture) {
    return std::nullopt;
  }
  if (material.alpha_mode == AlphaMode::opaque) return opaque_phase;
  return material.alpha_mode == AlphaMode::blend && is_color ? blended_phase : masked_phase;
}

bool is_shadow_map(const Pass& pass) { return pass.target.kind == Target::Kind::shadow_map; }

}  // namespace

void Batcher::fill(const Job& job, std::span<const Drawable> drawables) {
  for (std::vector<Candidate>& candidates : candidates_) candidates.clear();
  emitters_.clear();
  for (const Drawable& drawable : drawables) {
    const bool is_wanted =
        is_shadow_map(job.pass)
            ? drawable.casts_shadow &&
                  (!drawable.is_culled ||
                   job.frustum.may_hold(drawable.volume(), drawable.stroke_margin))
            : drawable.is_seen;
    if (is_wanted) add(job, drawable);
  }
  batch_solid(job, opaque_phase);
  batch_solid(job, masked_phase);
  batch_blended(job);
}

void Batcher::fill_for_rays(const Job& job, std::span<const Drawable> drawables) {
  for (const Drawable& drawable : drawables) {
    const Material& material = *job.pass.materials[drawable.material].material;
    // A batch that sorts its own instances is here whole, too.
    if (drawable.is_overlay(material) || drawable.sorts_at_node) continue;
    const auto add_one = [&](std::uint32_t instance) {
      append(job, opaque_phase,
             {&drawable, posed(job, drawable, instance), drawable.material, instance},
             material.side);
    };
    if (drawable.has_pose_for_each_instance()) {
      drawable.for_each_instance_in(Frustum(), add_one);
    } else {
      add_one(drawable.placement.instance);
    }
  }
}

const CookedGeometry* Batcher::posed(const Job& job, const Drawable& drawable,
                                     std::uint32_t instance) {
  if (!drawable.pose) return drawable.geometry;
  return job.deformer.reserve(*drawable.pose +
                              (drawable.has_pose_for_each_instance() ? instance : 0));
}

void Batcher::add(const Job& job, const Drawable& drawable) {
  const std::uint32_t material =
      is_shadow_map(job.pass) ? drawable.own_material : drawable.material;
  const std::optional<Phase> phase =
      phase_of(job.pass.materials[material], job.pass.target.kind, job.faces);
  if (!phase) return;

  const Placement& placement = drawable.placement;
  const auto add_one = [&](std::uint32_t instance) {
    const bool is_at_node =
        placement.block == nullptr || instance == Placement::whole_block || drawable.sorts_at_node;
    const DAffine matrix = is_at_node ? placement.matrix : drawable.matrix_of(instance);
    const DVec3 center =
        drawable.sorts_at_node ? matrix[3] : transform_point(matrix, drawable.bounds.center);
    (drawable.is_particles && phase == blended_phase ? emitters_ : candidates_[*phase])
        .push_back({&drawable, posed(job, drawable, instance), material, instance,
                    job.pass.view.depth_of(matrix[3] - job.eye),
                    job.pass.view.depth_of(center - job.eye)});
  };
  // Blended instances are ordered one by one, among everything else.
  if (placement.instance == Placement::whole_block &&
      (phase == blended_phase || drawable.has_pose_for_each_instance())) {
    drawable.for_each_instance_in(drawable.culls_instances ? job.frustum : Frustum(), add_one);
  } else {
    add_one(placement.instance);
  }
}

/// Adds the placement to the last batch if that draws the same thing, and otherwise to a new one.
void Batcher::append(const Job& job, Phase phase, const Candidate& candidate, Side side,
                     std::optional<MeshletRange> meshlets) {
  const Drawable& drawable = *candidate.drawable;
  Placement placement = drawable.placement;
  placement.matrix[3] -= job.eye;
  placement.instance = candidate.instance;
  if (candidate.geometry != drawable.geometry) {
    meshlets = job.deformer.posed_meshlets(*drawable.geometry, drawable.meshlets);
  }
  const Batch wanted{
      .geometry = candidate.geometry,
      .meshlets = meshlets.value_or(drawable.meshlets),
      .material = candidate.material,
      .side = side,
      .is_tinted = placement.block != nullptr && !placement.block->colors.empty(),
      .receives_shadow = drawable.receives_shadow,
      .first_placement = static_cast<std::uint32_t>(job.pass.placements.size()),
      .is_overlay = drawable.is_overlay(*job.pass.materials[candidate.material].material)};
  const auto key = [](const Batch& batch) {
    return std::tie(batch.geometry, batch.meshlets, batch.material, batch.side, batch.is_tinted,
                    batch.receives_shadow);
  };
  std::vector<Batch>& batches = job.pass.batches[phase];
  if (batches.empty() || key(batches.back()) != key(wanted)) batches.push_back(wanted);
  job.pass.placements.push_back(placement);
  ++batches.back().placement_count;
}

void Batcher::batch_solid(const Job& job, Phase phase) {
  Pass& pass = job.pass;
  std::ranges::sort(candidates_[phase], {}, [](const Candidate& candidate) {
    const Drawable& drawable = *candidate.drawable;
    return std::tie(candidate.material, drawable.geometry->version, drawable.meshlets,
                    drawable.receives_shadow, candidate.depth, drawable.placement.rank,
                    candidate.instance);
  });
  for (const Candidate& candidate : candidates_[phase]) {
    const Material& material = *pass.materials[candidate.material].material;
    if (job.faces == Faces::both || stroke_width(material, *candidate.drawable->geometry) > 0) {
      append(job, phase, candidate, Side::both);
    } else if (is_transmissive(material) && material.side == Side::both) {
      append(job, phase, candidate, Side::back);
      if (job.faces != Faces::with_back_of_glass) append(job, phase, candidate, Side::front);
    } else {
      append(job, phase, candidate, material.side);
    }
  }
  std::ranges::sort(pass.batches[phase], {}, [&](const Batch& batch) {
    return pass.view.depth_of(pass.placements[batch.first_placement].matrix[3]);
  });
}

// An artist has put an effect's particles in order, so they keep it wherever nothing of the scene
// is among them. Whole effects are ordered by their nodes.
void Batcher::slot_particles(const Job& job) {
  const auto place_of = [](const Candidate& candidate) {
    return std::pair(candidate.drawable->render_order, -candidate.depth);
  };
  std::ranges::sort(emitters_, {}, [&](const Candidate& emitter) {
    return std::pair(place_of(emitter), emitter.drawable->placement.rank);
  });
  const std::vector<Candidate>& others = candidates_[blended_phase];
  particle_runs_.clear();
  for (std::size_t emitter = 0; emitter < emitters_.size(); ++emitter) {
    const Drawable& drawable = *emitters_[emitter].drawable;
    const auto [first, count] = drawable.meshlets;
    for (std::uint32_t meshlet = first; meshlet < first + count; ++meshlet) {
      const DVec3 center = transform_point(drawable.placement.matrix,
                                           drawable.geometry->meshlets[meshlet].bounds.center);
      const std::pair place(drawable.render_order, -job.pass.view.depth_of(center - job.eye));
      const auto slot = static_cast<std::size_t>(
          std::ranges::upper_bound(others, place, {}, place_of) - others.begin());
      if (meshlet == first || particle_runs_.back().slot != slot) {
        particle_runs_.push_back({slot, emitter, {meshlet, 0}});
      }
      ++particle_runs_.back().meshlets.count;
    }
  }
  std::ranges::sort(particle_runs_, {}, [](const ParticleRun& run) {
    return std::tuple(run.slot, run.emitter, run.meshlets.first);
  });
}

void Batcher::batch_blended(const Job& job) {
  // Many files bake their parts' places into the vertices, so that all origins coincide. The
  // centres then decide.
  std::ranges::sort(candidates_[blended_phase], {}, [](const Candidate& candidate) {
    return std::tuple(candidate.drawable->render_order, -candidate.depth, -candidate.center_depth,
                      candidate.drawable->placement.rank, candidate.instance);
  });
  slot_particles(job);
  auto run = particle_runs_.begin();
  std::size_t slot = 0;
  const auto fill_slot = [&] {
    for (; run != particle_runs_.end() && run->slot == slot; ++run) {
      const Candidate& emitter = emitters_[run->emitter];
      append(job, blended_phase, emitter, job.pass.materials[emitter.material].material->side,
             run->meshlets);
    }
    ++slot;
  };
  for (const Candidate& candidate : candidates_[blended_phase]) {
    fill_slot();
    const Material& material = *job.pass.materials[candidate.material].material;
    if (stroke_width(material, *candidate.drawable->geometry) > 0) {
      append(job, blended_phase, candidate, Side::both);
      continue;
    }
    // The inside first, which orders any convex shell correctly.
    if (material.side != Side::front) append(job, blended_phase, candidate, Side::back);
    if (material.side != Side::back) append(job, blended_phase, candidate, Side::front);
  }
  fill_slot();
}

}  // namespace spinney
