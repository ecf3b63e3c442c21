#include <gtest/gtest.h>

#include <atomic>
#include <cstdlib>
#include <spinney/spinney.hpp>

namespace {

std::atomic<std::size_t> allocations = 0;

}  // namespace

// The other forms of new and delete are defined through these, or are for over-aligned types.
void* operator new(std::size_t size) {
  ++allocations;
  if (void* memory = std::malloc(size)) return memory;
  throw std::bad_alloc();
}
void* operator new(std::size_t size, const std::nothrow_t&) noexcept { return std::malloc(size); }
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t) noexcept { std::free(memory); }

namespace spinney {
namespace {

TEST(SteadyFrame, AllocatesNothing) {
  Assets assets;
  Scene scene;
  const GeometryId torus = assets.geometries.add(make_torus());
  const Entity node = scene.create();
  std::vector<Affine> places(50, Affine(1));
  for (std::size_t i = 0; i < places.size(); ++i) places[i][3] = {i % 7, i / 7 % 8, 0};
  for (const AlphaMode mode : {AlphaMode::opaque, AlphaMode::mask, AlphaMode::blend}) {
    scene.add_mesh({torus, assets.materials.add({.alpha_mode = mode}), node}, Instances(places));
  }
  for (const MeshId mesh : scene.meshes()) {
    scene.set_mesh_renderer(mesh, {.cast_shadow = true, .receive_shadow = true});
  }
  scene.set_light(node, {.cast_shadow = true});
  const RenderTarget target({100, 100}, 4);
  const Frame frame = {{{"", {{.target = target}, {.target = target, .clear = {.color = false}}}}}};

  Engine engine({.threads = 1});
  Image picture;
  const MeshId first_mesh = scene.meshes()[0];
  const auto allocations_of_a_frame = [&] {
    const std::size_t before = allocations;
    scene.set_transform(node, {});
    scene.instances(first_mesh)->set_matrix(0, places[0]);
    engine.render(scene, assets, {.size = {200, 150}}, picture);
    engine.process(scene, assets, frame);
    return allocations - before;
  };
  EXPECT_GT(allocations_of_a_frame(), 0u);
  EXPECT_EQ(allocations_of_a_frame(), 0u);
}

}  // namespace
}  // namespace spinney
