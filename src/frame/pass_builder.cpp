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
    if (!assets.textures.contains(id))
      fail("its material's {} is not in these assets", map_fields[slot].name);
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

/// Adds the placement to the last batch if that draws the same thing, and otherwise to a new one.
void append(Pass& pass, Phase phase, const CookedGeometry& geometry, std::uint32_t material,
            Side side, const Placement& placement) {
  std::vector<Batch>& batches = pass.batches[phase];
  if (batches.empty() || batches.back().geometry != &geometry ||
      batches.back().material != material || batches.back().side != side) {
    batches.push_back({.geometry = &geometry,
                       .meshlets = {0, static_cast<std::uint32_t>(geometry.meshlets.size())},
                       .material = material,
                       .side = side,
                       .first_placement = static_cast<std::uint32_t>(pass.placements.size())});
  }
  pass.placements.push_back(placement);
  ++batches.back().placement_count;
}

}  // namespace

void PassBuilder::build(const Scene& scene, const Assets& assets, const Viewpoint& viewpoint,
                        Pass& pass) {
  const SceneData& data = SceneData::of(scene);
  pick_table_.build(scene);
  material_numbers_.assign(assets.materials.count(), unused);
  pass.materials.clear();
  pass.placements.clear();
  for (std::vector<Batch>& batches : pass.batches) batches.clear();
  for (std::vector<Candidate>& candidates : candidates_) candidates.clear();

  // Sorting needs the view's axis before the scene's reach is known.
  pass.view = make_view(viewpoint, pass.target.size, 0);
  double reach = 0;
  for (std::uint32_t mesh = 0; mesh < data.meshes.size(); ++mesh) {
    const CookedGeometry& geometry = CookedGeometry::of(data.geometry_of(mesh, assets));
    const std::uint32_t material = material_number(data, assets, mesh, pass);
    Placement placement{.matrix = data.hierarchy.world_matrix(data.meshes[mesh].node.index()),
                        .first_id = pick_table_.first_id_of(mesh),
                        .rank = mesh};
    placement.matrix[3] -= pass.view.eye;
    if (const Instances* instances = data.instances.find(mesh)) {
      if (instances->count() == 0) continue;
      placement.block = &InstanceBlock::of(*instances);
      placement.instance = Placement::whole_block;
    }
    if (geometry.meshlets.empty() || is_collapsed(glm::dmat3(placement.matrix))) continue;
    const double own_reach = reach_of(placement, geometry);
    if (!std::isfinite(own_reach))
      fail("{}: its world transform is too large to compute with", data.describe_mesh(mesh));
    reach = std::max(reach, own_reach);
    add_candidate({.geometry = &geometry, .material = material, .placement = placement}, pass);
  }
  pass.view = make_view(viewpoint, pass.target.size, reach);

  batch_solid(opaque_phase, pass);
  batch_solid(masked_phase, pass);
  batch_blended(pass);
  collect_lights(scene, pass.view.eye, pass.lights);
}

std::uint32_t PassBuilder::material_number(const SceneData& scene, const Assets& assets,
                                           std::uint32_t mesh, Pass& pass) {
  const Material& material = scene.material_of(mesh, assets);
  std::uint32_t& number = material_numbers_[scene.meshes[mesh].material.index()];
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
    return std::tie(candidate.material, candidate.geometry->version, candidate.depth,
                    candidate.placement.rank);
  });
  for (const Candidate& candidate : candidates_[phase]) {
    append(pass, phase, *candidate.geometry, candidate.material,
           pass.materials[candidate.material].material->side, candidate.placement);
  }
  std::ranges::sort(pass.batches[phase], {}, [&](const Batch& batch) {
    return pass.view.depth_of(pass.placements[batch.first_placement].matrix[3]);
  });
}

void PassBuilder::batch_blended(Pass& pass) {
  // Many files bake their parts' places into the vertices, so that all origins coincide. The
  // centres then decide.
  std::ranges::sort(candidates_[blended_phase], {}, [](const Candidate& candidate) {
    return std::tuple(-candidate.depth, -candidate.center_depth, candidate.placement.rank,
                      candidate.placement.instance);
  });
  for (const Candidate& candidate : candidates_[blended_phase]) {
    const auto add_side = [&](Side side) {
      append(pass, blended_phase, *candidate.geometry, candidate.material, side,
             candidate.placement);
    };
    // The inside first, which orders any convex shell correctly.
    const Side side = pass.materials[candidate.material].material->side;
    if (side != Side::front) add_side(Side::back);
    if (side != Side::back) add_side(Side::front);
  }
}

}  // namespace spinney
