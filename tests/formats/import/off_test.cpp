#include "formats/import/import.hpp"

namespace spinney::test {
namespace {

TEST_F(Import, ReadsAnOffHoweverItStarts) {
  const std::string body = "0 0 0\n1.5 0 0 # a remark\n\n0 2 0.5\n3 0 1 2\n";
  for (const char* start :
       {"OFF\n3 1 0\n", "OFF3 1 0\n", "# by hand\r\noff 3 1\r\n", "3 1 3\n", "nOFF\n3\n3 1 0\n"}) {
    EXPECT_TRUE(is_triangle("a.off", start + body));
  }
  EXPECT_TRUE(is_triangle("a", "OFF 3 1 0 0 0 0 1.5 0 0 0 2 0.5 3 0 1 2"));
  EXPECT_TRUE(is_triangle("a", "4OFF\n3 1 0\n0 0 0 1\n3 0 0 2\n0 2 0.5 1\n3 0 1 2"));
  std::string words = packed<int>({3, 1, 0}) + packed<float>({0, 0, 0, 1.5f, 0, 0, 0, 2, 0.5f}) +
                      packed<int>({3, 0, 1, 2, 0});
  for (auto word = words.begin(); word != words.end(); word += 4) std::reverse(word, word + 4);
  EXPECT_TRUE(is_triangle("a", "OFF BINARY\n" + words));
  EXPECT_ERROR(load("a.off", "OFF\n3 1 0\n0 0 0\n1 0 0\n0 1 0\n3 0 1 3\n"),
               "line 6: the index 3 is out of range");
  EXPECT_ERROR(load("a.off", "OFF\n4000000000 1 0\n" + body), "truncated");
}

TEST_F(Import, KnowsEachConventionForAnOffsColours) {
  const auto load_colored = [&](const char* keyword, const char* of_vertex, const char* of_face) {
    return load("a.off", fmt::format("{0}\n3 1 0\n0 0 0 {1}\n1 0 0 {1}\n0 1 0 {1}\n3 0 1 2 {2}\n",
                                     keyword, of_vertex, of_face));
  };
  for (const char* color : {"255 51 0", "255 51 0 255", "1 0.2 0", "1.0 0.2 0.0 1.0"}) {
    for (const Model& model :
         {load_colored("COFF", color, ""), load_colored("OFF", color, ""),
          load_colored("OFF", "", color), load_colored("COFF", "192 192 192 255", color)}) {
      EXPECT_EQ(color_at(model, 2), DVec3(255, 51, 0)) << color;
    }
  }
  EXPECT_TRUE(corners_of(load_colored("OFF", "", "7")).colors.empty());
  EXPECT_EQ(color_at(load_colored("COFF", "255 51 0", "255 255 255"), 0), DVec3(255, 51, 0));
  EXPECT_EQ(color_at(load_colored("NCOFF", "255 51 0 255 0 1 0", ""), 0), DVec3(255, 51, 0));
  const Model full = load_colored("STCNOFF", "0 1 0 255 51 0 255 0.5 0.25", "");
  EXPECT_EQ(color_at(full, 0), DVec3(255, 51, 0));
  EXPECT_EQ(corners_of(full).normals.at(0), Vec3(0, 1, 0));
  EXPECT_EQ(corners_of(full).uvs.at(0), Vec2(0.5, 0.75));
}

}  // namespace
}  // namespace spinney::test
