#include "formats/spny/spny.hpp"

#include <fmt/core.h>

#include "support/animated_gltf.hpp"
#include "support/shot.hpp"

namespace spinney::test {
namespace {

/// The puppet, with a picture that has alpha, layers, and an extension that earns a warning.
Model make_model() {
  GltfText file = make_puppet();
  file.members["images"] =
      R"([{"uri": "data:image/png;base64,)" + base64(png_of(Random(1).image({5, 3}))) + R"("}])";
  file.members["textures"] = R"([{"source": 0}])";
  file.members["materials"] = R"([{"name": "cloth", "alphaMode": "BLEND", "doubleSided": true,
      "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}, "metallicFactor": 0.25},
      "extensions": {"KHR_materials_clearcoat": {"clearcoatFactor": 0.5}}}])";
  std::string& meshes = file.members["meshes"];
  meshes.insert(meshes.find(R"("attributes")"), R"("material": 0, )");
  file.members["extensionsUsed"] = R"(["EXAMPLE_unknown"])";
  return load_text(file.text());
}

std::string to_file(const Model& model) {
  const ScratchFolder folder;
  save_model(folder / "a.spny", model);
  return folder.read("a.spny");
}

Image posed_picture(const Model& model) {
  Shot shot;
  shot.options.size = {16, 16};
  shot.options.camera = Orbit();
  const Entity root = instantiate(shot.scene, shot.assets, model).root;
  set_animation_time(shot.scene, root, 2.5_s, 0);
  static_cast<void>(shot.hits_at(0.5, 0.5));
  return shot.picture();
}

/// With right checksums, as a forger would give it.
std::string with_byte_changed(const spny::Container& container, std::size_t section,
                              std::size_t place, int value) {
  std::vector<spny::Section> sections(container.count());
  for (std::size_t i = 0; i < sections.size(); ++i) sections[i] = container.section(i);
  std::string changed(as_text(sections[section].content));
  changed[place] = static_cast<char>(value);
  sections[section].content = as_bytes(changed);
  const spny::Layout layout(sections);
  std::string file;
  for (const Bytes piece : layout.pieces()) file += as_text(piece);
  return file;
}

TEST(Spny, DrawsTheSameAndIsWrittenAgainByteForByte) {
  const Model model = make_model();
  const std::string file = to_file(model);
  const Model copy = load_text(file);
  EXPECT_EQ(posed_picture(copy), posed_picture(model));
  EXPECT_NE(posed_picture(copy).at(8, 8), Pixel());
  EXPECT_EQ(to_file(copy), file);
  EXPECT_EQ(ModelData::of(copy).surfaces[0].material, ModelData::of(model).surfaces[0].material);
  EXPECT_TRUE(contains(copy.warnings()[0], "EXAMPLE_unknown"));
}

TEST(Spny, KeepsAStaticModelsGroupsAndLoadsInTheHandednessThatIsAskedFor) {
  const Model model = to_static(make_model());
  EXPECT_EQ(posed_picture(load_text(to_file(with_other_handedness(model)))), posed_picture(model));
}

TEST(Spny, KeepsTheAnisotropyOfASamplerAndRefusesOneOutOfRange) {
  ModelData data = ModelData::of(make_model());
  const std::string plain = to_file(ModelData::seal(data));
  data.surfaces[0].material.base_color_map.sampler.anisotropy = 8;
  const std::string file = to_file(ModelData::seal(data));
  const Model copy = load_text(file);
  EXPECT_EQ(ModelData::of(copy).surfaces[0].material.base_color_map.sampler.anisotropy, 8);

  const spny::Container container({as_bytes(file), nullptr});
  const spny::Container other({as_bytes(plain), nullptr});
  const Bytes fields = container.section(1).content;
  const auto place = static_cast<std::size_t>(
      std::ranges::mismatch(fields, other.section(1).content).in1 - fields.begin());
  ASSERT_LT(place, fields.size());
  EXPECT_ERROR(load_text(with_byte_changed(container, 1, place, 17)), "anisotropy is 17");
}

class StoredSpny : public testing::TestWithParam<int> {};
INSTANTIATE_TEST_SUITE_P(OfVersion, StoredSpny, testing::Values(1, 2, 3));

TEST_P(StoredSpny, OpensWhole) {
  const Model stored = load_model(fmt::format(SPINNEY_TEST_FILES "/version_{}.spny", GetParam()));
  const Model fresh = make_model();
  EXPECT_LE(largest_difference(posed_picture(stored), posed_picture(fresh)), 1);
  EXPECT_EQ(ModelData::of(stored).surfaces[0].material, ModelData::of(fresh).surfaces[0].material);
  EXPECT_EQ(ModelData::of(stored).textures[0].to_image(),
            ModelData::of(fresh).textures[0].to_image());
  EXPECT_EQ(stored.clips()[1].name, "Nod");
  EXPECT_EQ(stored.cameras().size(), 1);
  EXPECT_EQ(stored.light_count(), 1);
}

TEST(Spny, RefusesEveryTruncationADamagedByteAndALaterVersion) {
  const std::string file = to_file(make_model());
  for (std::size_t size = 5; size < file.size(); size += 37) {
    EXPECT_ERROR(load_text(file.substr(0, size)), "truncated");
  }
  const spny::Container container({as_bytes(file), nullptr});
  for (std::size_t i = 0; i < container.count(); ++i) {
    std::string damaged = file;
    damaged[static_cast<std::size_t>(container.section(i).content.data() -
                                     container.file().bytes.data())] ^= 1;
    EXPECT_ERROR(load_text(damaged), "checksum");
  }
  std::string later = file;
  later[8] = 9;
  EXPECT_ERROR(load_text(later), "version 9");
}

TEST(Spny, EitherRefusesOrDrawsAFileWhoseChecksumsHideAChange) {
  const std::string file = to_file(make_model());
  const spny::Container container({as_bytes(file), nullptr});
  Random random(5);
  int refused = 0;
  for (int round = 0; round < 600; ++round) {
    const auto section = static_cast<std::size_t>(
        round % 2 == 0 ? 1 : random.below(static_cast<int>(container.count())));
    const int place = random.below(static_cast<int>(container.section(section).content.size()));
    try {
      posed_picture(load_text(with_byte_changed(container, section, static_cast<std::size_t>(place),
                                                random.below(256))));
    } catch (const Error&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 200);
}

}  // namespace
}  // namespace spinney::test
