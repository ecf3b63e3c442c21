#include "frame/pass_builder.hpp"

#include <algorithm>
#include <tuple>

#include "core/affine.hpp"
#include "core/fail.hpp"
#include "frame/draw_lights.hpp"
#include "scene/scene_data.hpp"

namespace spinney {
namespace {

constexpr std::uint32_t unused = std::numeric_limits<std::uint32_t>::max();

/// Depth, ids and normals cannot be blended, so there a blended surface counts from this alpha.
constexpr float blended_cutoff = 0.5f;

DrawMaterial resolve(const Material& material, const Assets& assets) {
  DrawMaterial drawn{.material = &material,
                     .alpha_cutoff = material.alpha_mode == AlphaMode::mask ? material.alpha_cutoff
                                                                            : blended_cutoff};
  for (std::size_t slot = 0; slot < map_slot_count; ++slot) {
    const TextureId id = (material.*map_fields[slot].member).texture;
    if (!id) continue;
    if (!assets.textures.contains(id)) {
      fail("its material's {} is not in these assets", map_fields[slot].name);
    }
    drawn.textures[slot] = &CookedTexture::of(assets.textures.get(id));
  }
  if (const CookedTexture* normals = drawn.textures[normal_slot];
      normals != nullptr && normals->space != ColorSpace::linear) {
    fail("its material's normal_map is a colour texture: make it with ColorSpace::linear");
  }
  return drawn;
}

Phase phase_of(const Material& material, const Target& target) {
  if (material.alpha_mode == AlphaMode::opaque) return opaque_phase;
  return material.alpha_mode == AlphaMode::blend && !target.color.empty() ? blended_phase
                                                                          : masked_phase;
}

/// No less than the distance from the eye to any vertex.
double reach_of(const Placement& placement, const CookedGeometry& geometry) {
  DVec3 center = geometry.bounds.center;
  double radius = geometry.bounds.radius;
  if (placement.block != nullptr) {
    const InstanceGroup& all = placement.block->root();
    center = all.center;
    radius = glm::length(DVec3(all.half_size)) + double{all.stretch} * geometry.bounds.reach();
  }
  return glm::length(transform_point(placement.matrix, center)) +
         largest_stretch(glm::dmat3(placement.matrix)) * radius;
}

}  // namespace

void PassBuilder::build(const Scene& scene, const Assets& assets, const Viewpoint& viewpoint,
                        Layers layers, Pass& pass) {
  const SceneData& data = SceneData::of(scene);
  pick_table_.build(scene);
  material_numbers_.assign(assets.materials.count(), unused);
  part_count_ = 0;
  pass.materials.clear();
  pass.placements.clear();
  for (std::vector<Batch>& batches : pass.batches) batches.clear();
  for (std::vector<Candidate>& candidates : candidates_) candidates.clear();

  // Sorting needs the view's axis before the scene's reach is known.
  pass.view = make_view(viewpoint, pass.target.size, 0);
  double reach = 0;
  for (std::uint32_t mesh = 0; mesh < data.meshes.size(); ++mesh) {
    if (data.draws_mesh(mesh, layers)) reach = std::max(reach, add_mesh(data, assets, mesh, pass));
  }
  pass.view = make_view(viewpoint, pass.target.size, reach);

  batch_solid(opaque_phase, pass);
  batch_solid(masked_phase, pass);
  batch_blended(pass);
  collect_lights(scene, pass.view.eye, layers, pass.lights);
}

double PassBuilder::add_mesh(const SceneData& scene, const Assets& assets, std::uint32_t mesh,
                             Pass& pass) {
  const CookedGeometry& geometry = CookedGeometry::of(scene.geometry_of(mesh, assets));
  const std::uint32_t node = scene.meshes[mesh].node.index();
  Placement placement{.matrix = scene.hierarchy.world_matrix(node),
                      .first_id = pick_table_.first_id_of(mesh)};
  placement.matrix[3] -= pass.view.eye;
  if (const Instances* instances = scene.instances.find(mesh)) {
    if (instances->count() == 0) return 0;
    placement.block = &InstanceBlock::of(*instances);
    placement.instance = Placement::whole_block;
  }
  if (geometry.topology == Topology::triangles && is_collapsed(glm::dmat3(placement.matrix))) {
    return 0;
  }
  const double reach = reach_of(placement, geometry);
  if (!std::isfinite(reach)) {
    fail("{}: its world transform is too large to compute with", scene.describe_mesh(mesh));
  }

  const int order = scene.nodes[node].render_order;
  scene.for_each_part(mesh, geometry, [&](MaterialId material, MeshletRange meshlets) {
    placement.rank = order * (std::int64_t{1} << 32) + part_count_++;
    add_candidate({.geometry = &geometry,
                   .meshlets = meshlets,
                   .material = material_number(scene, assets, mesh, material, pass),
                   .render_order = order,
                   .placement = placement},
                  pass);
  });
  return reach;
}

/// Adds the placement to the last batch if that draws the same thing, and otherwise to a new one.
void PassBuilder::append(Pass& pass, Phase phase, const Candidate& candidate, Side side) {
  const Batch wanted{.geometry = candidate.geometry,
                     .meshlets = candidate.meshlets,
                     .material = candidate.material,
                     .side = side,
                     .first_placement = static_cast<std::uint32_t>(pass.placements.size())};
  const auto key = [](const Batch& batch) {
    return std::tie(batch.geometry, batch.meshlets, batch.material, batch.side);
  };
  std::vector<Batch>& batches = pass.batches[phase];
  if (batches.empty() || key(batches.back()) != key(wanted)) batches.push_back(wanted);
  pass.placements.push_back(candidate.placement);
  ++batches.back().placement_count;
}

std::uint32_t PassBuilder::material_number(const SceneData& scene, const Assets& assets,
                                           std::uint32_t mesh, MaterialId id, Pass& pass) {
  const Material& material = scene.material_of(mesh, id, assets);
  std::uint32_t& number = material_numbers_[id.index()];
  if (number == unused) {
    number = static_cast<std::uint32_t>(pass.materials.size());
    try {
      pass.materials.push_back(resolve(material, assets));
    } catch (const Error& error) {
      fail("{}: {}", scene.describe_mesh(mesh), error.what());
    }
  }
  return number;
}

void PassBuilder::add_candidate(Candidate candidate, const Pass& pass) {
  const Phase phase = phase_of(*pass.materials[candidate.material].material, pass.target);
  Placement& placement = candidate.placement;
  const auto add_at = [&](const DAffine& matrix) {
    candidate.depth = pass.view.depth_of(matrix[3]);
    candidate.center_depth =
        pass.view.depth_of(transform_point(matrix, candidate.geometry->bounds.center));
    candidates_[phase].push_back(candidate);
  };
  if (phase != blended_phase || placement.block == nullptr) {
    add_at(placement.matrix);
    return;
  }
  // Blended instances are ordered one by one, among everything else.
  for (placement.instance = 0; placement.instance < placement.block->matrices.size();
       ++placement.instance) {
    add_at(compose(placement.matrix, DAffine(placement.block->matrices[placement.instance])));
  }
}

void PassBuilder::batch_solid(Phase phase, Pass& pass) {
  std::ranges::sort(candidates_[phase], {}, [](const Candidate& candidate) {
    return std::tie(candidate.material, candidate.geometry->version, candidate.meshlets,
                    candidate.depth, candidate.placement.rank);
  });
  for (const Candidate& candidate : candidates_[phase]) {
    const Material& material = *pass.materials[candidate.material].material;
    append(pass, phase, candidate,
           is_stroked(material, *candidate.geometry) ? Side::both : material.side);
  }
  std::ranges::sort(pass.batches[phase], {}, [&](const Batch& batch) {
    return pass.view.depth_of(pass.placements[batch.first_placement].matrix[3]);
  });
}

void PassBuilder::batch_blended(Pass& pass) {
  // Many files bake their parts' places into the vertices, so that all origins coincide. The
  // centres then decide.
  std::ranges::sort(candidates_[blended_phase], {}, [](const Candidate& candidate) {
    return std::tuple(candidate.render_order, -candidate.depth, -candidate.center_depth,
                      candidate.placement.rank, candidate.placement.instance);
  });
  for (const Candidate& candidate : candidates_[blended_phase]) {
    const Material& material = *pass.materials[candidate.material].material;
    if (is_stroked(material, *candidate.geometry)) {
      append(pass, blended_phase, candidate, Side::both);
      continue;
    }
    // The inside first, which orders any convex shell correctly.
    if (material.side != Side::front) append(pass, blended_phase, candidate, Side::back);
    if (material.side != Side::back) append(pass, blended_phase, candidate, Side::front);
  }
}

}  // namespace spinney
