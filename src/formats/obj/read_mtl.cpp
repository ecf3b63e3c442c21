#include "formats/obj/read_mtl.hpp"

#include <algorithm>
#include <utility>

#include "core/load_guard.hpp"
#include "core/text.hpp"
#include "formats/common/encoding.hpp"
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

/// A map's statement: options, and then the picture's name.
struct MapStatement {
  std::string picture{};
  Vec2 scale{1};
  Vec2 offset{0};
  bool clamps = false;
  float bump = 1;
  std::size_t channel = std::string_view::npos;

  void lay_out(TextureMap& map) const {
    if (picture.empty()) return;
    if (clamps) map.sampler = {Wrap::clamp, Wrap::clamp};
    set_uv_transform(map, scale, offset);
  }
};

/// Pictures are named from the library's folder. Of a path on the author's drive, the longest end
/// that is there will be taken.
std::string in_folder(std::string_view name, std::string_view folder) {
  const bool is_quoted = name.size() > 1 && name.starts_with('"') && name.ends_with('"');
  std::string path(is_quoted ? name.substr(1, name.size() - 2) : name);
  if (path.empty()) return path;
  return path.insert(is_absolute_path(path) ? path.find_last_of("/\\") + 1 : 0, folder);
}

MapStatement read_map(const Statements& statements, std::initializer_list<const char*> keywords,
                      std::string_view folder) {
  const auto* keyword =
      std::ranges::find_if(keywords, [&](const char* word) { return statements.contains(word); });
  if (keyword == keywords.end()) return {};
  std::string_view words = statements.find(*keyword)->second;
  MapStatement map;
  // Some exporters put this option last.
  if (const std::size_t at = words.rfind(" -bm "); at != std::string_view::npos) {
    if (const std::optional<float> bump = to_number(without_blanks_around(words.substr(at + 4)))) {
      map.bump = *bump;
      words = without_blanks_around(words.substr(0, at));
    }
  }
  while (words.starts_with('-') && words.find_first_of(" \t") != std::string_view::npos) {
    const std::string option = to_lower(take_word(words));
    const std::vector<float> numbers = take_numbers(words);
    const std::string word = to_lower(numbers.empty() ? take_word(words) : "");
    if (option == "-clamp") map.clamps = word == "on";
    if (option == "-imfchan" && word.size() == 1) map.channel = std::string_view("rgbm").find(word);
    if (option == "-bm" && !numbers.empty()) map.bump = numbers[0];
    for (std::size_t i = 0; i < std::min<std::size_t>(numbers.size(), 2); ++i) {
      if (option == "-s") map.scale[static_cast<int>(i)] = numbers[i];
      if (option == "-o") map.offset[static_cast<int>(i)] = numbers[i];
    }
  }
  map.picture = in_folder(words, folder);
  return map;
}

void read_physical(const Statements& statements, std::string_view folder, SourceMaterial& source) {
  Material& material = source.material;
  const auto read = [&](const char* number, const char* keyword, float& factor,
                        ChannelPicture& picture) {
    const MapStatement map = read_map(statements, {keyword}, folder);
    if (map.picture.empty() && !statements.contains(number)) return;
    source.make_physical();
    material.shininess = Material().shininess;
    if (!map.picture.empty()) factor = 1;
    read_number(statements, number, 1, factor);
    if (map.picture.empty()) return;
    if (factor == 0) factor = 1;  // Or the map would do nothing.
    picture.name = map.picture;
    if (map.channel != std::string_view::npos) picture.channel = static_cast<int>(map.channel);
    map.lay_out(material.metallic_roughness_map);
  };
  read("pm", "map_pm", material.metallic, source.metallic_picture);
  read("pr", "map_pr", material.roughness, source.roughness_picture);
}

SourceMaterial to_material(const Statements& statements, std::string_view folder) {
  SourceMaterial source;
  Material& material = source.material;
  material.name = statements.at("newmtl");
  const MapStatement opacity = read_map(statements, {"map_d"}, folder);
  source.opacity_picture = opacity.picture;
  opacity.lay_out(material.base_color_map);
  const auto read = [&](MapSlot slot, std::initializer_list<const char*> keywords) {
    const MapStatement map = read_map(statements, keywords, folder);
    source.pictures[slot] = map.picture;
    map.lay_out(material.*map_fields[slot].member);
    return map.bump;
  };
  read(base_color_slot, {"map_kd"});
  read(specular_color_slot, {"map_ks"});
  read(emissive_slot, {"map_ke", "map_emissive"});
  material.normal_scale = read(normal_slot, {"norm", "map_kn", "map_norm", "map_bump", "bump"});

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
  read_physical(statements, folder, source);
  return source;
}

}  // namespace

std::vector<SourceMaterial> read_mtl(Bytes file, std::string_view folder) {
  std::vector<SourceMaterial> materials;
  Statements statements;
  const auto finish_material = [&] {
    if (statements.empty()) return;
    claim_memory(2 * sizeof(SourceMaterial));
    materials.push_back(to_material(std::exchange(statements, {}), folder));
  };
  std::string storage;
  TextLines lines(to_utf8(as_text(file), storage));
  for (std::string_view line = lines.next(); !line.empty(); line = lines.next()) {
    const std::string keyword = to_lower(take_word(line));
    if (keyword == "newmtl") finish_material();
    if (keyword == "newmtl" || !statements.empty()) statements[keyword] = without_remark(line);
  }
  finish_material();
  return materials;
}

/// A line is one name with spaces in it, or several names. Failing both, a renamed pair of files
/// still shares its stem.
MtlFiles::MtlFiles(std::span<const std::string> lines, const std::filesystem::path& model,
                   const UriReader& uris, std::vector<std::string>& warnings) {
  std::map<std::string, std::string> failures;
  const auto failure_of = [&](const std::string& name) -> const std::string& {
    const auto [entry, is_new] = failures.try_emplace(name);
    try {
      if (is_new) add_file(name, uris, warnings);
    } catch (const Error& error) {
      entry->second = error.what();
    }
    return entry->second;
  };
  for (const std::string& line : lines) {
    cancellation_point();
    const std::string& failure = failure_of(line);
    bool is_found = failure.empty();
    for (std::string_view words = is_found ? std::string_view() : line; !words.empty();) {
      is_found |= failure_of(std::string(take_word(words))).empty();
    }
    if (is_found) continue;
    const std::string twin = model.stem().string() + ".mtl";
    warnings.push_back(
        failure_of(twin).empty()
            ? fmt::format("{}; using \"{}\"", failure, twin)
            : fmt::format("{}; the model is drawn without these materials", failure));
  }
}

void MtlFiles::add_file(const std::string& name, const UriReader& uris,
                        std::vector<std::string>& warnings) {
  std::string remark;
  const SharedBytes file = uris.read(name, remark);
  if (!remark.empty()) warnings.push_back(remark);
  const std::string folder = remark.empty() ? name.substr(0, name.find_last_of("/\\") + 1) : "";
  for (const SourceMaterial& source : read_mtl(file.bytes, folder)) {
    const auto entry = materials_.emplace(source.material.name, source).first;
    by_lower_name_.emplace(to_lower(entry->first), &entry->second);
  }
}

const SourceMaterial* MtlFiles::find(const std::string& name) const {
  if (const auto exact = materials_.find(name); exact != materials_.end()) return &exact->second;
  const auto found = by_lower_name_.find(to_lower(name));
  return found != by_lower_name_.end() ? found->second : nullptr;
}

}  // namespace spinney
