#include "formats/ply/attributes.hpp"

#include <cmath>

#include "core/fail.hpp"
#include "core/parallel.hpp"
#include "core/system/huge_pages.hpp"
#include "formats/common/source_material.hpp"

namespace spinney::ply {
namespace {

template <int Count>
using Names = std::array<std::string_view, std::size_t{Count}>;

template <class Value, class Read>
std::vector<Value> for_each_row(const Rows& rows, const Read& read) {
  std::vector<Value> values(rows.count());
  parallel_for_in_chunks(values.size(), 16384, [&](std::size_t row) { values[row] = read(row); });
  return values;
}

/// Under the first set of names that is all there.
template <class Vector>
std::vector<Vector> read_vectors(const Rows& rows,
                                 std::initializer_list<Names<Vector::length()>> spellings,
                                 bool* are_integers = nullptr) {
  for (const auto& names : spellings) {
    std::vector<Rows::Column> columns;
    for (const std::string_view name : names) {
      if (const auto column = rows.find({name})) columns.push_back(*column);
    }
    if (columns.size() < names.size()) continue;
    if (are_integers != nullptr) *are_integers = rows.property(columns[0]).type < Type::f32;
    std::vector<Vector> vectors;
    resize_large(vectors, rows.count());
    parallel_for_runs(vectors.size(), 4096, [&](std::size_t first, std::size_t end) {
      for (int axis = 0; axis < Vector::length(); ++axis) {
        const auto keep = [&](std::size_t row, std::size_t, double number) {
          vectors[row][axis] = static_cast<typename Vector::value_type>(number);
        };
        rows.for_each_number(columns[static_cast<std::size_t>(axis)], first, end, keep);
      }
    });
    return vectors;
  }
  return {};
}

/// The Point Cloud Library keeps a colour's bytes in what it calls a float.
std::uint32_t bits_at(const Rows& rows, std::size_t row, Rows::Column column) {
  const Values values = rows.at(row, column);
  if (size_of(values.type) == 4) return values.as<std::uint32_t>(0);
  const double number = values[0];
  if (rows.property(column).type < Type::f32 && std::abs(number) < 0x1p32) {
    return static_cast<std::uint32_t>(static_cast<std::int64_t>(number));
  }
  return std::bit_cast<std::uint32_t>(static_cast<float>(number));
}

/// PlayCanvas packs a splat's values into fractions of ranges, which each 256 splats share.
template <class Unpack>
std::vector<Vec3> read_compressed(const Rows& rows, Rows::Column column, const Body& body,
                                  const Names<3>& lows, const Names<3>& highs,
                                  const Unpack& unpack) {
  const Rows* chunks = body.find("chunk");
  const std::vector<Vec3> low = chunks ? read_vectors<Vec3>(*chunks, {lows}) : std::vector<Vec3>();
  const std::vector<Vec3> high = chunks ? read_vectors<Vec3>(*chunks, {highs}) : low;
  return for_each_row<Vec3>(rows, [&](std::size_t row) {
    const Vec3 fraction = unpack(bits_at(rows, row, column));
    const std::size_t chunk = row / 256;
    return chunk < std::min(low.size(), high.size()) ? glm::mix(low[chunk], high[chunk], fraction)
                                                     : fraction;
  });
}

/// Training leaves many nearly clear splats about a subject, which as points would hide it.
void hide_clear_splats(const Rows& rows, std::span<DVec3> positions) {
  constexpr double least_alpha = 0.05;
  const std::optional<Rows::Column> logit = rows.find({"opacity"});
  const std::optional<Rows::Column> packed = rows.find({"packed_color"});
  if (!packed && !(logit && rows.find({"f_dc_0"}))) return;
  parallel_for_in_chunks(positions.size(), 16384, [&](std::size_t row) {
    const double alpha = packed ? (bits_at(rows, row, *packed) & 255) / 255.0
                                : 1 / (1 + std::exp(-rows.at(row, logit.value_or(0))[0]));
    if (alpha < least_alpha) positions[row] = DVec3(NAN);
  });
}

std::vector<Vec3> read_encoded_colors(const Rows& rows, const Body& body, bool& are_integers) {
  std::vector<Vec3> colors = read_vectors<Vec3>(
      rows,
      {{"red", "green", "blue"}, {"r", "g", "b"}, {"diffuse_red", "diffuse_green", "diffuse_blue"}},
      &are_integers);
  for (std::size_t i = 0; are_integers && i < colors.size(); ++i) {
    colors[i] += 256.0f * Vec3(glm::lessThan(colors[i], Vec3(0)));  // Bytes that are called "char".
  }
  if (!colors.empty()) return colors;
  const auto bytes_of = [](std::uint32_t word) {
    return Vec3(word >> 16 & 255, word >> 8 & 255, word & 255);
  };
  if (const auto column = rows.find({"rgb", "rgba"})) {
    are_integers = true;
    return for_each_row<Vec3>(
        rows, [&](std::size_t row) { return bytes_of(bits_at(rows, row, *column)); });
  }
  if (const auto column = rows.find({"packed_color"})) {
    colors = read_compressed(rows, *column, body, {"min_r", "min_g", "min_b"},
                             {"max_r", "max_g", "max_b"},
                             [&](std::uint32_t word) { return bytes_of(word >> 8) / 255.0f; });
  } else {
    constexpr float constant_harmonic = 0.28209479f;
    colors = read_vectors<Vec3>(rows, {{"f_dc_0", "f_dc_1", "f_dc_2"}});
    for (Vec3& color : colors) color = 0.5f + constant_harmonic * color;
  }
  for (Vec3& color : colors) color = glm::clamp(color, 0.0f, 1.0f);
  return colors;
}

}  // namespace

std::vector<DVec3> read_positions(const Rows& vertices, const Body& body) {
  std::vector<DVec3> positions = read_vectors<DVec3>(vertices, {{"x", "y", "z"}});
  if (const auto column = vertices.find({"packed_position"}); column && positions.empty()) {
    const std::vector<Vec3> unpacked = read_compressed(
        vertices, *column, body, {"min_x", "min_y", "min_z"}, {"max_x", "max_y", "max_z"},
        [](std::uint32_t word) {
          return Vec3(word >> 21, word >> 11 & 1023, word & 2047) / Vec3(2047, 1023, 2047);
        });
    positions.assign(unpacked.begin(), unpacked.end());
  }
  if (positions.empty()) {
    for (const glm::dvec2& flat : read_vectors<glm::dvec2>(vertices, {{"x", "y"}})) {
      positions.emplace_back(flat, 0);
    }
  }
  if (positions.empty()) fail("its vertices have no properties named x and y");
  hide_clear_splats(vertices, positions);
  return positions;
}

std::vector<Vec3> read_normals(const Rows& rows) {
  return read_vectors<Vec3>(rows, {{"nx", "ny", "nz"}, {"normal_x", "normal_y", "normal_z"}});
}

std::vector<Vec2> read_uvs(const Rows& rows) {
  return read_vectors<Vec2>(rows, {{"s", "t"},
                                   {"u", "v"},
                                   {"texture_u", "texture_v"},
                                   {"texture_s", "texture_t"},
                                   {"tx", "ty"}});
}

std::vector<Vec3> read_colors(const Rows& rows, const Body& body) {
  bool are_integers = false;
  std::vector<Vec3> colors = read_encoded_colors(rows, body, are_integers);
  decode_colors(colors, are_integers);
  return colors;
}

}  // namespace spinney::ply
