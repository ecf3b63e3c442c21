#pragma once

#include "formats/import/import.hpp"

namespace spinney::test {

/// The text form, and the binary one in these versions.
class Fbx : public Import, public testing::WithParamInterface<int> {
 protected:
  /// Geometry 1 is added, which is a triangle from (0, 0, 0) to (1, 0, 0) and (0, 2, 0).
  [[nodiscard]] Model load_fbx(std::string_view objects, std::string_view connections,
                               std::string_view creator = "") const {
    const std::string text = fbx_text(R"(Geometry: 1, "Geometry::", "Mesh" {
        Vertices: *9 { a: 0,0,0,1,0,0,0,2,0 } PolygonVertexIndex: *3 { a: 0,1,-3 } }
)"s + std::string(objects),
                                      connections, creator);
    return load("a.fbx",
                GetParam() == 0 ? text : to_binary_fbx(text, {GetParam(), GetParam() == 7500}));
  }

  /// `properties` is a list such as "Lcl Rotation=0,0,90;".
  [[nodiscard]] static std::string object(int id, std::string_view kind, std::string_view subtype,
                                          std::string_view properties = "",
                                          std::string_view more = "") {
    std::string list;
    for (; !properties.empty(); properties.remove_prefix(properties.find(';') + 1)) {
      if (properties.starts_with(' ')) properties.remove_prefix(1);
      const std::size_t sign = properties.find('=');
      list += fmt::format("P: \"{}\", \"\", \"\", \"A\",{}\n", properties.substr(0, sign),
                          properties.substr(sign + 1, properties.find(';') - sign - 1));
    }
    return fmt::format("{1}: {0}, \"{1}::n{0}\", \"{2}\" {{ Properties70: {{\n{3}}}\n{4} }}\n", id,
                       kind, subtype, list, more);
  }

  [[nodiscard]] static std::string node(int id, std::string_view properties = "") {
    return object(id, "Model", "Mesh", properties);
  }

  /// Where the triangle's corners are, as posed.
  [[nodiscard]] static testing::AssertionResult has_corners(const Model& model,
                                                            const std::array<DVec3, 3>& expected,
                                                            std::optional<Duration> time = {}) {
    Box box;
    for (const DVec3& corner : expected) box.include(corner);
    const Box actual = bounds_of(model, time);
    const double tolerance = time ? 5e-3 : 1e-5;
    const testing::AssertionResult result = is_near(actual.min, box.min, tolerance);
    return result ? is_near(actual.max, box.max, tolerance) : result;
  }
};

}  // namespace spinney::test
