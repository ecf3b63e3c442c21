#include <algorithm>
#include <array>
#include <utility>

#include "core/fail.hpp"
#include "core/text.hpp"
#include "formats/assimp/rewrite.hpp"
#include "formats/common/text_lines.hpp"

namespace spinney {
namespace {

std::string_view without_comment(std::string_view words) {
  return without_blanks_around(words.substr(0, words.find('#')));
}

/// What only the whole file tells. Where one matters, the file is written a second time.
struct ScanResult {
  bool some_have_color = false;
  bool some_lack_color = false;
  bool has_corners = false;
  bool has_names = false;
  Box bounds;
};

struct Plan {
  bool adds_colors = false;  ///< Assimp wants a colour on every vertex or on none.
  bool drops_names = false;  ///< It takes only a file without any for a point cloud.
  DVec3 origin{0};

  bool operator==(const Plan&) const = default;
};

Plan plan_for(const ScanResult& found) {
  constexpr double farthest = 256;  // In sizes: it costs 8 of a float's 24 bits.
  const DVec3 middle = found.bounds.center();
  const bool is_far = glm::length(middle) > farthest * glm::length(found.bounds.size());
  return {found.some_have_color && found.some_lack_color, found.has_names && !found.has_corners,
          is_far ? middle : DVec3(0)};
}

/// Assimp passes over a vertex that it does not understand, which shifts every later index.
void append_position(std::string_view words, const Plan& plan, ScanResult& found,
                     std::string& text) {
  std::array<double, 6> numbers{};
  std::size_t count = 0;
  for (; count < numbers.size() && !words.empty(); ++count) {
    const std::string_view word = take_word(words);
    const std::optional<double> number = to_double(word);
    if (!number) fail("\"{}\" is not a finite number", word.substr(0, 40));
    numbers[count] = *number - (count < 3 ? plan.origin[static_cast<int>(count)] : 0);
  }
  if (count < 3) fail("a vertex has {} of its 3 coordinates", count);
  // Six are a position and a colour; a fourth alone is a weight, for curves.
  for (const double number : std::span(numbers).first(count == 6 ? 6 : 3)) {
    append_number(text, static_cast<float>(number));
  }
  found.bounds.include(DVec3(numbers[0], numbers[1], numbers[2]));
  (count == 6 ? found.some_have_color : found.some_lack_color) = true;
  if (count != 6 && plan.adds_colors) text += " 1 1 1";
}

/// Exporters write "nan" and "-1.#IND" for what they could not compute.
void append_or_zeros(std::string_view words, int count, std::string& text) {
  for (int i = 0; i < count; ++i) append_number(text, to_number(take_word(words)).value_or(0));
}

void append_corners(std::string_view words, std::string& text) {
  if (words.empty()) fail("it has no corners");
  while (!words.empty()) {
    std::string_view word = take_word(words);
    while (word.ends_with('/')) word.remove_suffix(1);
    const auto is_part_of_index = [](char letter) {
      return (letter >= '/' && letter <= '9') || letter == '-';
    };
    if (!std::ranges::all_of(word, is_part_of_index)) {
      fail("\"{}\" is not a corner", word.substr(0, 40));
    }
    (text += ' ') += word;
  }
}

class ObjRewriter {
 public:
  ObjRewriter(Bytes file, const Plan& plan) : plan_(plan) {
    rewritten_.origin = plan.origin;
    rewritten_.text.reserve(file.size() + rewritten_.text.size());
    TextLines lines(as_text(file));
    try {
      for (std::string_view line = lines.next(); !line.empty(); line = lines.next()) {
        const std::string keyword = to_lower(take_word(line));
        append_line(keyword, line);
      }
    } catch (const Error& error) {
      rethrow_at(fmt::format("line {}", lines.number()), error);
    }
  }

  [[nodiscard]] const ScanResult& findings() const { return found_; }
  [[nodiscard]] RewrittenObj take() { return std::move(rewritten_); }

 private:
  void append_line(const std::string& keyword, std::string_view words) {
    std::string& text = rewritten_.text;
    if (keyword == "v") {
      append_position(without_comment(words), plan_, found_, text += keyword);
    } else if (keyword == "vt" || keyword == "vn") {
      append_or_zeros(words, keyword == "vt" ? 2 : 3, text += keyword);
    } else if (keyword == "f" || keyword == "l" || keyword == "p") {
      // Assimp would give the first faces the first material that is named after them.
      if (!std::exchange(has_material_, true)) text += fmt::format("usemtl {}\n", no_obj_material);
      found_.has_corners = true;
      append_corners(without_comment(words), text += keyword);
    } else if ((keyword == "o" || keyword == "g" || keyword == "usemtl") && !plan_.drops_names) {
      found_.has_names = true;
      has_material_ |= keyword == "usemtl";
      text += fmt::format("{} {}", keyword, words.empty() ? "default" : without_remark(words));
    } else {
      if (keyword == "mtllib") rewritten_.libraries.emplace_back(without_remark(words));
      return;
    }
    text += '\n';
  }

  Plan plan_;
  ScanResult found_;
  bool has_material_ = false;
  RewrittenObj rewritten_{"# Assimp refuses a file that is very short.\n", {}};
};

}  // namespace

RewrittenObj rewrite_obj(Bytes file) {
  ObjRewriter first(file, {});
  if (first.findings().bounds.empty()) fail("this is not an OBJ model: it has no vertices");
  const Plan plan = plan_for(first.findings());
  return plan == Plan() ? first.take() : ObjRewriter(file, plan).take();
}

}  // namespace spinney
