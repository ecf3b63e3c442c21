// A facet's normal is left out, since its winding says the same and is more often right.

#include <algorithm>

#include "core/parallel.hpp"
#include "core/text.hpp"
#include "formats/common/budget.hpp"
#include "formats/common/encoding.hpp"
#include "formats/common/part_builder.hpp"
#include "formats/common/text_lines.hpp"
#include "formats/stl/stl.hpp"

namespace spinney::stl {
namespace {

std::size_t stated_count(Bytes file) {
  return read_unaligned<std::uint32_t>(file.data() + count_place);
}

/// Many binary files begin with "solid" too, so it goes by the words that a facet has.
bool is_text(Bytes file) {
  std::string storage;
  const std::string start = to_lower(to_utf8(as_text(file).substr(0, 4096), storage));
  const auto has = [&](std::string_view word) { return start.find(word) != std::string::npos; };
  return !is_whole_binary(file) &&
         ((has("facet") && has("loop")) || (file.size() < header_size && has("endsolid")));
}

/// A corner is not a vertex yet: in a closed surface, six are joined into one.
void spend_corners(std::size_t count, const LoadLimits& limits) {
  Budget(limits).spend_geometry(0, count, 0);
  claim_memory(static_cast<double>(count * sizeof(DVec3)));
}

/// For each facet, or none. There are two conventions for its spare bits, with five to a channel:
/// - VisCAM's and SolidView's has blue lowest, and the top bit set where there is a colour.
/// - Materialise's has "COLOR=" and the whole part's RGBA in the header, red lowest, and the
///   top bit clear where a facet has its own. MeshLab writes this header but sets the bit.
std::vector<Vec3> read_colors(std::string_view header, std::span<const std::uint16_t> words) {
  const auto is_marked = [](std::uint16_t word) { return word >= 0x8000; };
  const std::size_t tag = header.find("COLOR=");
  const bool is_materialise = tag != std::string_view::npos && tag + 10 <= header.size() &&
                              header.substr(tag + 6, 4) != std::string(4, 0);
  if (!is_materialise && std::ranges::none_of(words, is_marked)) return {};
  const bool are_alike = std::ranges::adjacent_find(words, std::not_equal_to()) == words.end();
  const bool are_unused = are_alike && (words[0] == 0 || words[0] == 0x2020);
  const bool is_meshlabs = header.find("COLOR=\x7f\x7f\x7f MATERIAL=") != std::string_view::npos;
  const bool marks_own =
      !is_materialise || ((is_meshlabs || !are_alike) && std::ranges::all_of(words, is_marked));

  Vec3 overall(200);  // The default material's grey.
  for (int i = 0; is_materialise && i < 3; ++i) {
    overall[i] = static_cast<unsigned char>(header[tag + 6 + static_cast<std::size_t>(i)]);
  }
  std::vector<Vec3> colors(words.size(), overall);
  for (std::size_t i = 0; i < words.size() && !are_unused; ++i) {
    if (is_marked(words[i]) != marks_own) continue;
    const Vec3 fifths(words[i] & 31, words[i] >> 5 & 31, words[i] >> 10 & 31);
    colors[i] = (is_materialise ? fifths : Vec3(fifths.z, fifths.y, fifths.x)) * (255.0f / 31);
  }
  decode_colors(colors, true);
  return colors;
}

PolygonMesh read_binary(Bytes file, const LoadLimits& limits) {
  if (file.size() < header_size) fail("the file is truncated at byte {}", file.size());
  const std::size_t room = (file.size() - header_size) / record_size;
  // A writer that streams cannot go back to its header.
  const std::size_t count = stated_count(file) == 0 ? room : stated_count(file);
  if (count > room) {
    fail("the file is truncated at byte {}: its header counts {} triangles, but it holds {}",
         file.size(), count, room);
  }
  if (count == 0) return {};
  spend_corners(3 * count, limits);
  PolygonMesh mesh;
  mesh.positions.resize(3 * count);
  std::vector<std::uint16_t> words(count);
  parallel_for_in_chunks(count, 16384, [&](std::size_t i) {
    const std::byte* record = file.data() + header_size + i * record_size;
    for (std::size_t corner = 0; corner < 3; ++corner) {
      mesh.positions[3 * i + corner] = read_unaligned<Vec3>(record + (corner + 1) * sizeof(Vec3));
    }
    words[i] = read_unaligned<std::uint16_t>(record + 4 * sizeof(Vec3));
  });
  mesh.make_points();
  mesh.set_face_size(3);
  mesh.colors.values = read_colors(as_text(file).substr(0, count_place), words);
  if (!mesh.colors.values.empty()) mesh.colors.indices = mesh.face_of_each_corner();
  return mesh;
}

/// Some of the facets of a text file.
struct FacetBlock {
  /// A solid starts, or is given a colour.
  struct Change {
    std::size_t face;
    std::optional<std::string> name;
    std::optional<Vec3> color{};
  };

  std::vector<DVec3> positions;
  std::vector<std::uint32_t> face_ends;
  std::vector<Change> changes;
  int numbers_wanted = 0;

  [[nodiscard]] bool is_in_facet() const {
    return positions.size() > (face_ends.empty() ? 0 : face_ends.back());
  }

  void take_line(std::string_view line) {
    while (!line.empty()) {
      if (numbers_wanted > 0) {
        const std::optional<double> number = take_number(line);
        if (!number) fail("{} is not a number", quoted_word(take_word(line)));
        positions.back()[3 - numbers_wanted--] = *number;
      } else if (const std::string_view word = take_word(line); is_keyword(word, "vertex")) {
        positions.emplace_back(0);
        numbers_wanted = 3;
      } else if (is_keyword(word, "endloop") || is_keyword(word, "endfacet")) {
        if (is_in_facet()) face_ends.push_back(static_cast<std::uint32_t>(positions.size()));
      } else {
        take_other(word, line);
      }
    }
  }

  void take_other(std::string_view word, std::string_view& line) {
    const bool starts = is_keyword(word, "solid");
    if (starts || is_keyword(word, "endsolid")) {
      // The name is the rest of the line, unless the whole file is on it.
      constexpr std::size_t longest_name = 256;
      const std::size_t end = to_lower(line.substr(0, longest_name)).find("facet normal");
      const std::string_view name = line.substr(0, std::min(end, longest_name));
      if (starts) changes.push_back({face_ends.size(), std::string(without_blanks_around(name))});
      line.remove_prefix(name.size());
    } else if (is_keyword(word, "color")) {
      Vec3 color;
      for (int i = 0; i < 3; ++i) color[i] = static_cast<float>(take_number(line).value_or(NAN));
      changes.push_back({face_ends.size(), std::nullopt, color});
    }
  }
};

std::vector<FacetBlock> parse_facets(std::string_view text) {
  const std::vector<std::string_view> texts = split_into_blocks(text, [](std::string_view line) {
    return is_keyword(line, "endfacet") || is_keyword(line, "endloop");
  });
  std::vector<FacetBlock> blocks(texts.size());
  parallel_step(texts.size(), 0.3, [&](std::size_t i) {
    for_each_line(texts[i], text, [&](std::string_view line) { blocks[i].take_line(line); });
    claim_memory(static_cast<double>(blocks[i].positions.size() * sizeof(DVec3) +
                                     blocks[i].changes.size() * sizeof(FacetBlock::Change)));
    if (!blocks[i].is_in_facet()) return;
    fail("{}: the file is truncated inside a facet", line_of(&texts[i].back(), text));
  });
  return blocks;
}

/// Each solid is an object.
PolygonMesh read_text(std::string_view text, const LoadLimits& limits,
                      std::vector<MeshObject>& objects) {
  PolygonMesh mesh;
  std::vector<Vec3> palette = {Vec3(NAN)};
  std::vector<std::uint32_t> face_colors;
  std::uint32_t color = 0;
  const auto assign_up_to = [&](std::size_t face) {
    mesh.objects.resize(face, static_cast<std::uint32_t>(objects.size() - 1));
    face_colors.resize(face, color);
  };
  std::vector<FacetBlock> blocks = parse_facets(text);
  std::size_t corners = 0;
  for (const FacetBlock& block : blocks) corners += block.positions.size();
  spend_corners(corners, limits);
  mesh.positions.reserve(corners);
  std::vector<std::uint32_t> starts = {0};
  for (FacetBlock& block : blocks) {
    for (const auto& [face, name, new_color] : block.changes) {
      assign_up_to(starts.size() - 1 + face);
      if (name && !mesh.objects.empty() && mesh.objects.back() + 1 == objects.size()) {
        objects.emplace_back();
      }
      if (name) objects.back().name = *name;
      color = new_color ? static_cast<std::uint32_t>(palette.size()) : 0;
      if (new_color) palette.push_back(*new_color);
    }
    const auto first = static_cast<std::uint32_t>(mesh.positions.size());
    for (const std::uint32_t end : block.face_ends) starts.push_back(first + end);
    mesh.positions.insert(mesh.positions.end(), block.positions.begin(), block.positions.end());
    block = {};
  }
  assign_up_to(starts.size() - 1);
  mesh.make_points();
  mesh.face_starts = std::move(starts);
  if (palette.size() == 1) return mesh;
  decode_colors(palette);
  mesh.colors = {std::move(palette), mesh.face_of_each_corner()};
  for (std::uint32_t& i : mesh.colors.indices) i = face_colors[i] == 0 ? no_index : face_colors[i];
  return mesh;
}

}  // namespace

bool is_whole_binary(Bytes file) {
  return file.size() > header_size && file.size() == header_size + stated_count(file) * record_size;
}

ModelData read_model(const ReadRequest& request) {
  const Bytes file = request.file.bytes;
  const LoadLimits& limits = request.options.limits;
  std::vector<MeshObject> objects(1);
  std::string storage;
  PolygonMesh mesh = is_text(file) ? read_text(to_utf8(as_text(file), storage), limits, objects)
                                   : read_binary(file, limits);
  if (mesh.corners.empty()) fail("this STL file has no triangles");
  mesh.default_smoothing = smoothing::flat;
  return model_of_mesh(std::move(mesh), objects, {}, request);
}

}  // namespace spinney::stl
