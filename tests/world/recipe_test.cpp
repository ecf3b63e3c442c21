#include <fmt/core.h>

#include "core/bytes.hpp"
#include "support/fields.hpp"
#include "support/gltf_text.hpp"
#include "support/picture_files.hpp"

namespace spinney::test {
namespace {

using namespace std::string_literals;

constexpr const char* level_ground = R"([terrain]
size = 64
height = 0
base = 3
[[type]]
species = "grass"
)";

class Recipe : public testing::Test {
 protected:
  [[nodiscard]] World grow(std::string_view text, int threads = 1) const {
    return grow_world(folder.write("a.toml", text), {.threads = threads});
  }

  /// The places of the plants of a CSV file, in order of x.
  [[nodiscard]] std::vector<DVec3> places_in(std::string_view csv,
                                             const std::string& keys = "") const {
    folder.write("trees.csv", csv);
    const World world = grow(level_ground + "[[list]]\nfile = 'trees.csv'\n"s + keys);
    std::vector<DVec3> places;
    for (const PlantId& id : world.field.find()) {
      places.push_back(world.field.plant(id).transform.translation);
    }
    std::ranges::sort(places, {}, [](const DVec3& place) { return place.x; });
    return places;
  }

  ScratchFolder folder;
};

TEST_F(Recipe, GrowsTheSameWorldForASeedOnAnyThreads) {
  const std::string text = level_ground + R"([[scatter]]
type = "grass"
density = 0.5
[[clearing]]
min = [0, -32]
max = [32, 32]
[[camera]]
eye = [0, 2, 0]
target = [0, 0, -9]
above_ground = true
)"s;
  World world = grow(text);
  World again = grow(text, 3);
  World other = grow("seed = 2\n" + text);
  EXPECT_NEAR(static_cast<double>(world.field.plant_count()), 1024, 4);
  EXPECT_EQ(listing_of(world.field), listing_of(again.field));
  EXPECT_NE(listing_of(world.field), listing_of(other.field));
  EXPECT_EQ(world.setting.cameras.at(0).eye, DVec3(0, 5, 0));
}

TEST_F(Recipe, TellsTheLineTheKeyAndWhatWasExpected) {
  const std::vector<std::pair<const char*, const char*>> mistakes = {
      {"[[scatter]]\ntype = 'grass'\ndensty = 1",
       R"(a.toml: line 9: scatter.densty: this key is unknown; the nearest known one is "density")"},
      {"[[scatter]]\ntpye = 'grass'",
       R"(line 8: scatter.tpye: this key is unknown; the nearest known one is "type")"},
      {"[[scatter]]\ntype = 'gras'",
       R"(line 8: scatter.type: expected one of "grass", but got "gras")"},
      {"[[scatter]]\ndensity = '1'",
       R"(line 8: scatter.density: expected a number from 0 to 1000, but got "1")"},
      {"[[scatter]]\nscale = [2, 1]", "line 8: scatter.scale: expected the lesser number first"},
      {"[[scatter]]", R"(line 7: scatter: it needs the key "type")"},
      {"[Sun]", R"(line 7: Sun: this key is unknown; the nearest known one is "sun")"},
      {"[[sun]]", "line 7: sun: expected a table"},
      {"[sun]\nlux = nan", "line 8: sun.lux: expected a number of at least 0, but got nan"},
      {"[sky]\nzenith = 'blue'", "line 8: sky.zenith: expected a colour"},
      {"[sun]\nlux = 1,5", "line 8: this is not TOML"},
      {"[[type]]\nspecies = 'grass'", "line 8: type.species: expected a name that no other"},
      {"[[type]]\nspeceis = 'rock'", R"(the nearest known one is "species")"},
      {"[[type]]\nname = 'oak'\nmodel = 'oak.glb'", "line 9: type.model: "},
  };
  for (const auto& mistake : mistakes) {
    EXPECT_ERROR(grow(level_ground + std::string(mistake.first)), mistake.second);
  }
  EXPECT_ERROR(grow("[terrain]\nsize = 1e9"), "give a wider spacing");
  EXPECT_ERROR(grow(""), "it grows nothing");
}

TEST_F(Recipe, TakesHeightsFromPicturesOf8And16Bits) {
  folder.write(
      "8.png",
      png_of({{2, 2}, {{0, 0, 0, 255}, {51, 51, 51, 255}, {0, 0, 0, 255}, {255, 255, 255, 255}}}));
  folder.write("16.pgm", "P5 # heights\n2 2\n65535\n\0\0\x33\x34\0\0\xff\xff"s);
  const auto corner_of = [&](std::string_view name) {
    return grow(fmt::format("[terrain]\npicture = '{}'\nsize = 10\nheight = 65535", name))
        .field.height_at({4.999999999, -5});
  };
  EXPECT_NEAR(corner_of("8.png").value_or(0), 0x3333, 0.01);
  EXPECT_NEAR(corner_of("16.pgm").value_or(0), 0x3334, 0.01);
  EXPECT_NEAR(corner_of(SPINNEY_TEST_FILES "/heights_16_bit.png").value_or(0), 0x3334, 0.01);
  folder.write("cut.pgm", "P5 2 2 255 abc");
  EXPECT_ERROR(corner_of("cut.pgm"), "cut.pgm: the picture is truncated");
}

TEST_F(Recipe, TakesATiffOfElevationsInMetres) {
  const auto height_of = [&](float value) {
    const std::vector<float> heights(4, value);
    const Bytes bytes = std::as_bytes(std::span(heights));
    const Tiff tiff = {.size = {2, 2},
                       .photometric = PHOTOMETRIC_MINISBLACK,
                       .sample_count = 1,
                       .bits = 32,
                       .sample_format = SAMPLEFORMAT_IEEEFP,
                       .samples = {bytes.begin(), bytes.end()}};
    folder.write("a.tif", as_text(tiff.file()));
    return grow("[terrain]\npicture = 'a.tif'\nsize = 10").field.height_at({0, 0}).value_or(0);
  };
  EXPECT_NEAR(height_of(812.5f), 812.5, 0.01);
  EXPECT_NEAR(height_of(0.25f), 25, 0.01);
}

TEST_F(Recipe, OverrulesTheUnitOfAModel) {
  folder.write("square.glb", GltfText().glb());
  const World world = grow(
      "[terrain]\nsize = 8\n[[type]]\nname = 'a'\nlevel = [{model = 'square.glb', unit = 3, "
      "overrule = true}]");
  const ModelMesh mesh = world.field.type(0).levels.at(0).model.meshes().at(0);
  EXPECT_NEAR(mesh.geometry.bounds().max.x * mesh.model_from_node[0].x, 3, 1e-6);
}

TEST_F(Recipe, MakesTypesOfModelsAndPlantsOfTheirInstances) {
  GltfText file;
  const std::string places =
      file.add_accessor(packed<float>({-40, 1, 0, 70, 2, 5}), 5126, "VEC3", 2);
  file.members["nodes"] =
      R"([{"name": "fern", "mesh": 0, "translation": [0, 0, 100], "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": )" +
      places + "}}}}]";
  folder.write("ferns.glb", file.glb());
  folder.write("square.glb", GltfText().glb());
  World world = grow(R"([[type]]
name = "given"
visibility = 90
level = [{model = "square.glb"}, {impostor = true, distance = 20}]
[[list]]
file = "ferns.glb")");
  EXPECT_TRUE(world.field.type(0).levels.at(1).is_impostor);
  EXPECT_EQ(world.field.type(0).visibility, 90_m);
  EXPECT_EQ(world.field.type(1).name, "fern");
  EXPECT_EQ(world.field.plant(world.field.find().at(1)).transform.translation, DVec3(70, 2, 105));
  save_world(folder / "world", world.field);
  EXPECT_EQ(load_world(folder / "world").field.type(1).levels.size(), 4);
}

TEST_F(Recipe, SetsLevelsByTheScaleThatATypeIsSownAt) {
  folder.write("square.glb", GltfText().glb());
  const auto last_distance = [&](std::string_view scale) {
    const World world = grow(fmt::format(
        "{}[[type]]\nname = 'a'\nmodel = 'square.glb'\n[[scatter]]\ntype = 'a'\nscale = {}",
        level_ground, scale));
    return world.field.type(1).levels.back().distance.in_meters();
  };
  EXPECT_NEAR(last_distance("[8, 12]") / last_distance("[1, 1]"), 10, 1e-9);
}

TEST_F(Recipe, ReadsAListAsSpreadsheetsAndMapsSaveIt) {
  const std::vector<DVec3> expected = {{-4, 3, 20}, {1.5, 3, -2}};
  for (const char* csv :
       {"x,z\n1.5,-2\n-4,20", "1.5 2\n\n-4   -20\n", "x,y,z\n1.5,3,-2\n-4,3,20",
        "\xef\xbb\xbf\"Note\";\"Easting (m)\";Northing;\r\n;1,5;2;\r\n;;;\r\n;-4;-20;\r\n",
        "n,x,y\n\"a,\"\"b\"\"\nc\",1.5,2\n,-4,-20", "#,x,y\n1,1.5,2\n2,-4,-20",
        "# made today\n# x z\n1.5 -2\n-4 20", "# no headings\n1.5,2\n-4,-20",
        "x [cm],z (km)\n150,-0.002\n-400,0.02", "sep=|\rX|Y\r1.5|2\r-4|-20",
        "Survey of May\n\nid\tPOINT_X\tPOINT_Y\tPOINT_Z\n1\t1.5\t2\t3\n2\t-4\t-20\t",
        "WKT,species\n\"POINT Z (1.5 2 3)\",Grass\nPoint(-4 -20),"}) {
    EXPECT_EQ(places_in(csv), expected) << csv;
  }
  EXPECT_EQ(places_in("x,y,z\n500001.5,5400002,99\n499996,5399980,0",
                      "origin = [500000, 5400000]\nup = 'z'\non_ground = true"),
            expected);
  EXPECT_ERROR(places_in("x,y\n1,2\n3,abc"), R"(trees.csv: line 3: "abc" is not a finite number)");
  EXPECT_ERROR(places_in("x,y\n1,5,2,5"), "line 2: it has 4 cells");
  EXPECT_ERROR(places_in("x,y\n\"1,500\",2"), "line 2");
  EXPECT_ERROR(places_in("x,y\n1,"), "line 2: a coordinate is missing");
  EXPECT_ERROR(places_in("x,y,type\n1,2,oak"), R"(there is no type "oak")");
  EXPECT_ERROR(places_in("X,x,y\n1,2,3"), "two columns");
  EXPECT_ERROR(places_in("WKT,lat\nPOINT (8.1 47.2),47.2"), "projection in metres");
  EXPECT_ERROR(places_in("x,y,scale\n1,2,1e30"), "line 2");
  EXPECT_ERROR(places_in("lon,lat\n8.1,47.2"), "projection in metres");
}

TEST_F(Recipe, KeepsRowsWhoseFirstCellStartsWithAHashAndSkipsComments) {
  const std::vector<DVec3> all = {{1, 3, 1}, {5, 3, 5}, {9, 3, 9}};
  EXPECT_EQ(places_in("id,x,z\n#1,1,1\n#N/A,5,5\n# 3,9,9\n"), all);
  EXPECT_EQ(places_in("#;x;z\n#1;1;1\n2;5;5\n#REF!;9;9\n"), all);
  EXPECT_EQ(places_in("type,x,z\n#N/A,1,1\n#7,5,5\ngrass,9,9\n#grass,4,4\n", "type = 'grass'"),
            all);
  EXPECT_EQ(
      places_in(
          "id,x,z\n# north, by the \"pond\n#1,1,1\n#south\n2,5,5\n# planted 2019, 2020\n3,9,9\n"),
      all);
  EXPECT_EQ(places_in("x z\n1 1\n# the 2 last\n5 5\n#4 4\n# 6 6\n9 9\n"), all);
  EXPECT_EQ(places_in("id,x,z,size\n#the big, \"old ones\n# 1,1,1,12\"\n#north, sampling "
                      "points\n2,5,5\n#end, \"old\n#seen 2021, 3, by car\n3,9,9\n"),
            all);
  for (const char* row :
       {"#N/A,#N/A,#N/A", "###,###,###", "#2,3 m,4 m", "#2,,,grass", "#two,,,grass"}) {
    EXPECT_ERROR(places_in("id,x,z,type\n1,1,1\n"s + row), "line 3: ");
  }
  EXPECT_ERROR(places_in("x,z\n1,1\n#N/A,5\n"), "line 3: \"#N/A\" is not a finite number");
  EXPECT_ERROR(places_in("id,x,z\n#1,1,abc\n"), "line 2: \"abc\" is not a finite number");
  folder.write("trees.csv", "x,z\n1,1\n#4,4\n");
  EXPECT_TRUE(contains(grow(level_ground + "[[list]]\nfile = 'trees.csv'\n"s).warnings.at(0),
                       "line 3: a row with # before it"));
}

TEST_F(Recipe, IsRefusedBeforeItGrowsMorePlantsThanFitInMemory) {
  const auto grow_within = [&](const std::string& scatters) {
    return grow_world(folder.write("a.toml", level_ground + scatters),
                      {.limits = {.memory_bytes = 8 << 20}});
  };
  const std::string dense = "[[scatter]]\ntype = 'grass'\ndensity = 20\n";
  EXPECT_NEAR(static_cast<double>(grow_within(dense).field.plant_count()), 81'920, 100);
  EXPECT_ERROR(grow_within(dense + dense), "plants would take 10 MiB, and 8 MiB may be used");
  // The second finds no ground that suits it.
  EXPECT_NO_THROW(static_cast<void>(grow_within(dense + dense + "height = [50, 60]\n")));
  EXPECT_ERROR(
      grow_world_from_text("[terrain]\nsize = 9000\n", "a", {.limits = {.memory_bytes = 8 << 20}}),
      "give a wider spacing");
}

}  // namespace
}  // namespace spinney::test
