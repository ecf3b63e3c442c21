#include <algorithm>
#include <cmath>
#include <limits>

#include "formats/three/reader.hpp"
#include "geometry/repair.hpp"

namespace spinney::three {
namespace {

/// Calls `use` with a value of the C++ type that a typed array holds.
template <class Use>
auto with_element_type(const Json& type, const Use& use) {
  const std::string_view name = type.text_or("Float32Array");
  if (name == "Float32Array") return use(float{});
  if (name == "Float64Array") return use(double{});
  if (name == "Int8Array") return use(std::int8_t{});
  if (name == "Uint8Array" || name == "Uint8ClampedArray") return use(std::uint8_t{});
  if (name == "Int16Array") return use(std::int16_t{});
  if (name == "Uint16Array") return use(std::uint16_t{});
  if (name == "Int32Array") return use(std::int32_t{});
  if (name == "Uint32Array") return use(std::uint32_t{});
  type.fail("\"{}\" is not a typed array", name.substr(0, 40));
}

std::vector<std::uint32_t> read_whole_numbers(const Json& json) {
  std::vector<std::uint32_t> whole;
  whole.reserve(json.numbers().size());
  for (const double number : json.numbers()) {
    if (!(number >= 0 && number <= UINT32_MAX) || number != std::floor(number)) {
      json.fail("element {} is {}, which is not a whole number of 32 bits", whole.size(), number);
    }
    whole.push_back(static_cast<std::uint32_t>(number));
  }
  return whole;
}

/// An interleaved buffer is stored as the words of its memory.
std::vector<double> unpack(const Json& data, const Json& buffer) {
  const std::vector<std::uint32_t> words =
      read_whole_numbers(data.required("arrayBuffers").required(buffer.required("buffer").text()));
  const Bytes bytes = std::as_bytes(std::span(words));
  return with_element_type(buffer["type"], [&]<class Element>(Element) {
    std::vector<double> numbers(bytes.size() / sizeof(Element));
    for (std::size_t i = 0; i < numbers.size(); ++i) {
      numbers[i] = read_unaligned<Element>(bytes.data() + i * sizeof(Element));
    }
    return numbers;
  });
}

/// `fill` stands in for components that are missing.
template <class Vector>
std::vector<Vector> read_attribute(const Json& data, const Json& attribute, Vector fill) {
  if (!attribute) return {};
  const bool is_interleaved = attribute["isInterleavedBufferAttribute"].is_true();
  const Json& buffer =
      is_interleaved
          ? data.required("interleavedBuffers").required(attribute.required("data").text())
          : attribute;
  const std::vector<double> unpacked =
      is_interleaved ? unpack(data, buffer) : std::vector<double>();
  const std::span<const double> numbers =
      is_interleaved ? unpacked : attribute.required("array").numbers();
  const std::size_t width = attribute.required("itemSize").count();
  const std::size_t stride = is_interleaved ? buffer.required("stride").count() : width;
  const std::size_t offset = is_interleaved ? attribute["offset"].count_or(0) : 0;
  if (width == 0 || offset + width > stride || (!is_interleaved && numbers.size() % width != 0)) {
    attribute.fail("an itemSize of {} does not suit its {} numbers", width, numbers.size());
  }
  const double one = with_element_type(buffer["type"], [&]<class Element>(Element) {
    const bool is_scaled = std::is_integral_v<Element> && attribute["normalized"].is_true();
    return is_scaled ? static_cast<double>(std::numeric_limits<Element>::max()) : 1.0;
  });

  std::vector<Vector> vectors(numbers.size() / stride, fill);
  const std::size_t components = std::min<std::size_t>(width, Vector::length());
  for (std::size_t i = 0; i < vectors.size(); ++i) {
    for (std::size_t part = 0; part < components; ++part) {
      vectors[i][static_cast<int>(part)] =
          static_cast<float>(numbers[i * stride + offset + part] / one);
    }
  }
  return vectors;
}

std::vector<Vec2> read_uvs(const Json& data, const Json& attribute) {
  std::vector<Vec2> uvs = read_attribute(data, attribute, Vec2(0));
  for (Vec2& uv : uvs) uv.y = 1 - uv.y;
  return uvs;
}

std::vector<Influences> read_influences(const Json& data, const Json& indices, const Json& shares) {
  const std::vector<Vec4> joints = read_attribute(data, indices, Vec4(0));
  const std::vector<Vec4> weights = read_attribute(data, shares, Vec4(0));
  return indices.with_place([&] { return to_influences(joints, weights); });
}

void read_morph_targets(const Json& data, GeometryData& geometry) {
  const bool are_relative = data["morphTargetsRelative"].is_true();
  const auto read = [&](std::string_view key, std::vector<Vec3> MorphTarget::* member,
                        const auto& rest) {
    const std::span given = data["morphAttributes"][key].items();
    if (key == "position") geometry.morph_targets.resize(given.size());
    for (std::size_t i = 0; i < std::min(given.size(), geometry.morph_targets.size()); ++i) {
      MorphTarget& target = geometry.morph_targets[i];
      if (target.name.empty()) target.name = given[i].name();
      if (rest.empty()) continue;
      std::vector<Vec3>& offsets = target.*member = read_attribute(data, given[i], Vec3(0));
      if (offsets.size() != rest.size()) {
        given[i].fail("it has {} elements for {} vertices", offsets.size(), rest.size());
      }
      for (std::size_t vertex = 0; vertex < rest.size() && !are_relative; ++vertex) {
        offsets[vertex] -= Vec3(rest[vertex]);
      }
    }
  };
  read("position", &MorphTarget::positions, geometry.positions);
  read("normal", &MorphTarget::normals, geometry.normals);
  read("tangent", &MorphTarget::tangents, geometry.tangents);
}

/// A count of infinity is written as `null`.
GeometryGroup read_group(const Json& json) {
  const auto read = [&](std::string_view key, std::uint32_t fallback) {
    return static_cast<std::uint32_t>(
        std::min<std::size_t>(json[key].count_or(fallback), UINT32_MAX));
  };
  return {read("start", 0), read("count", UINT32_MAX), read("materialIndex", 0)};
}

}  // namespace

std::size_t morph_target_count(const Json& geometry) {
  return geometry["data"]["morphAttributes"]["position"].items().size();
}

GeometryData read_buffers(const Json& data) {
  const Json& attributes = data["attributes"];
  GeometryData geometry = {
      .positions = read_attribute(data, attributes["position"], Vec3(0)),
      .normals = read_attribute(data, attributes["normal"], Vec3(0)),
      .tangents = read_attribute(data, attributes["tangent"], Vec4(0, 0, 0, 1)),
      .uvs = read_uvs(data, attributes["uv"]),
      // The second set was "uv2" before r152.
      .second_uvs = read_uvs(data, attributes[attributes["uv1"] ? "uv1" : "uv2"]),
      .colors = read_attribute(data, attributes["color"], Vec4(1)),
      .indices = read_whole_numbers(data["index"]["array"]),
      .influences = read_influences(data, attributes["skinIndex"], attributes["skinWeight"]),
      .more_influences = read_influences(data, attributes["skinIndex1"], attributes["skinWeight1"]),
  };
  read_morph_targets(data, geometry);
  for (const Json& group : data["groups"].items()) geometry.groups.push_back(read_group(group));
  if (data["index"] && geometry.indices.empty()) geometry.draw_range = DrawRange();
  return geometry;
}

}  // namespace spinney::three
