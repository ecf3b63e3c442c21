#include "formats/import/import.hpp"

namespace spinney::test {
namespace {

TEST_F(Import, TellsTextAndBinaryStlApartByContent) {
  const std::string record = packed<float>({0, 0, 0, 0, 0, 0, 1.5f, 0, 0, 0, 2, 0.5f}) + "\0\0"s;
  const auto binary = [&](std::uint32_t count) {
    return fmt::format("{:80}", "solid facet") + packed<std::uint32_t>({count}) + record;
  };
  for (const std::string& file :
       {binary(1), binary(0), binary(1) + "more",
        "SOLID\rFACET NORMAL 0 0 0\rOUTER LOOP\rVERTEX 0 0 0 VERTEX 1,5 0 0\r"
        "VERTEX 0 2 .5\rENDLOOP\rENDFACET"s}) {
    EXPECT_TRUE(is_triangle("a.stl", file));
  }
  EXPECT_ERROR(load("a.stl", binary(4'000'000'000)), "truncated");
}

TEST_F(Import, KnowsBothConventionsForAnStlsColours) {
  const auto load_colored = [&](std::string_view header, std::uint16_t first,
                                std::uint16_t second) {
    const std::string facet = packed<float>({0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 1, 0});
    return load("a.stl", fmt::format("{:80}", header) + packed<int>({2}) + facet +
                             packed<std::uint16_t>({first}) + facet +
                             packed<std::uint16_t>({second}));
  };
  const Model viscam = load_colored("", 0x801f, 0x001f);
  EXPECT_EQ(color_at(viscam, 0), DVec3(0, 0, 255));
  EXPECT_EQ(color_at(viscam, 3), DVec3(200));
  const Model magics = load_colored("by Magics COLOR=abcd", 0x001f, 0x8000);
  EXPECT_EQ(color_at(magics, 0), DVec3(255, 0, 0));
  EXPECT_EQ(color_at(magics, 3), DVec3('a', 'b', 'c'));
  EXPECT_EQ(color_at(load_colored("COLOR=abcd", 0, 0), 0), DVec3('a', 'b', 'c'));
  EXPECT_EQ(color_at(load_colored("COLOR=abcd", 0x801f, 0x83e0), 3), DVec3(0, 255, 0));
  EXPECT_EQ(color_at(load_colored("COLOR=\x7f\x7f\x7f MATERIAL=", 0x801f, 0x801f), 0),
            DVec3(255, 0, 0));
  EXPECT_TRUE(corners_of(load_colored("COLOR=\0\0\0\0"s, 0, 0)).colors.empty());
  EXPECT_TRUE(corners_of(load_colored("", 0x2020, 7)).colors.empty());
}

/// It is long enough to be parsed in several blocks.
TEST_F(Import, MakesAFacetedObjectOfEachSolidOfAnStl) {
  std::string facets;
  for (int i = 0; i < 4000; ++i) {
    facets += fmt::format(
        "facet normal 0 0 0\nouter loop\nvertex {0} 0 0\nvertex\n{1} 0 0.1\nvertex {0} 1 0\n"
        "endloop\nendfacet\n",
        i, i + 1);
  }
  const std::string text = "solid empty\nendsolid\nsolid the lid\ncolor 1 0.2 0\n" + facets +
                           "endsolid the lid\nsolid b\n" + facets;
  const Model model = load("a.stl", text);
  ASSERT_EQ(model.meshes().size(), 2);
  EXPECT_EQ(model.meshes()[0].node_name, "the lid");
  EXPECT_EQ(model.meshes()[1].geometry.triangle_count(), 4000);
  EXPECT_EQ(color_at(model, 0), DVec3(255, 51, 0));
  EXPECT_TRUE(corners_of(model, 1).colors.empty());
  EXPECT_ERROR(load("a.stl", text + "vertex 0 0"),
               "line 64007: the file is truncated inside a facet");
}

}  // namespace
}  // namespace spinney::test
