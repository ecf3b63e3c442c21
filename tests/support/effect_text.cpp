#include "support/effect_text.hpp"

#include <fmt/core.h>
#include <libdeflate.h>

#include <algorithm>
#include <array>
#include <sstream>

#include "core/bytes.hpp"

namespace spinney::test {
namespace {

std::vector<std::string> split(std::string_view text, char mark) {
  std::vector<std::string> parts;
  std::istringstream stream{std::string(text)};
  for (std::string part; std::getline(stream, part, mark);) {
    if (!part.empty()) parts.push_back(part);
  }
  return parts;
}

EffectTree& child_of(EffectTree& tree, const std::string& name) {
  const auto found = std::ranges::find(tree.children, name, &EffectTree::name);
  return found != tree.children.end() ? *found : tree.children.emplace_back(EffectTree{name});
}

void assign(EffectTree& tree, const std::string& value) {
  if (const std::vector<std::string> parts = split(value, ','); parts.size() > 1) {
    for (std::size_t i = 0; i < parts.size(); ++i) {
      assign(child_of(tree, {(parts.size() == 4 ? "RGBA" : "XYZ")[i]}), parts[i]);
    }
  } else if (const std::size_t dots = value.find(".."); dots != std::string::npos) {
    child_of(tree, "Min").text = value.substr(0, dots);
    child_of(tree, "Max").text = value.substr(dots + 2);
  } else {
    tree.text = value;
  }
}

template <class Value>
std::string bytes_of(const Value& value) {
  return std::string(as_text(std::as_bytes(std::span(&value, 1))));
}

std::string as_short(std::size_t number) { return bytes_of(static_cast<std::uint16_t>(number)); }

struct StringTable {
  std::string entries;
  std::size_t count = 0;

  std::string add(const std::string& text) {
    entries += as_short(text.size()) + text + as_short(count);
    return as_short(count++);
  }
};

std::string pack(std::span<const EffectTree> elements, StringTable& names, StringTable& values) {
  std::string packed = as_short(elements.size());
  for (const EffectTree& element : elements) {
    packed += names.add(element.name);
    packed += element.text.empty() ? bytes_of(0) : bytes_of(1) + values.add(element.text);
    packed += element.children.empty() ? bytes_of(0)
                                       : bytes_of(1) + pack(element.children, names, values);
  }
  return packed;
}

std::optional<std::vector<std::byte>> find_side_file(std::string_view path) {
  if (path == "sheet.png") {
    return encode_image(
        {{2, 2}, {{255, 0, 0, 255}, {0, 255, 0, 255}, {0, 0, 255, 255}, {255, 255, 255, 255}}},
        ImageFormat::png);
  }
  if (path != "wedge.efkmodel" && path != "short.efkmodel") return std::nullopt;
  const std::string file =
      wedge_efkmodel().substr(0, path == "short.efkmodel" ? 100 : std::string::npos);
  const Bytes bytes = as_bytes(file);
  return std::vector(bytes.begin(), bytes.end());
}

}  // namespace

void EffectTree::set(std::string_view settings) {
  std::string words(settings);
  std::ranges::replace(words, '\n', ' ');
  for (const std::string& word : split(words, ' ')) {
    const std::size_t equals = word.find('=');
    std::vector<std::string> path = split(word.substr(0, equals), '/');
    if (name == "Node" && path.size() > 1 && path[0] != "GpuParticles") path[0] += "Values";
    EffectTree* tree = this;
    for (const std::string& step : path) tree = &child_of(*tree, step);
    assign(*tree, word.substr(equals + 1));
  }
}

std::string EffectTree::efkproj() const {
  std::string inner = text;
  for (const EffectTree& child : children) inner += child.efkproj();
  return fmt::format("<{0}>{1}</{0}>\n", name, inner);
}

std::string EffectTree::efkefc() const { return efkefc_of(packed()); }

std::string EffectTree::packed() const {
  StringTable names;
  StringTable values;
  const std::string elements = pack({this, 1}, names, values);
  return as_short(names.count) + names.entries + as_short(values.count) + values.entries + elements;
}

std::string efkefc_of(std::string_view packed_tree) {
  libdeflate_compressor* compressor = libdeflate_alloc_compressor(1);
  std::string chunk(libdeflate_zlib_compress_bound(compressor, packed_tree.size()), 0);
  chunk.resize(libdeflate_zlib_compress(compressor, packed_tree.data(), packed_tree.size(),
                                        chunk.data(), chunk.size()));
  libdeflate_free_compressor(compressor);
  return fmt::format("EFKE{0}INFO{0}EDIT{1}{2}", bytes_of(0),
                     bytes_of(static_cast<std::uint32_t>(chunk.size())), chunk);
}

std::string wedge_efkmodel() {
  std::string file = bytes_of(std::array{1, 1, 3});
  for (const Vec2 corner : {Vec2(-1, -1), Vec2(0, 1), Vec2(1, -1)}) {
    file += bytes_of(std::array{Vec3(corner, 0), Vec3(0, 0, 1), Vec3(0), Vec3(0)});
    file += bytes_of(corner) + bytes_of(UINT32_MAX);
  }
  return file + bytes_of(std::array{1, 0, 1, 2});
}

EffectTree emitter(std::string_view settings, std::vector<EffectTree> children) {
  EffectTree node = {"Node", "", {{"Children", "", std::move(children)}}};
  node.set(settings);
  return node;
}

EffectTree project_of(std::vector<EffectTree> emitters, std::string_view settings) {
  EffectTree project = {
      "EffekseerProject", "", {{"Root", "", {{"Children", "", std::move(emitters)}}}}};
  project.set("ToolVersion=1.53c");
  project.set(settings);
  return project;
}

EffectModel load_effect_text(std::string_view text, const LoadOptions& options) {
  return load_effect(
      ModelBytes{.bytes = as_bytes(text), .name = "spell", .resolver = find_side_file}, options);
}

EffectModel effect_of(std::vector<EffectTree> emitters, std::string_view settings) {
  return load_effect_text(project_of(std::move(emitters), settings).efkproj());
}

EffectTree busy_project() {
  const std::string stream = R"(Common/MaxGeneration/Value=12 Common/GenerationTime=0.5..3
      Common/Life=15..40 Location/Type=1 Location/PVA/Velocity=-0.03..0.03,-0.03..0.03,-0.02..0.02
      Scaling/Type=4 Scaling/SingleEasing/Start=0.1 Scaling/SingleEasing/End=0.3..0.6
      Rotation/Type=1 Rotation/PVA/Velocity=-4..4,0,-4..4 )";
  const std::string trail = R"(Common/MaxGeneration/Infinite=True Common/Life=12
      Common/LocationEffectType=1 Common/RotationEffectType=1 Common/ScaleEffectType=1 )";
  return project_of(
      {
          emitter(stream + R"(Drawing/Type=5 Drawing/Model/Model=wedge.fbx Drawing/Model/Culling=2
          RendererCommon/AlphaBlend=0 RendererCommon/Material=7)"),
          emitter(stream + R"(RendererCommon/ColorTexture=sheet.png RendererCommon/UV=3
          RendererCommon/UVScroll/Size=2,2 RendererCommon/UVScroll/Speed=0.1,0
          RendererCommon/FadeOutType=1 RendererCommon/FadeOut/Frame=20 Drawing/Sprite/Billboard=3
          LocationAbs/LocalForceField1/Type=1)"),
          emitter(stream + R"(Drawing/Type=4 RendererCommon/AlphaBlend=2
          Drawing/Ring/CenterColor_Fixed=255,120,30,200 GenerationLocation/Type=3
          GenerationLocation/Circle/Radius=0.5 LocationAbs/Type=2
          LocationAbs/AttractiveForce/Force=0.002)"),
          emitter(stream +
                  R"(RendererCommon/AlphaBlend=3 Drawing/Sprite/ColorAll_Fixed=90,160,40,255
          Drawing/Sprite/Billboard=1 GenerationLocation/Type=4
          GenerationLocation/Line/PositionEnd=0.5,0.5,0)"),
          emitter(stream + R"(RendererCommon/AlphaBlend=4 Drawing/Sprite/ColorAll=3
          Drawing/Sprite/ColorAll_FCurve/FCurve/Keys/R/Key0/Value=20
          Drawing/Sprite/ColorAll_FCurve/FCurve/Keys/R/Key1/Frame=100
          Drawing/Sprite/ColorAll_FCurve/FCurve/Keys/R/Key1/Value=255)"),
          emitter(stream + "Common/MaxGeneration/Value=3 Drawing/Type=0 LocationAbs/Type=1 "
                           "LocationAbs/Gravity/Gravity=0,-0.001,0",
                  {emitter(trail + "Drawing/Type=3 Drawing/Ribbon/ColorAll_Fixed=40,90,255,160"),
                   emitter(trail + R"(Drawing/Type=6 Drawing/Track/SplineDivision=3
                   RendererCommon/AlphaBlend=2 Drawing/Track/ColorLeft_Fixed=0,255,0,0)")}),
      },
      "EndFrame=45");
}

}  // namespace spinney::test
