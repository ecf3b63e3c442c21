// Replays the LOD walks and ray hits of a file of traces that three.js recorded. Batched meshes do
// not exist here, so their calls and the hits on them are left out, and counted as such.

#include <cstdio>
#include <spinney/spinney.hpp>

#include "core/affine.hpp"
#include "core/mapped_file.hpp"
#include "loaders/json.hpp"

namespace spinney {
namespace {

/// Returns the number of steps, and throws at the first that differs.
std::size_t replay_lod(const Json& walk) {
  Scene scene;
  Lod lod;
  for (const Json& level : walk["levels"].items()) {
    lod.add_level(
        {scene.create(), metres(level["distance"].number()), level["hysteresis"].number()});
  }
  const Entity node = scene.create();
  scene.set_lod(node, lod);
  for (const Json& step : walk["steps"].items()) {
    const glm::dvec2 recorded = step.vector_or(glm::dvec2(0));
    scene.update_lods({0, 0, recorded[0]});
    for (std::size_t i = 0; i < lod.levels().size(); ++i) {
      if (scene.is_shown(lod.levels()[i].node) != (static_cast<double>(i) == recorded[1])) {
        step.fail("level {} is wrong", i);
      }
    }
  }
  return walk["steps"].items().size();
}

DAffine read_matrix(const Json& json) {
  glm::dmat4 matrix(1);
  json.read_numbers({&matrix[0][0], 16});
  return DAffine(matrix);
}

Geometry read_geometry(const Json& json) {
  GeometryData data;
  const std::span numbers = json["positions"].items();
  for (std::size_t i = 0; i + 2 < numbers.size(); i += 3) {
    data.positions.emplace_back(numbers[i].number(), numbers[i + 1].number(),
                                numbers[i + 2].number());
  }
  const auto whole = [](const Json& number) { return static_cast<std::uint32_t>(number.count()); };
  for (const Json& index : json["indices"].items()) data.indices.push_back(whole(index));
  for (const Json& group : json["groups"].items()) {
    data.groups.push_back(
        {whole(group["start"]), whole(group["count"]), whole(group["materialIndex"])});
  }
  return Geometry(std::move(data));
}

/// Empty for a batched mesh.
MeshId add_object(Scene& scene, Assets& assets, const Json& object, const Json& geometries) {
  if (object["type"].text() == "BatchedMesh") return {};
  const auto material = [&](const Json& json) {
    const std::string_view side = json.text_or("double");
    return assets.materials.add(
        {.side = side == "double" ? Side::both : (side == "back" ? Side::back : Side::front)});
  };
  const Decomposition parts = decompose(read_matrix(object["matrix"]));
  const Entity node =
      scene.create({}, parts.inner.value_or(Transform{}), scene.create({}, parts.outer));
  const Mesh mesh = {assets.geometries.add(read_geometry(geometries[object["geometry"].text()])),
                     material(object["side"]), node};
  std::vector<Affine> matrices;
  for (const Json& instance : object["instances"].items()) {
    matrices.emplace_back(read_matrix(instance["matrix"]));
  }
  const MeshId id =
      object["instances"] ? scene.add_mesh(mesh, Instances(matrices)) : scene.add_mesh(mesh);
  std::vector<MaterialId> list;
  for (const Json& side : object["sides"].items()) list.push_back(material(side));
  scene.set_materials(id, list);
  return id;
}

void replay_rays(const Json& trace) {
  Scene scene;
  Assets assets;
  std::vector<MeshId> meshes;
  for (const Json& object : trace["objects"].items()) {
    meshes.push_back(add_object(scene, assets, object, trace["geometries"]));
  }
  std::size_t compared = 0;
  std::size_t left_out = 0;
  for (const Json& ray : trace["rays"].items()) {
    const std::vector<RayHit> hits = raycast(
        scene, assets, {ray["origin"].vector_or(DVec3(0)), ray["direction"].vector_or(DVec3(0))},
        {.near = metres(ray["near"].number()), .far = metres(ray["far"].number())});
    std::size_t next = 0;
    for (const Json& recorded : ray["hits"].items()) {
      const MeshId mesh = meshes.at(recorded["object"].count());
      ++(mesh ? compared : left_out);
      if (!mesh) continue;
      if (next == hits.size()) recorded.fail("it was not found");
      const RayHit& hit = hits[next++];
      if (hit.mesh != mesh || hit.triangle != recorded["face"].count() ||
          hit.instance.value_or(0) != recorded["instance"].count_or(0) ||
          std::abs(hit.distance.in_metres() - recorded["distance"].number()) > 1e-4) {
        recorded.fail("found triangle {} at {} m instead", hit.triangle, hit.distance.in_metres());
      }
    }
    if (next != hits.size()) ray.fail("there are {} hits too many", hits.size() - next);
  }
  if (compared == 0) fail("there are no ray hits");
  std::printf("%zu ray hits agree with three.js; %zu on batched meshes are left out\n", compared,
              left_out);
}

void replay(const char* path) {
  const JsonDocument traces(as_text(map_file(path).bytes));
  std::size_t steps = 0;
  for (const Json& walk : traces.root()["lod"].items()) steps += replay_lod(walk);
  if (steps == 0) fail("there are no LOD walks");
  std::printf("%zu LOD steps agree with three.js\n", steps);
  replay_rays(traces.root()["raycast"]);
}

}  // namespace
}  // namespace spinney

int main(int count, char** arguments) {
  try {
    if (count != 2) spinney::fail("usage: replay_traces TRACES.json");
    spinney::with_place(arguments[1], [&] { spinney::replay(arguments[1]); });
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
