// Replays the batch calls, LOD walks and ray hits of a file of traces that three.js recorded.

#include <cstdio>
#include <spinney/spinney.hpp>

#include "core/affine.hpp"
#include "core/system/read_file.hpp"
#include "formats/common/json.hpp"

namespace spinney {
namespace {

std::optional<std::size_t> reservation_of(const Json& count) {
  return count.number() < 0 ? std::nullopt : std::optional(count.count());
}

/// Makes three.js's calls on a batch. Its geometry ids are our slots.
class BatchReplay {
 public:
  explicit BatchReplay(const Json& trace)
      : batch_({trace["maxInstanceCount"].count(), trace["maxVertexCount"].count(),
                trace["maxIndexCount"].count()}),
        is_indexed_(trace["indexed"].is_true()) {}

  void replay(const Json& step) {
    bool has_thrown = false;
    try {
      const std::optional<std::size_t> result = call(step["call"].text(), step["args"].items());
      if (step["returns"] && result != step["returns"].count()) {
        throw std::logic_error(step.message("it returns something else"));
      }
    } catch (const Error&) {
      has_thrown = true;
    }
    if (has_thrown != bool(step["throws"])) {
      step.fail("it should {}throw", has_thrown ? "not " : "");
    }
    if (state() != recorded_state(step)) step.fail("the state after it differs");
  }

 private:
  using Table = std::vector<std::vector<std::size_t>>;

  [[nodiscard]] GeometryId geometry_in(const Json& slot) const {
    for (const GeometryRange& range : batch_.geometry_ranges()) {
      if (range.slot == slot.count()) return range.geometry;
    }
    return {};
  }

  std::optional<std::size_t> call(std::string_view name, std::span<const Json> arguments) {
    BatchLimits limits = batch_.limits();
    if (name == "addGeometry") {
      const Geometry geometry({.positions = std::vector(arguments[0]["vertices"].count(), Vec3(0)),
                               .indices = std::vector(arguments[0]["indices"].count_or(0), 0u)});
      return batch_
          .add_geometry(assets_, assets_.geometries.add(geometry),
                        {reservation_of(arguments[1]), reservation_of(arguments[2])})
          .slot;
    }
    if (name == "addInstance") return batch_.add_instance(geometry_in(arguments[0]));
    if (name == "deleteGeometry") {
      batch_.delete_geometry(geometry_in(arguments[0]));
    } else if (name == "deleteInstance") {
      batch_.delete_instance(arguments[0].count());
    } else if (name == "optimize") {
      batch_.optimize();
    } else if (name == "setGeometryIdAt") {
      batch_.set_geometry(arguments[0].count(), geometry_in(arguments[1]));
    } else if (name == "setVisibleAt") {
      batch_.set_visible(arguments[0].count(), arguments[1].is_true());
    } else if (name == "setGeometrySize") {
      batch_.set_limits({limits.instances, arguments[0].count(), arguments[1].count()});
    } else if (name == "setInstanceCount") {
      limits.instances = arguments[0].count();
      batch_.set_limits(limits);
    } else {
      throw std::logic_error(fmt::format("there is no call \"{}\"", name));
    }
    return std::nullopt;
  }

  /// The counts, the ranges and the instances, as rows of numbers.
  [[nodiscard]] Table state() const {
    Table rows = {{batch_.instance_count(), batch_.limits().instances.value_or(0),
                   batch_.unused_vertex_count().value_or(0),
                   is_indexed_ ? batch_.unused_index_count().value_or(0) : 0}};
    for (const auto& [geometry, slot, vertices, indices] : batch_.geometry_ranges()) {
      rows.push_back({slot, vertices.start, vertices.count, vertices.reserved, indices.start,
                      indices.count, indices.reserved});
      if (!is_indexed_) rows.back().resize(4);
    }
    for (std::size_t i = 0; i < batch_.count(); ++i) {
      if (!batch_.contains(i)) continue;
      rows.push_back(
          {i,
           batch_.geometry_range(batch_.geometry(i)).value_or(GeometryRange{.slot = SIZE_MAX}).slot,
           batch_.is_visible(i)});
    }
    return rows;
  }

  [[nodiscard]] static Table recorded_state(const Json& step) {
    Table rows = {{step["instanceCount"].count(), step["maxInstanceCount"].count(),
                   step["unusedVertexCount"].count(), step["unusedIndexCount"].count_or(0)}};
    for (const std::string_view list : {"ranges", "instances"}) {
      for (const Json& row : step[list].items()) {
        rows.emplace_back();
        for (const Json& cell : row.items()) {
          rows.back().push_back(cell.is_number() ? cell.count() : cell.is_true());
        }
      }
    }
    return rows;
  }

  Assets assets_;
  BatchedMesh batch_;
  bool is_indexed_;
};

std::size_t replay_batch(const Json& trace) {
  BatchReplay batch(trace);
  for (const Json& step : trace["steps"].items()) batch.replay(step);
  return trace["steps"].items().size();
}

/// Returns the number of steps, and throws at the first that differs.
std::size_t replay_lod(const Json& walk) {
  Scene scene;
  Lod lod;
  for (const Json& level : walk["levels"].items()) {
    lod.add_level(
        {scene.create(), meters(level["distance"].number()), level["hysteresis"].number()});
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

BatchedMesh read_batch(Assets& assets, const Json& object, const Json& geometries) {
  BatchedMesh batch;
  const std::span instances = object["instances"].items();
  for (const Json& instance : instances) {
    const GeometryId geometry =
        assets.geometries.add(read_geometry(geometries[instance["geometry"].text()]));
    batch.set_matrix(batch.add_instance(geometry), read_matrix(instance["matrix"]));
  }
  for (std::size_t i = 0; i < instances.size(); ++i) {
    batch.set_visible(i, instances[i]["state"].text() != "hidden");
    if (instances[i]["state"].text() == "deleted") batch.delete_instance(i);
  }
  return batch;
}

MeshId add_object(Scene& scene, Assets& assets, const Json& object, const Json& geometries) {
  const auto material = [&](const Json& json) {
    const std::string_view side = json.text_or("double");
    return assets.materials.add(
        {.side = side == "double" ? Side::both : (side == "back" ? Side::back : Side::front)});
  };
  const Decomposition parts = decompose(read_matrix(object["matrix"]));
  const Entity node =
      scene.create({}, parts.inner.value_or(Transform{}), scene.create({}, parts.outer));
  if (object["type"].text() == "BatchedMesh") {
    return scene.add_batch(material(object["side"]), node, read_batch(assets, object, geometries));
  }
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

  for (const Json& ray : trace["rays"].items()) {
    const std::vector<RayHit> hits = raycast(
        scene, assets, {ray["origin"].vector_or(DVec3(0)), ray["direction"].vector_or(DVec3(0))},
        {.near = meters(ray["near"].number()), .far = meters(ray["far"].number())});
    std::size_t next = 0;
    for (const Json& recorded : ray["hits"].items()) {
      const MeshId mesh = meshes.at(recorded["object"].count());
      ++compared;
      if (next == hits.size()) recorded.fail("it was not found");
      const RayHit& hit = hits[next++];
      if (hit.mesh != mesh || hit.triangle != recorded["face"].count() ||
          hit.instance.value_or(0) != recorded["instance"].count_or(0) ||
          std::abs(hit.distance.in_meters() - recorded["distance"].number()) > 1e-4) {
        recorded.fail("found triangle {} at {} m instead", hit.triangle, hit.distance.in_meters());
      }
    }
    if (next != hits.size()) ray.fail("there are {} hits too many", hits.size() - next);
  }
  if (compared == 0) fail("there are no ray hits");
  std::printf("%zu ray hits agree with three.js\n", compared);
}

void replay(const char* path) {
  const JsonDocument traces(as_text(read_file(path).bytes));
  std::size_t calls = 0;
  for (const Json& trace : traces.root()["batched"].items()) calls += replay_batch(trace);
  if (calls == 0) fail("there are no batch calls");
  std::printf("%zu batch calls agree with three.js\n", calls);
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
