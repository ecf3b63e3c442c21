// A keyword, three counts, a line for each vertex and a line for each face. Letters before "OFF"
// say what a vertex has after its position: N a normal, C a colour and ST a UV, in that order.

#include "formats/off/read.hpp"

#include <algorithm>
#include <cmath>

#include "core/text.hpp"
#include "formats/common/budget.hpp"
#include "formats/common/encoding.hpp"
#include "formats/common/number_table.hpp"
#include "formats/common/part_builder.hpp"
#include "formats/common/text_lines.hpp"

namespace spinney::off {
namespace {

using Numbers = std::span<const double>;

struct Keyword {
  std::size_t length = 0;  ///< 0 if there is none, which the format allows.
  bool has_uvs = false;
  bool has_colors = false;
  bool has_normals = false;
  bool is_homogeneous = false;
  bool states_dimension = false;
};

Keyword keyword_of(std::string_view text) {
  const std::size_t end = to_lower(text.substr(0, 9)).find("off");
  const std::string_view letters = text.substr(0, end);
  constexpr std::size_t none = std::string_view::npos;
  if (end == none || letters.find_first_not_of("STCN4stcn") != none) return {};
  const auto has = [&](const char* any) { return letters.find_first_of(any) != none; };
  const bool states_dimension = letters.ends_with('n') && text[end] == 'O';
  return {.length = end + 3,
          .has_uvs = has("Ss"),
          .has_colors = has("Cc"),
          .has_normals = has(states_dimension ? "N" : "Nn"),
          .is_homogeneous = has("4"),
          .states_dimension = states_dimension};
}

/// The numbers of a text file, in turn. What is left on a record's line is its colour.
class TextSource {
 public:
  TextSource(std::string_view body, std::string_view text) : table_(body, text) {}

  [[nodiscard]] std::string place() const { return table_.line_of_number(next_ - 1); }

  Numbers take(std::size_t count, bool /*are_integers*/) {
    if (count > size() - next_) {
      table_.blame_bad_word();
      fail("{}: the file is truncated", table_.line_of_number(size()));
    }
    return table_.numbers().subspan(std::exchange(next_, next_ + count), count);
  }

  /// The count of edges means nothing, and some writers leave it out.
  void end_header(std::size_t records) {
    take(std::min<std::size_t>(left_on_line(), 1), true);
    has_lines_ = left_on_line() == 0 && table_.row_count() - line_ >= records;
  }

  /// `stated` is how many more numbers the keyword gives a vertex.
  Numbers take_vertex_rest(std::size_t stated) {
    return take(has_lines_ ? left_on_line() : stated, false);
  }
  Numbers take_face_color() { return take_vertex_rest(0); }

 private:
  [[nodiscard]] std::size_t size() const { return table_.numbers().size(); }

  std::size_t left_on_line() {
    while (table_.row_starts()[line_] < next_) ++line_;
    return table_.row_starts()[line_] - next_;
  }

  NumberTable table_;
  std::size_t next_ = 0;
  std::size_t line_ = 0;
  bool has_lines_ = false;
};

/// Likewise from big-endian words. A face's colour has a count before it.
class BinarySource {
 public:
  BinarySource(Bytes file, std::size_t start) : file_(file), next_(start) {}

  [[nodiscard]] std::string place() const { return fmt::format("byte {}", next_); }

  /// They are good until the next call.
  Numbers take(std::size_t count, bool are_integers) {
    if (count > (file_.size() - next_) / 4) fail("the file is truncated at byte {}", file_.size());
    taken_.resize(count);
    for (double& number : taken_) {
      const std::byte* word = &file_[std::exchange(next_, next_ + 4)];
      number = are_integers ? static_cast<double>(read_unaligned<std::int32_t>(word, true))
                            : read_unaligned<float>(word, true);
    }
    return taken_;
  }

  void end_header(std::size_t /*records*/) { take(1, true); }
  Numbers take_vertex_rest(std::size_t stated) { return take(stated, false); }
  Numbers take_face_color() {
    return take(static_cast<std::size_t>(std::max(take(1, true)[0], 0.0)), false);
  }

 private:
  Bytes file_;
  std::size_t next_;
  std::vector<double> taken_;
};

template <class Source>
class MeshReader {
 public:
  MeshReader(Source source, const Keyword& keyword)
      : source_(std::move(source)), keyword_(keyword) {}

  [[nodiscard]] PolygonMesh read(std::size_t file_size, const LoadLimits& limits) && {
    if (keyword_.states_dimension && take_count() != 3) fail("it has other than 3 dimensions");
    const std::size_t vertices = take_count();
    const std::size_t faces = take_count();
    // What the file has no room for is a truncation, which has a better message.
    if (vertices + faces > file_size) source_.take(SIZE_MAX, true);
    Budget(limits).spend_geometry(vertices, 3 * faces, 0);
    source_.end_header(vertices + faces);
    mesh_.positions.reserve(vertices);
    for (std::size_t i = 0; i < vertices; ++i) read_vertex();
    for (std::size_t i = 0; i < faces; ++i) read_face();
    if (mesh_.corners.empty()) mesh_.make_points();
    settle_colors();
    return std::move(mesh_);
  }

 private:
  std::size_t take_count() {
    const double count = source_.take(1, true)[0];
    if (!(count >= 0 && count < 0x1p53 && count == std::floor(count))) {
      fail("{}: {} is not a count", source_.place(), count);
    }
    return static_cast<std::size_t>(count);
  }

  static Vec3 to_vector(Numbers three) { return {three[0], three[1], three[2]}; }

  /// Each may be in bytes or in fractions.
  static Vec3 to_color(Numbers numbers) {
    return to_vector(numbers) / (std::ranges::max(numbers) > 1.5 ? 255.0f : 1.0f);
  }

  /// Some writers give colours without saying so, and most leave alpha out.
  void read_vertex() {
    const Numbers place = source_.take(keyword_.is_homogeneous ? 4 : 3, false);
    mesh_.positions.push_back(DVec3(place[0], place[1], place[2]) /
                              (keyword_.is_homogeneous ? place[3] : 1));
    const auto add = [&](auto& attribute, const auto& value, float absent) {
      attribute.values.resize(mesh_.positions.size() - 1, std::decay_t<decltype(value)>(absent));
      attribute.values.push_back(value);
    };
    Numbers rest =
        source_.take_vertex_rest((keyword_.has_normals ? 3u : 0) + (keyword_.has_colors ? 4 : 0) +
                                 (keyword_.has_uvs ? 2 : 0));
    if (keyword_.has_normals && rest.size() >= 3) {
      // MeshLab puts it after the colour.
      const auto error = [](Numbers three) { return std::abs(glm::length(to_vector(three)) - 1); };
      const bool is_last = !keyword_.has_uvs && error(rest.last(3)) + 0.01f < error(rest);
      add(mesh_.normals, to_vector(is_last ? rest.last(3) : rest), 0);
      rest = is_last ? rest.first(rest.size() - 3) : rest.subspan(3);
    }
    if (keyword_.has_uvs && rest.size() >= 2) {
      add(mesh_.uvs[0], Vec2(rest[rest.size() - 2], rest.back()), 0);
      rest = rest.first(rest.size() - 2);
    }
    if (rest.size() >= 3) add(mesh_.colors, to_color(rest), NAN);
  }

  /// One number alone after a face is an index into a palette that the file does not hold.
  void read_face() {
    for (const double index : source_.take(take_count(), true)) {
      mesh_.corners.push_back(index_below(index, mesh_.positions.size()));
      if (mesh_.corners.back() != no_index) continue;
      fail("{}: {}", source_.place(), out_of_range(index, mesh_.positions.size()));
    }
    if (const Numbers color = source_.take_face_color(); color.size() >= 3) {
      face_colors_.resize(mesh_.face_count(), Vec3(NAN));
      face_colors_.push_back(to_color(color));
    }
    mesh_.end_face();
  }

  void settle_colors() {
    const std::vector<Vec3>& own = mesh_.colors.values;
    if (prefers_face_colors(own, face_colors_)) {
      mesh_.colors = {std::move(face_colors_), mesh_.face_of_each_corner()};
      for (std::uint32_t& index : mesh_.colors.indices) {
        if (index < own.size() && std::isnan(own[index].r)) index = no_index;
      }
    }
    decode_colors(mesh_.colors.values);
  }

  Source source_;
  Keyword keyword_;
  PolygonMesh mesh_;
  std::vector<Vec3> face_colors_;
};

PolygonMesh read_mesh(Bytes file, const LoadLimits& limits) {
  const std::string_view raw = as_text(file);
  const std::string_view first_line = raw.substr(0, raw.find('\n'));
  if (const Keyword keyword = keyword_of(raw);
      keyword.length > 0 && first_line.substr(keyword.length).starts_with(" BINARY")) {
    return MeshReader(BinarySource(file, std::min(first_line.size() + 1, raw.size())), keyword)
        .read(file.size(), limits);
  }
  std::string storage;
  const std::string_view text = to_utf8(raw, storage);
  TextLines lines(text);
  while (lines.next().starts_with('#')) continue;
  const std::string_view start = without_blanks_around({lines.start(), text.data() + text.size()});
  const Keyword keyword = keyword_of(start);
  // ModelNet's counts follow the keyword with no space.
  return MeshReader(TextSource(start.substr(keyword.length), text), keyword)
      .read(file.size(), limits);
}

}  // namespace

bool starts_with_keyword(std::string_view text) {
  const std::size_t length = keyword_of(text).length;
  const std::string_view rest = without_blanks_around(text.substr(length));
  return length > 0 && (rest.find_first_of("#0123456789") == 0 || rest.starts_with("binary"));
}

ModelData read_model(const ReadRequest& request) {
  return model_of_mesh(read_mesh(request.file.bytes, request.options.limits),
                       std::vector<MeshObject>(1), {}, request);
}

}  // namespace spinney::off
