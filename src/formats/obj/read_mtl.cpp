// Assimp goes by the first letters of an MTL keyword, and so takes newer ones for older ones. It
// also drops a map's options. That leaves less to mend than to read.

#include <algorithm>
#include <map>

#include "core/text.hpp"
#include "formats/common/source_material.hpp"
#include "formats/common/text_lines.hpp"

namespace spinney {
namespace {

using Statements = std::map<std::string, std::string, std::less<>>;

/// Takes up to three numbers off the front.
std::vector<float> take_numbers(std::string_view& words) {
  std::vector<float> numbers;
  for (std::string_view rest = words; numbers.size() < 3; words = rest) {
    const std::optional<float> number = to_number(take_word(rest));
    if (!number) break;
    numbers.push_back(*number);
  }
  return numbers;
}

std::vector<float> numbers_of(const Statements& statements, std::string_view keyword) {
  const auto found = statements.find(keyword);
  std::string_view words = found != statements.end() ? found->second : std::string_view();
  if (words.starts_with("-halo")) take_word(words);
  return take_numbers(words);
}

void read_number(const Statements& statements, std::string_view keyword, float most, float& field) {
  const std::vector<float> numbers = numbers_of(statements, keyword);
  if (!numbers.empty()) field = std::clamp(numbers[0], 0.0f, most);
}

void read_color(const Statements& statements, std::string_view keyword, Color& field) {
  std::vector<float> numbers = numbers_of(statements, keyword);
  if (numbers.empty()) return;
  numbers.resize(3, numbers.front());
  field = from_encoded({numbers[0], numbers[1], numbers[2]});
}

/// Returns the picture's name, which follows the options.
std::string read_map(const Statements& statements, std::initializer_list<const char*> keywords,
                     TextureMap& map) {
  const auto* keyword =
      std::ranges::find_if(keywords, [&](const char* word) { return statements.contains(word); });
  if (keyword == keywords.end()) return {};
  std::string_view words = statements.find(*keyword)->second;
  Vec2 scale(1);
  Vec2 offset(0);
  while (words.starts_with('-') && words.find_first_of(" \t") != std::string_view::npos) {
    const std::string option = to_lower(take_word(words));
    const std::vector<float> numbers = take_numbers(words);
    const std::string word = to_lower(numbers.empty() ? take_word(words) : "");
    if (option == "-clamp" && word == "on") map.sampler = {Wrap::clamp, Wrap::clamp};
    for (std::size_t i = 0; i < std::min<std::size_t>(numbers.size(), 2); ++i) {
      if (option == "-s") scale[static_cast<int>(i)] = numbers[i];
      if (option == "-o") offset[static_cast<int>(i)] = numbers[i];
    }
  }
  set_uv_transform(map, scale, offset);
  const bool is_quoted = words.size() > 1 && words.starts_with('"') && words.ends_with('"');
  return std::string(is_quoted ? words.substr(1, words.size() - 2) : words);
}

SourceMaterial to_material(const Statements& statements) {
  SourceMaterial source;
  Material& material = source.material;
  material.name = statements.at("newmtl");
  source.opacity_picture = read_map(statements, {"map_d"}, material.base_color_map);
  const auto read = [&](MapSlot slot, std::initializer_list<const char*> keywords) {
    source.pictures[slot] = read_map(statements, keywords, material.*map_fields[slot].member);
  };
  read(base_color_slot, {"map_kd"});
  read(specular_color_slot, {"map_ks"});
  read(emissive_slot, {"map_ke", "map_emissive"});
  read(normal_slot, {"norm", "map_kn", "map_norm", "map_bump", "bump"});

  if (statements.contains("map_kd")) material.base_color = {1, 1, 1};
  if (statements.contains("map_ks")) material.specular_color = {1, 1, 1};
  read_color(statements, "kd", material.base_color);
  read_color(statements, "ks", material.specular_color);
  read_color(statements, "ka", material.ambient_color);
  read_color(statements, "ke", material.emissive);
  read_number(statements, "ns", 10'000, material.shininess);

  // Some exporters mean opacity by Tr, so d decides where there are both.
  float transparency = 0;
  read_number(statements, "tr", 1, transparency);
  material.opacity = 1 - transparency;
  read_number(statements, "d", 1, material.opacity);

  float illumination = 2;
  read_number(statements, "illum", 10, illumination);
  if (illumination < 2) material.specular_color = {0, 0, 0};
  if (statements.contains("pr") || statements.contains("pm")) {
    material.shading = Shading::metallic_roughness;
    material.specular_color = {1, 1, 1};
    material.shininess = Material().shininess;
    read_number(statements, "pr", 1, material.roughness);
    read_number(statements, "pm", 1, material.metallic);
  }
  return source;
}

}  // namespace

std::vector<SourceMaterial> read_mtl(Bytes file) {
  std::vector<Statements> blocks;
  TextLines lines(as_text(file));
  for (std::string_view line = lines.next(); !line.empty(); line = lines.next()) {
    const std::string keyword = to_lower(take_word(line));
    if (keyword == "newmtl") blocks.emplace_back();
    if (!blocks.empty()) blocks.back()[keyword] = without_remark(line);
  }
  std::vector<SourceMaterial> materials(blocks.size());
  std::ranges::transform(blocks, materials.begin(), to_material);
  return materials;
}

}  // namespace spinney
