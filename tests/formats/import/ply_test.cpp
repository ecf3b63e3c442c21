#include <sstream>

#include "formats/import/import.hpp"

namespace spinney::test {
namespace {

TEST_F(Import, ReadsAPlyWithAnyLineEndsAndBelievesNoCount) {
  const auto header = [](std::string_view format, std::string_view end, int faces) {
    return fmt::format(
        "ply{1}format {0} 1.0{1}element vertex 3{1}property float x{1}property float y{1}"
        "property float z{1}element face {2}{1}property list uchar int vertex_indices{1}"
        "end_header{1}",
        format, end, faces);
  };
  std::string data =
      packed<float>({0, 0, 0, 1.5f, 0, 0, 0, 2, 0.5f}) + '\3' + packed<int>({0, 1, 2});
  data[0] = '\n';
  for (const char* end : {"\n", "\r\n", "\r"}) {
    EXPECT_TRUE(is_triangle("a", header("binary_little_endian", end, 1) + data));
    EXPECT_TRUE(is_triangle("a", header("ASCII", end, 1) + "0 0 0 1,5 0 0\n\n0 2 0.5\n3 0 1 2"));
  }
  EXPECT_ERROR(load("a", header("binary_little_endian", "\n", 2'000'000'000) + data), "truncated");
  EXPECT_ERROR(load("a", header("ascii", "\n", 1) + "0 0 0"), "counts 3 vertex elements");
  const Model cloud = load("a", header("ascii", "\n", 0) + "0 0 0 1 0 0 0 1 0");
  EXPECT_EQ(ModelData::of(cloud).geometries.at(0).topology(), Topology::points);
}

class Ply : public Import {
 protected:
  /// Lines of the header are parted by commas, and "property" is left out.
  [[nodiscard]] Model load_ply(std::string_view header, std::string_view body,
                               std::string_view format = "ascii") const {
    std::string text = fmt::format("ply\nformat {} 1.0\n", format);
    for (std::istringstream lines{std::string(header)}; !lines.eof();) {
      std::string line;
      std::getline(lines >> std::ws, line, ',');
      text += (line.starts_with("element") || line.starts_with("comment") ? "" : "property ") +
              line + '\n';
    }
    return load("a.ply", text + "end_header\n" + std::string(body));
  }

  /// A square's four vertices, each with these further numbers, and then its faces.
  [[nodiscard]] Model load_square(
      std::string_view properties, std::string_view numbers,
      std::string_view faces = "element face 1, list uchar int vertex_index",
      std::string_view rows = "3 0 1 2") const {
    return load_ply(
        fmt::format("element vertex 4, float x, float y, float z{}, {}", properties, faces),
        fmt::format("0 0 0 {0}\n1 0 0 {0}\n1 1 0 {0}\n0 1 0 {0}\n{1}", numbers, rows));
  }
};

TEST_F(Ply, ReadsBinaryFacesOfOneSizeOrOfSeveral) {
  const auto load_faces = [&](const std::string& second) {
    return load_ply(
        "element vertex 4, float x, float y, element face 2, uchar flags, "
        "list uchar int vertex_indices, list uchar uchar spare",
        packed<float>({0, 0, 1, 0, 1, 1, 0, 1}) + "f\3" + packed<int>({0, 1, 2}) + "\1s" + second,
        "binary_little_endian");
  };
  const auto last_corner = [](const Model& model) { return corners_of(model).positions.back(); };
  EXPECT_EQ(last_corner(load_faces("f\3" + packed<int>({0, 2, 3}) + "\1s")), Vec3(0, 1, 0));
  // This row is as long as the first.
  EXPECT_EQ(corners_of(load_faces("f\2" + packed<int>({0, 3}) + "\5spare"), 1).topology,
            Topology::lines);
  EXPECT_ERROR(load_faces("f\3" + packed<int>({0, 2, 4}) + "\1s"), "face 1: the index 4 is out");
  EXPECT_ERROR(load_faces("f\3" + packed<int>({0, 2, 3}) + "\1"), "but it holds 1");
}

TEST_F(Ply, KnowsTheCommonNamesOfAttributes) {
  for (const auto& [properties, numbers] :
       {std::pair(", uchar red, uchar green, uchar blue, uchar alpha", "255 51 0 0"),
        {", float R, float G, float B", "1 0.2 0"},
        {", float diffuse_red, float diffuse_green, float diffuse_blue", "255 51 0"},
        {", ushort red, ushort green, ushort blue", "65535 13107 0"},
        {", char red, char green, char blue", "-1 51 0"},
        {", float rgb", "2.34363469e-38"},
        {", uint rgba", "4294914816"},
        {", float f_dc_0, float f_dc_1, float f_dc_2", "9 -1.06347 -9"}}) {
    EXPECT_EQ(color_at(load_square(properties, numbers), 0), DVec3(255, 51, 0)) << properties;
  }
  for (const char* names :
       {", float s, float t", ", double u, double v", ", float texture_u, float texture_v"}) {
    EXPECT_EQ(corners_of(load_square(names, "0.5 0.25")).uvs.at(0), Vec2(0.5, 0.75)) << names;
  }
  for (const char* names :
       {", float nx, float ny, float nz", ", float normal_x, float normal_y, float normal_z"}) {
    EXPECT_EQ(corners_of(load_square(names, "0 1 0")).normals.at(0), Vec3(0, 1, 0)) << names;
  }
}

TEST_F(Ply, TakesAttributesOfFacesAndOfTheirCorners) {
  const Model model = load_square(
      ", uchar red, uchar green, uchar blue", "192 192 192",
      "element face 2, list uchar int vertex_indices, list uchar float texcoord, uchar red, "
      "uchar green, uchar blue, float nx, float ny, float nz",
      "3 0 1 2 6 0 0 1 0 0.5 1 10 20 30 1 0 0\n3 0 2 3 0 40 50 60 0 1 0");
  EXPECT_EQ(color_at(model, 0), DVec3(10, 20, 30));
  EXPECT_EQ(color_at(model, 3), DVec3(40, 50, 60));
  EXPECT_EQ(corners_of(model).normals.at(3), Vec3(0, 1, 0));
  EXPECT_EQ(corners_of(model).uvs.at(2), Vec2(0.5, 0));
}

TEST_F(Ply, LaysEachTextureOnItsFacesInPlaceOfTheirColours) {
  folder.write("a b.png", png_of_color({1, 2, 3, 255}));
  const Model model = load_square(
      ", uchar red, uchar green, uchar blue", "9 9 9",
      "comment in C:\\, comment TextureFile lost.png, comment TextureFile a b.png, element face 2, "
      "list uchar int vertex_indices, list uchar float texcoord, int texnumber",
      "3 0 1 2 6 0 0 1 0 1 1 1\n3 0 2 3 6 0 0 1 1 0 1 0");
  EXPECT_EQ(map_of(model, base_color_slot).at(0, 0).blue, 3);
  EXPECT_TRUE(corners_of(model, 0).colors.empty());
  EXPECT_FALSE(corners_of(model, 1).colors.empty());
  const Model scan = load_square("", "",
                                 "element face 1, list uchar int vertex_indices, element "
                                 "multi_texture_vertex 2, uchar tx, float u, "
                                 "float v, element multi_texture_face 1, uchar tx, uint tn, list "
                                 "uchar int texture_vertex_indices",
                                 "3 0 1 2\n0 0 0\n0 0.5 1\n0 0 3 1 0 0");
  EXPECT_EQ(corners_of(scan).uvs.at(0), Vec2(0.5, 0));
}

TEST_F(Ply, WindsEveryTriangleOfAStripAlike) {
  const GeometryData corners = corners_of(load_square(
      "", "", "element tristrips 1, list int int vertex_indices", "10 0 1 3 2 -1 3 3 3 0 1"));
  ASSERT_EQ(corners.normals.size(), 9);
  for (const Vec3& normal : corners.normals) EXPECT_EQ(normal, Vec3(0, 0, 1));
}

TEST_F(Ply, PassesOverWhatItDoesNotKnow) {
  std::string body = '\2' + packed<short>({7, 7});
  for (const auto& [list, x] : {std::pair("\0"s, 0.0), {"\3abc"s, 2.0}, {"\1a"s, 0.0}}) {
    body += list + packed<double>({x, list.size() == 2 ? 3.0 : 0}) + packed<std::int64_t>({-1});
  }
  body += packed<int>({1, 5}) + '\3' + packed<short>({0, 1, 2});
  const Model model = load_ply(
      "element camera 1, list uchar short lens, element vertex 3, list uchar char seen_by, "
      "double x, double y, int64 z, element face 1, list int int flags, list uint8 uint16 "
      "vertex_indices",
      body, "binary_little_endian");
  EXPECT_EQ(bounds_of(model).max, DVec3(2, 3, -1));
  // Numbers that the header does not count end with their line.
  EXPECT_EQ(bounds_of(load_square("", "7 7")).max, DVec3(1, 1, 0));
  // And so do lists that it does count.
  const Model sparse =
      load_square(", list uchar int seen_by", "",
                  "element face 2, list uchar int vertex_indices, list uchar float texcoord",
                  "3 0 1 2\n3 0 2 3 6 1 1 1 1 1 1");
  EXPECT_EQ(corners_of(sparse).uvs.at(0), Vec2(0, 1));
  EXPECT_EQ(corners_of(sparse).uvs.at(3), Vec2(1, 0));
}

TEST_F(Ply, SkipsPointsThatAreNotThere) {
  const std::string header =
      "element vertex 4, float x, float y, float z, float f_dc_0, float opacity";
  const Model cloud = load_ply(header, "1 2 3 0 5\nnan -nan 1.#QNAN 0 5\n9 9 9 0 -6\ninf 0 0 0 5");
  EXPECT_EQ(corners_of(cloud).positions, std::vector{Vec3(0)});
  EXPECT_EQ(bounds_of(cloud).max, DVec3(1, 2, 3));
  EXPECT_TRUE(cloud.warnings().empty());
  const Model mesh = load_ply(
      "element vertex 4, float x, float y, float z, element face 2, list uchar int vertex_indices",
      "0 0 0\n1 0 0\n0 1 0\nnan 0 0\n3 0 1 3\n3 0 1 2");
  EXPECT_EQ(corners_of(mesh).positions.size(), 3);
  EXPECT_TRUE(contains(mesh.warnings()[0], "not finite"));
}

TEST_F(Ply, DrawsEdgesAndLoosePointsAndNothingForAnEmptyFace) {
  const Model graph = load_square("", "", "element edge 1, int vertex1, int vertex2", "0 2");
  EXPECT_EQ(corners_of(graph, 0).positions, (std::vector<Vec3>{{0, 0, 0}, {1, 1, 0}}));
  EXPECT_EQ(corners_of(graph, 1).positions, (std::vector<Vec3>{{1, 0, 0}, {0, 1, 0}}));
  EXPECT_EQ(
      corners_of(load_square("", "", "element face 3, list uchar int corners", "0\n3 0 1 2\n0"))
          .positions.size(),
      3);
}

TEST_F(Ply, KeepsTheDetailOfAWideTileWithAPointAtZero) {
  const Model tile = load_ply("element vertex 3, double x, double y, double z",
                              "5400000.01 0 0\n0 0 0\n5430000 0 0");
  EXPECT_NEAR(corners_of(tile).positions.at(0).x + tile.meshes()[0].model_from_node[3].x,
              5400000.01, 1e-3);
}

TEST_F(Ply, UnpacksCompressedSplats) {
  const Model model = load_ply(
      "element chunk 1, float min_x, float min_y, float min_z, float max_x, float max_y, "
      "float max_z, element vertex 2, uint packed_position, uint packed_color",
      packed<float>({-1, -2, -3, 1, 2, 3}) +
          packed<std::uint32_t>({0x7ff, 0x102030ff, 0xffe00000, 0xff}),
      "binary_little_endian");
  EXPECT_EQ(corners_of(model).positions, (std::vector<Vec3>{{-1, -2, 3}, {1, -2, -3}}));
  EXPECT_EQ(color_at(model, 0), DVec3(0x10, 0x20, 0x30));
}

TEST_F(Ply, NamesThePlaceOfAFault) {
  const char* faces = "element face 1, list char int vertex_indices";
  EXPECT_ERROR(load_square("", "", faces, "3 0 1 4"),
               "line 14: face 0: the index 4 is out of range");
  EXPECT_ERROR(load_square("", "", faces, "3 0 x 1"), "line 14: \"x\" is not a number");
  EXPECT_ERROR(load_square("", "", faces, "3 0 1"), "line 14: face 0 is truncated");
  EXPECT_ERROR(load_square(", real w", ""), "line 7: \"real\" is not one of PLY's types");
  EXPECT_ERROR(load_ply(faces, "\xff", "binary_big_endian"),
               "byte 97: face 0: -1 is not the length of a list");
}

}  // namespace
}  // namespace spinney::test
