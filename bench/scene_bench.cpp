// The cost of a scene itself. against_three.mjs builds the same scenes in three.js.

#include <benchmark/benchmark.h>
#include <malloc.h>

#include <spinney/spinney.hpp>

namespace spinney {
namespace {

constexpr std::size_t node_count = 1'000'000;
constexpr std::size_t children_each = 10;
constexpr std::size_t instance_count = 100'000;

/// Park and Miller's generator, which JavaScript's doubles compute exactly.
class Sequence {
 public:
  /// From -reach to reach.
  DVec3 in_cube(double reach) {
    DVec3 point(0);
    for (int axis = 0; axis < 3; ++axis) {
      state_ = state_ * 48271 % 2147483647;
      point[axis] = reach * (2 * static_cast<double>(state_) / 2147483647 - 1);
    }
    return point;
  }

  Transform place(double reach) {
    const DVec3 translation = in_cube(reach);
    return {translation, glm::normalize(Quat(1, in_cube(1)))};
  }

 private:
  std::uint64_t state_ = 1;
};

/// All that is allocated, spare capacity included.
double heap_bytes() {
  const struct mallinfo2 heap = ::mallinfo2();
  return static_cast<double>(heap.uordblks + heap.hblkhd);
}

struct Tree {
  Scene scene;
  std::vector<Entity> nodes = std::vector<Entity>(node_count);
  double bytes_a_node = 0;

  Tree() {
    const double before = heap_bytes();
    Sequence sequence;
    for (std::size_t i = 0; i < node_count; ++i) {
      nodes[i] =
          scene.create({}, sequence.place(1), i == 0 ? Entity() : nodes[(i - 1) / children_each]);
    }
    move_all();
    scene.update();
    bytes_a_node = (heap_bytes() - before) / node_count;
  }

  void move_all() {
    for (const Entity node : nodes) {
      Transform transform = scene.transform(node);
      transform.translation.x += 0.001;
      scene.set_transform(node, transform);
    }
  }
};

void update_with_nothing_moved(benchmark::State& state) {
  Tree tree;
  while (state.KeepRunning()) tree.scene.update();
  state.counters["bytes_a_node"] = tree.bytes_a_node;
}

void update_with_everything_moved(benchmark::State& state) {
  Tree tree;
  while (state.KeepRunning()) {
    state.PauseTiming();
    tree.move_all();
    state.ResumeTiming();
    tree.scene.update();
  }
}

void move_everything(benchmark::State& state) {
  Tree tree;
  while (state.KeepRunning()) tree.move_all();
}

/// Casts rays across a cloud of boxes, from outside it. The hits show that both engines did the
/// same.
void time_rays(benchmark::State& state, const Scene& scene, const Assets& assets,
               Sequence& sequence) {
  std::vector<Ray> rays(1000);
  for (Ray& ray : rays) {
    ray.origin = sequence.in_cube(50) + DVec3(0, 0, 150);
    ray.direction = sequence.in_cube(50) - ray.origin;
  }
  std::size_t hits = 0;
  for (const Ray& ray : std::span(rays).first(50)) hits += raycast(scene, assets, ray).size();
  for (std::size_t i = 0; state.KeepRunning(); ++i) {
    benchmark::DoNotOptimize(raycast(scene, assets, rays[i % rays.size()]));
  }
  state.counters["hits_of_50_rays"] = static_cast<double>(hits);
}

void ray_into_instances(benchmark::State& state) {
  Sequence sequence;
  Instances instances(instance_count);
  for (std::size_t i = 0; i < instance_count; ++i) instances.set_matrix(i, sequence.place(100));
  Assets assets;
  Scene scene;
  scene.add_mesh({assets.geometries.add(make_box()), assets.materials.add({}), scene.create()},
                 instances);
  time_rays(state, scene, assets, sequence);
}

void ray_into_meshes(benchmark::State& state) {
  Sequence sequence;
  Assets assets;
  Scene scene;
  const GeometryId box = assets.geometries.add(make_box());
  const MaterialId material = assets.materials.add({});
  for (std::size_t i = 0; i < instance_count; ++i) {
    create_mesh(scene, box, material, {.transform = sequence.place(100)});
  }
  time_rays(state, scene, assets, sequence);
}

/// Adds them all, deletes them in a scattered order, and does both again in the freed indices.
void add_and_delete_batch_instances(benchmark::State& state) {
  constexpr std::size_t prime_stride = 7919;
  const auto count = static_cast<std::size_t>(state.range(0));
  Assets assets;
  const GeometryId box = assets.geometries.add(make_box());
  while (state.KeepRunning()) {
    BatchedMesh batch;
    for (int round = 0; round < 2; ++round) {
      for (std::size_t i = 0; i < count; ++i) batch.add_instance(box);
      for (std::size_t i = 0; i < count; ++i) batch.delete_instance(i * prime_stride % count);
    }
  }
}

BENCHMARK(update_with_nothing_moved);
BENCHMARK(update_with_everything_moved)->Unit(benchmark::kMillisecond);
BENCHMARK(move_everything)->Unit(benchmark::kMillisecond);
BENCHMARK(ray_into_instances)->Unit(benchmark::kMicrosecond);
BENCHMARK(ray_into_meshes)->Unit(benchmark::kMicrosecond);
BENCHMARK(add_and_delete_batch_instances)
    ->Arg(5'000)
    ->Arg(50'000)
    ->Arg(500'000)
    ->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace spinney
