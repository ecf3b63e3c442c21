// Random edits, saves and reloads, against a plain list.

#include <map>

#include "support/fields.hpp"

namespace spinney::test {
namespace {

/// Each plant has a scale of its own, which names it.
class Mirror {
 public:
  explicit Mirror(unsigned seed) : random_(seed), center_(seed % 2 == 0 ? 0 : -1e5) {
    for (int i = 0; i < 3; ++i) field_.add_type({.levels = {{card()}}});
    set_ground(field_, glm::ivec2(static_cast<int>(center_) - 70), 141,
               [&](int x, int z) { return ground_at(x, z); });
    field_.set_layers({{}, {}, {}});
  }

  void take_a_step() {
    switch (random_.below(10)) {
      case 0: erase(); break;
      case 1: move_or_remove(); break;
      case 2: change_spacing(); break;
      case 3: field_.set_region_size(32 << random_.below(4)); break;
      case 4: save_and_reload(); break;
      case 5: stream(); break;
      case 6: paint_ground(); break;
      default: add();
    }
  }

  void check() {
    ASSERT_EQ(field_.plant_count(), plants_.size());
    if (random_.below(3) != 0) return;  // So that many steps find regions on disk.
    for (const auto& [spot, layer] : spots_) {
      const GroundPoint place = (center_ + GroundPoint(spot.first, spot.second)) * spacing_;
      EXPECT_NEAR(field_.paint_at(layer, place), 1, 1e-6);
      EXPECT_NEAR(field_.paint_at(layer, place + 8 * spacing_), 0, 1e-6);
    }
    field_.load();
    std::map<float, Plant> left = plants_;
    for (const PlantId& id : field_.find()) {
      const Plant plant = field_.plant(id);
      const auto expected = left.extract(plant.transform.scale.x);
      ASSERT_FALSE(expected.empty());
      EXPECT_EQ(plant.type, expected.mapped().type);
      EXPECT_TRUE(
          is_near(plant.transform.translation, expected.mapped().transform.translation, 1e-3));
      EXPECT_NEAR(
          std::abs(glm::dot(plant.transform.rotation, expected.mapped().transform.rotation)), 1,
          1e-6);
      EXPECT_NEAR(plant.color.green, expected.mapped().color.green, 1e-4);
    }
    EXPECT_TRUE(left.empty());
    const glm::dvec2 vertex = center_ + glm::dvec2(random_.in_cube(69));
    EXPECT_NEAR(field_.height_at(vertex * spacing_).value_or(NAN), ground_at(vertex.x, vertex.y),
                1e-3);
  }

 private:
  [[nodiscard]] double ground_at(double x, double z) const {
    return (x - center_) / 4 - (z - center_) / 8;
  }
  DVec3 somewhere() {
    return (DVec3(center_, 0, center_) + DVec3(random_.in_cube(150))) *
           DVec3(spacing_, 1, spacing_);
  }

  void add() {
    std::vector<Plant> more;
    for (int i = random_.below(40); i > 0; --i) {
      more.push_back({static_cast<std::size_t>(random_.below(3)),
                      {somewhere(), random_.rotation(), Vec3(++last_scale_)},
                      random_.color()});
      plants_[last_scale_] = more.back();
    }
    field_.add(more);
  }

  void erase() {
    const DVec3 middle = somewhere();
    const double radius = random_.between(0, 120) * spacing_;
    const auto type = static_cast<std::size_t>(random_.below(3));
    const std::size_t count = std::erase_if(plants_, [&](const auto& entry) {
      const DVec3 offset = entry.second.transform.translation - middle;
      return entry.second.type == type && std::hypot(offset.x, offset.z) <= radius;
    });
    EXPECT_EQ(field_.erase(Disc{{middle.x, middle.z}, meters(radius)}, {type}), count);
  }

  /// Spots lie on a grid that includes the corners of cells and regions, and do not touch.
  void paint_ground() {
    const std::pair spot = {16 * random_.below(8) - 64, 16 * random_.below(8) - 64};
    const auto layer = static_cast<std::size_t>(random_.below(3));
    const GroundPoint place = (center_ + GroundPoint(spot.first, spot.second)) * spacing_;
    field_.paint_ground(layer, {.points = {place}, .radius = meters(4 * spacing_)});
    spots_[spot] = layer;
  }

  void move_or_remove() {
    const std::vector<PlantId> ids = field_.find();
    if (ids.empty()) return;
    const PlantId id = ids[static_cast<std::size_t>(random_.below(static_cast<int>(ids.size())))];
    const float name = field_.plant(id).transform.scale.x;
    if (random_.below(2) == 0) {
      plants_.erase(name);
      field_.remove(id);
    } else {
      plants_.at(name).transform.translation = somewhere();
      field_.move(id, plants_.at(name).transform);
    }
  }

  void change_spacing() {
    const double spacing = random_.between(0.5f, 3);
    for (auto& [name, plant] : plants_) {
      plant.transform.translation *= DVec3(spacing / spacing_, 1, spacing / spacing_);
    }
    field_.set_spacing(meters(spacing_ = spacing));
  }

  void save_and_reload() {
    const std::filesystem::path path = folder_ / (random_.below(2) == 0 ? "one" : "other");
    save_world(path, field_);
    if (random_.below(3) != 0) field_ = load_world(path).field;
  }

  void stream() {
    field_.set_streaming({static_cast<std::uint64_t>(random_.below(100'000))});
    const DVec3 eye = somewhere();
    field_.update(eye, random_.below(2) == 0);
  }

  ScratchFolder folder_;
  Random random_;
  double center_;  ///< In vertices.
  double spacing_ = 1;
  float last_scale_ = 0;
  Field field_{{.region_size = 64}};
  std::map<float, Plant> plants_;
  std::map<std::pair<int, int>, std::size_t> spots_;  ///< Their layers.
};

TEST(FieldProperty, AgreesWithAPlainListAfterAnyEditsSavesAndReloads) {
  for (unsigned seed = 0; seed < 8 && !HasFailure(); ++seed) {
    Mirror mirror(seed);
    for (int step = 0; step < 60 && !HasFailure(); ++step) {
      SCOPED_TRACE(testing::Message() << "seed " << seed << ", step " << step);
      mirror.take_a_step();
      mirror.check();
    }
  }
}

}  // namespace
}  // namespace spinney::test
