#include "formats/three/read.hpp"

#include "assets/checks.hpp"
#include "formats/common/encoding.hpp"
#include "formats/common/read_extras.hpp"
#include "formats/three/reader.hpp"

namespace spinney::three {
namespace {

void check_version(const Json& root) {
  constexpr double newest = 4;
  const Json& given = root["metadata"]["version"];
  if (given.is_number() && given.number() >= newest + 1) {
    fail("this is version {} of three.js's JSON, and only version {} is read", given.number(),
         newest);
  }
  if (!root["object"] && !root["data"].is_object()) {
    fail("this is JSON, but not a three.js scene: it has no \"object\"");
  }
}

}  // namespace

Library::Library(const Json& root, std::string_view name) : name_(name) {
  for (const Json& element : root[name].items()) {
    elements_.emplace(element.required("uuid").text(), &element);
  }
}

const Json& Library::find(const Json& uuid) const {
  const auto found = elements_.find(uuid.text());
  if (found == elements_.end()) {
    uuid.fail("\"{}\" is not among the {}", uuid.text().substr(0, 80), name_);
  }
  return *found->second;
}

DAffine read_matrix(const Json& json) {
  glm::dmat4 matrix(1);
  json.read_numbers({&matrix[0][0], 16});
  if (std::abs(matrix[0][3]) + std::abs(matrix[1][3]) + std::abs(matrix[2][3]) > 1e-5) {
    json.fail("its last row is not 0, 0, 0, 1: the numbers must run column by column");
  }
  return DAffine(matrix);
}

ModelData read_model(Bytes bytes, const UriReader& uris, const LoadLimits& limits) {
  std::string converted_text;
  const JsonDocument document(to_utf8(as_text(bytes), converted_text), {limits.nesting, true});
  const Json& root =
      document.root()["scene"].is_object() ? document.root()["scene"] : document.root();
  check_version(root);

  ReadContext reading{root, uris, limits, 0x1p22 + 256 * static_cast<double>(bytes.size())};
  if (const Json& copyright = root["metadata"]["copyright"]; copyright.is_text()) {
    reading.model.annotations.copyright = copyright.text();
  }
  MeshReader meshes(reading);
  NodeNames names;
  if (const Json& object = root["object"]) {
    reading.model.has_shadow_flags = true;
    reading.model.default_material.shading = Shading::unlit;
    reading.model.fog = read_fog(object["fog"]);
    for (const char* key : {"background", "environment"}) {
      if (object[key]) {
        reading.model.annotations.omissions.push_back(fmt::format("the scene's {}", key));
      }
    }
    names = read_objects(object, reading, meshes);
  } else {
    meshes.read_bare(root, reading.model.nodes.emplace_back());
  }
  meshes.finish();
  read_clips(names, reading);
  check_model(reading.model);
  return std::move(reading.model);
}

}  // namespace spinney::three
