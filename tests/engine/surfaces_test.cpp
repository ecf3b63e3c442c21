#include "support/shot.hpp"

namespace spinney::test {
namespace {

TEST(Masks, HoldAnEntityAndWhatIsUnderIt) {
  Shot shot;
  const Entity group = shot.scene.create();
  const Geometry square = make_plane({50_cm, 50_cm});
  const Entity left = shot.add(square, {}, Transform{{-0.5, 0, 1}});
  shot.scene.set_parent(left, group);
  shot.scene.set_parent(shot.add(square, {}, Transform{{0.5, 0, 1}}), group);
  const Entity wall = shot.add_wall({});

  const Surfaces surfaces = shot.surfaces();
  const auto area_of = [&](Entity entity) {
    return std::ranges::count(mask_of(surfaces, shot.scene, entity).pixels, 255);
  };
  EXPECT_EQ(area_of(left), 16 * 16);
  EXPECT_EQ(area_of(group), 2 * 16 * 16);
  EXPECT_EQ(area_of(wall), 64 * 64 - 2 * 16 * 16);
  EXPECT_EQ(mask_of(surfaces, shot.scene, left).at(16, 32), 255);
  shot.scene.destroy(left);
  EXPECT_EQ(area_of(group), 16 * 16);
  EXPECT_ERROR(area_of(left), "mask_of: entity");
}

TEST(Masks, AreSavedAsNumPyArrays) {
  const ScratchFolder folder;
  save_npy(folder / "a.npy", Raster<std::uint8_t>({3, 2}, {'a', 'b', 'c', 'd', 'e', 'f'}));
  const std::string file = folder.read("a.npy");
  EXPECT_TRUE(contains(file, "{'descr': '|u1', 'fortran_order': False, 'shape': (2, 3), }"));
  EXPECT_EQ(file.substr(127), "\nabcdef");
  EXPECT_ERROR(encode_npy(Raster<float>({3, 2}, {})),
               "encode_npy: the size is 3x2, but there are 0");
}

}  // namespace
}  // namespace spinney::test
