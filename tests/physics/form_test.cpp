#include "physics/form.hpp"

#include "physics/decomposition.hpp"
#include "physics/sample_solids.hpp"

namespace spinney::test {
namespace {

physics::MassProperties mass_of(const std::vector<physics::Face>& faces) {
  return physics::mass_properties_of(physics::pieces_of(faces));
}

double moment_about(const physics::MassProperties& mass, const DVec3& axis) {
  const DVec3 local = glm::normalize(axis) * mass.axes;
  return glm::dot(local * local, mass.moments);
}

TEST(MassProperties, OfAConeAreThoseOfTheTextbookHoweverItIsPlaced) {
  const Transform place = {{700, -20, 5}, rotation_about({1, 2, 3}, 50_deg)};
  const DVec3 axis = to_matrix(place)[1];
  // A hole as small as its base is capped.
  for (const bool open_ended : {false, true}) {
    const physics::MassProperties mass = mass_of(faces_in(
        make_cone({.height = 8_m, .radial_segments = 256, .open_ended = open_ended}), place));
    EXPECT_TRUE(is_near(mass.center, place.translation - 2.0 * axis));
    EXPECT_NEAR(moment_about(mass, axis), 0.3, 1e-4);
    EXPECT_NEAR(moment_about(mass, to_matrix(place)[0]), 3.0 / 20 + 3.0 * 64 / 80, 1e-4);
  }
}

TEST(MassProperties, OfAnLHaveAxesAlongItsDiagonals) {
  const physics::MassProperties mass = mass_of(cube_faces({{}, {{1, 0, 0}}, {{0, 1, 0}}}));
  EXPECT_TRUE(is_near(mass.center, {1.0 / 3, 1.0 / 3, 0}));
  EXPECT_NEAR(moment_about(mass, {1, 1, 0}), 1.0 / 6 + 1.0 / 3, 1e-9);
  EXPECT_NEAR(moment_about(mass, {1, -1, 0}), 1.0 / 6 + 1.0 / 9, 1e-9);
  EXPECT_NEAR(glm::determinant(mass.axes), 1, 1e-9);
}

TEST(MassProperties, OfAnOpenBowlAreThoseOfAShell) {
  const physics::MassProperties mass = mass_of(faces_in(make_bowl(1_m)));
  EXPECT_TRUE(is_near(mass.center, {0, -0.5, 0}, 0.005));
  EXPECT_NEAR(moment_about(mass, {0, 1, 0}), 2.0 / 3, 0.01);
}

TEST(MassProperties, TellACavityFromAPieceThatIsInsideOut) {
  const Transform outer = {.scale = Vec3(4)};
  EXPECT_NEAR(mass_of(cube_faces({outer, {.translation = {1, 0, 0}, .scale = Vec3(-1)}})).center.x,
              -1.0 / 63, 1e-9);
  EXPECT_NEAR(mass_of(cube_faces({outer, {.translation = {5, 0, 0}, .scale = Vec3(-1)}})).center.x,
              5.0 / 65, 1e-9);
}

TEST(Decomposition, LeavesConvexPiecesWholeAndCutsAnLOnce) {
  const auto count = [](const std::vector<physics::Face>& faces) {
    return physics::form_of(faces, BodyShape::compound).hulls.size();
  };
  EXPECT_EQ(count(faces_in(make_sphere())), 1);
  EXPECT_EQ(count(faces_in(make_plane())), 1);
  EXPECT_EQ(count(cube_faces({{}, {{3, 0, 0}}})), 2);
  std::vector<physics::Face> corner = cube_faces({{}, {{1, 0, 0}}, {{0, 1, 0}}});
  std::erase_if(corner, [](const physics::Face& face) {  // The walls between the cubes.
    const DVec3 middle = physics::centroid(face);
    return std::max(middle.x, middle.y) == 0.5;
  });
  EXPECT_EQ(count(corner), 2);
}

TEST(Decomposition, DoesNotDependOnTheOrderOfFacesOrOfTheirCorners) {
  std::vector<physics::Face> faces = faces_in(make_bowl(10_cm));
  const std::vector<physics::Hull> hulls = physics::convex_decomposition(physics::pieces_of(faces));
  std::ranges::reverse(faces);
  for (physics::Face& face : faces) std::ranges::rotate(face, face.begin() + 1);
  EXPECT_TRUE(physics::convex_decomposition(physics::pieces_of(faces)) == hulls);
}

TEST(Decomposition, IsBoundedAndKeepsTheExtentOfADenseMesh) {
  const Geometry ring = make_torus({.radial_segments = 48, .tubular_segments = 96});
  const physics::Form form = physics::form_of(faces_in(ring), BodyShape::compound);
  EXPECT_GT(form.hulls.size(), 8);
  EXPECT_LE(form.hulls.size(), physics::max_hulls);
  Box all;
  for (const physics::Hull& hull : form.hulls) {
    EXPECT_LE(hull.size(), physics::max_hull_points);
    for (const DVec3& point : hull) all.include(point);
  }
  EXPECT_TRUE(is_near(all.size(), {2.8, 2.8, 0.8}, 0.002));
}

}  // namespace
}  // namespace spinney::test
