// A first pass counts each block's vertices. That holds them to the limit before any is read, and
// tells each block what its relative indices count back from, so that all can be parsed at once.

#include "formats/obj/parse.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "core/parallel.hpp"
#include "core/system/huge_pages.hpp"
#include "formats/common/budget.hpp"
#include "formats/common/source_material.hpp"
#include "formats/common/text_lines.hpp"

namespace spinney {
namespace {

/// Of `v`, `vt` and `vn` lines, in the order that a corner names them, and then of `f` lines.
using LineCounts = glm::vec<4, std::size_t>;
constexpr int face_line = 3;

/// Its place in `LineCounts`, or -1.
int counted_kind(std::string_view keyword) {
  if (is_keyword(keyword, "v")) return 0;
  if (is_keyword(keyword, "f")) return face_line;
  if (is_keyword(keyword, "vt")) return 1;
  return is_keyword(keyword, "vn") ? 2 : -1;
}

/// `take_word`, but quicker for the single letters that start most lines.
std::string_view take_keyword(std::string_view& line) {
  if (line.size() < 3 || line[1] != ' ' || is_blank(line[2])) return take_word(line);
  const std::string_view keyword = line.substr(0, 1);
  line.remove_prefix(2);
  return keyword;
}

/// Takes a corner's number off the front, if it is only digits with perhaps a minus sign. Otherwise
/// it returns 0, which is no corner's number either.
std::int64_t take_plain_index(std::string_view& words) {
  constexpr std::size_t max_length = 18;  // It cannot overflow.
  const bool is_negative = words.starts_with('-');
  const std::size_t end = std::min(words.size(), max_length);
  std::size_t at = is_negative ? 1 : 0;
  std::int64_t number = 0;
  for (; at < end && words[at] >= '0' && words[at] <= '9'; ++at) {
    number = 10 * number + (words[at] - '0');
  }
  if (number != 0) words.remove_prefix(at);
  return is_negative ? -number : number;
}

LineCounts count_lines(std::string_view block) {
  LineCounts counts(0);
  for_each_line(block, block, [&](std::string_view line) {
    if (const int kind = counted_kind(take_keyword(line)); kind >= 0) ++counts[kind];
  });
  return counts;
}

/// What a block holds, apart from the values that it writes straight into the mesh.
struct ObjBlock {
  /// Of positions, UVs and normals. The last two may end early.
  std::array<std::vector<std::uint32_t>, 3> indices;
  std::vector<std::uint32_t> face_ends;
  std::vector<Vec3> colors;     ///< Of its own vertices. It may end early.
  std::vector<Vec3> polypaint;  ///< ZBrush's colours, which follow all vertices.
  std::vector<ObjStatement> statements;
};

class BlockParser {
 public:
  BlockParser(const LineCounts& before, const LineCounts& after, const LineCounts& totals,
              PolygonMesh& mesh)
      : first_vertex_(before[0]), so_far_(before), totals_(totals), mesh_(mesh) {
    const std::size_t faces = after[face_line] - before[face_line];
    block_.indices[0].reserve(3 * faces);
    block_.face_ends.reserve(faces);
  }

  void take_line(std::string_view line) {
    const std::string_view keyword = take_keyword(line);
    switch (counted_kind(keyword)) {
      case 0: take_position(line); break;
      case 1: mesh_.uvs[0].values[so_far_[1]++] = take_or_zeros<2>(line); break;
      case 2: mesh_.normals.values[so_far_[2]++] = take_or_zeros<3>(line); break;
      case face_line: take_face(line); break;
      default: take_statement(keyword, line);
    }
  }

  [[nodiscard]] ObjBlock finish() && { return std::move(block_); }

 private:
  void take_position(std::string_view words) {
    std::array<double, 6> numbers{};
    std::size_t count = 0;
    for (; count < numbers.size() && !words.empty() && words[0] != '#'; ++count) {
      std::optional<double> number = take_number(words);
      if (!number) {
        words = words.substr(0, words.find('#'));
        number = take_number(words);
      }
      if (!number) fail("{} is not a number", quoted_word(take_word(words)));
      numbers[count] = *number;
    }
    if (count < 3) fail("a vertex has {} of its 3 coordinates", count);
    // Six are a position and a colour; a fourth alone is a weight, for curves.
    if (count == 6) {
      block_.colors.resize(so_far_[0] - first_vertex_, Vec3(NAN));
      block_.colors.emplace_back(numbers[3], numbers[4], numbers[5]);
    }
    mesh_.positions[so_far_[0]++] = {numbers[0], numbers[1], numbers[2]};
  }

  /// Exporters write "nan" and "-1.#IND" for what they could not compute.
  template <int Count>
  static glm::vec<Count, float> take_or_zeros(std::string_view words) {
    glm::vec<Count, float> values(0);
    for (int i = 0; i < Count; ++i) {
      const double number = take_number(words).value_or(0);
      values[i] = std::isnan(number) ? 0 : static_cast<float>(number);
    }
    return values;
  }

  /// A UV or a normal that is not there is only absent, since exporters number them regardless.
  void add_index(int kind, std::int64_t number) {
    const std::size_t index =
        static_cast<std::size_t>(number) + (number < 0 ? so_far_[kind] : SIZE_MAX);
    const bool is_there = index < totals_[kind];
    if (kind == 0 && !is_there) {
      fail("{}", out_of_range(static_cast<double>(number), number < 0 ? so_far_[0] : totals_[0]));
    }
    if (!is_there) return;
    std::vector<std::uint32_t>& indices = block_.indices[static_cast<std::size_t>(kind)];
    if (kind > 0) indices.resize(block_.indices[0].size() - 1, no_index);
    indices.push_back(static_cast<std::uint32_t>(index));
  }

  void take_corner(std::string_view word) {
    const char* at = word.data();
    const char* end = at + word.size();
    for (int kind = 0; kind < 3 && at < end; ++kind) {
      std::int64_t number = 0;
      const auto [after, error] = std::from_chars(at + (*at == '+' ? 1 : 0), end, number);
      if ((error != std::errc() && kind == 0) || (after < end && *after != '/')) {
        fail("{} is not a corner", quoted_word(word));
      }
      add_index(kind, number);
      at = std::min(after, end - 1) + 1;
    }
  }

  /// Takes a corner that is spelled in the usual way off the front, or else returns false.
  bool take_plain_corner(std::string_view& words) {
    std::string_view rest = words;
    std::array<std::int64_t, 3> numbers = {take_plain_index(rest), 0, 0};
    for (std::size_t kind = 1; kind < numbers.size() && rest.starts_with('/'); ++kind) {
      rest.remove_prefix(1);
      numbers[kind] = take_plain_index(rest);
    }
    if (numbers[0] == 0 || (!rest.empty() && !is_blank(rest[0]))) return false;
    add_index(0, numbers[0]);
    if (numbers[1] != 0) add_index(1, numbers[1]);
    if (numbers[2] != 0) add_index(2, numbers[2]);
    while (!rest.empty() && is_blank(rest[0])) rest.remove_prefix(1);
    words = rest;
    return true;
  }

  void take_face(std::string_view words) {
    bool has_corners = false;
    while (take_plain_corner(words)) has_corners = true;
    if (has_corners && (words.empty() || words[0] == '#')) {
      end_face();
    } else {
      take_corners(words, SIZE_MAX);
    }
  }

  /// Makes faces of at most this size. The segments of a line share their ends.
  void take_corners(std::string_view words, std::size_t face_size) {
    words = words.substr(0, words.find('#'));
    if (words.empty()) fail("it has no corners");
    std::size_t size = 0;
    for (std::string_view last; !words.empty(); ++size) {
      if (size == face_size) {
        end_face();
        size = face_size == 2 ? 1 : 0;
        if (face_size == 2) take_corner(last);
      }
      take_corner(last = take_word(words));
    }
    end_face();
  }

  void end_face() { block_.face_ends.push_back(static_cast<unsigned>(block_.indices[0].size())); }

  /// Eight hexadecimal digits for each vertex: a mask, red, green and blue.
  void take_polypaint(std::string_view digits) {
    for (std::uint32_t word = 0; digits.size() >= 8; digits.remove_prefix(8)) {
      std::from_chars(digits.begin(), digits.begin() + 8, word, 16);
      block_.polypaint.push_back(Vec3(word >> 16 & 255, word >> 8 & 255, word & 255) / 255.0f);
    }
  }

  void take_statement(std::string_view keyword, std::string_view words) {
    using enum ObjStatement::Kind;
    constexpr auto kinds =
        std::to_array<std::pair<std::string_view, ObjStatement::Kind>>({{"o", object},
                                                                        {"g", group},
                                                                        {"usemtl", material},
                                                                        {"mtllib", library},
                                                                        {"s", smoothing},
                                                                        {"cstype", free_form}});
    if (is_keyword(keyword, "l")) take_corners(words, 2);
    if (is_keyword(keyword, "p")) take_corners(words, 1);
    if (keyword == "#MRGB") take_polypaint(words);
    for (const auto& [word, kind] : kinds) {
      if (!is_keyword(keyword, word)) continue;
      block_.statements.push_back(
          {kind, block_.face_ends.size(), std::string(without_remark(words))});
    }
  }

  std::size_t first_vertex_;
  LineCounts so_far_;
  LineCounts totals_;
  PolygonMesh& mesh_;
  ObjBlock block_;
};

void join_faces(std::span<ObjBlock> blocks, ParsedObj& obj) {
  PolygonMesh& mesh = obj.mesh;
  const std::array lists = {&mesh.corners, &mesh.uvs[0].indices, &mesh.normals.indices};
  std::vector<std::size_t> corners_before = {0};
  std::vector<std::size_t> faces_before = {0};
  for (ObjBlock& block : blocks) {
    for (ObjStatement& statement : block.statements) {
      statement.face += faces_before.back();
      obj.statements.push_back(std::move(statement));
    }
    corners_before.push_back(corners_before.back() + block.indices[0].size());
    faces_before.push_back(faces_before.back() + block.face_ends.size());
  }
  resize_large(mesh.face_starts, faces_before.back() + 1);
  for (std::size_t kind = 0; kind < lists.size(); ++kind) {
    const auto has_any = [&](const ObjBlock& block) { return !block.indices[kind].empty(); };
    if (std::ranges::any_of(blocks, has_any)) resize_large(*lists[kind], corners_before.back());
  }
  parallel_for(blocks.size(), [&](std::size_t i) {
    const auto first = static_cast<std::uint32_t>(corners_before[i]);
    std::ranges::transform(blocks[i].face_ends, mesh.face_starts.data() + faces_before[i] + 1,
                           [&](std::uint32_t end) { return first + end; });
    for (std::size_t kind = 0; kind < lists.size(); ++kind) {
      if (lists[kind]->empty()) continue;
      std::vector<std::uint32_t> own = std::move(blocks[i].indices[kind]);
      own.resize(corners_before[i + 1] - corners_before[i], no_index);
      std::ranges::copy(own, lists[kind]->data() + corners_before[i]);
    }
  });
  if (mesh.uvs[0].indices.empty()) mesh.uvs[0].values.clear();
  if (mesh.normals.indices.empty()) mesh.normals.values.clear();
}

void join_colors(std::span<const ObjBlock> blocks, std::span<const LineCounts> before,
                 PolygonMesh& mesh) {
  std::vector<Vec3>& colors = mesh.colors.values;
  std::vector<Vec3> polypaint;
  for (std::size_t i = 0; i < blocks.size(); ++i) {
    polypaint.insert(polypaint.end(), blocks[i].polypaint.begin(), blocks[i].polypaint.end());
    if (blocks[i].colors.empty()) continue;
    colors.resize(mesh.positions.size(), Vec3(NAN));
    std::ranges::copy(blocks[i].colors, &colors[before[i][0]]);
  }
  if (colors.empty() && polypaint.size() == mesh.positions.size()) colors = std::move(polypaint);
  decode_colors(colors);
}

}  // namespace

ParsedObj parse_obj(std::string_view text, const LoadLimits& limits) {
  const std::vector<std::string_view> texts = split_into_blocks(text);
  std::vector<LineCounts> before(texts.size() + 1, LineCounts(0));
  parallel_for(texts.size(), [&](std::size_t i) { before[i + 1] = count_lines(texts[i]); });
  for (std::size_t i = 1; i < before.size(); ++i) before[i] += before[i - 1];
  const LineCounts totals = before.back();
  if (totals[0] == 0) fail("this is not an OBJ model: it has no vertices");
  Budget(limits).spend_geometry(totals[0], 3 * totals[face_line], 0);
  claim_memory(static_cast<double>(totals[1] * sizeof(Vec2) + totals[2] * sizeof(Vec3)));

  ParsedObj obj;
  resize_large(obj.mesh.positions, totals[0]);
  resize_large(obj.mesh.uvs[0].values, totals[1]);
  resize_large(obj.mesh.normals.values, totals[2]);
  std::vector<ObjBlock> blocks(texts.size());
  parallel_step(texts.size(), 0.3, [&](std::size_t i) {
    BlockParser parser(before[i], before[i + 1], totals, obj.mesh);
    for_each_line(texts[i], text, [&](std::string_view line) { parser.take_line(line); });
    blocks[i] = std::move(parser).finish();
    claim_memory(static_cast<double>(blocks[i].statements.size() * sizeof(ObjStatement)));
  });
  join_faces(blocks, obj);
  join_colors(blocks, before, obj.mesh);
  return obj;
}

}  // namespace spinney
