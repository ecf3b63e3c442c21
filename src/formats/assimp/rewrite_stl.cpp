#include <cstdint>
#include <utility>

#include "core/fail.hpp"
#include "core/text.hpp"
#include "formats/assimp/rewrite.hpp"
#include "formats/common/encoding.hpp"
#include "formats/common/text_lines.hpp"

namespace spinney {
namespace {

constexpr std::size_t count_place = 80;
constexpr std::size_t header_size = 84;
constexpr std::size_t record_size = 50;

std::size_t stated_count(Bytes file) {
  return read_unaligned<std::uint32_t>(file.data() + count_place);
}

/// Many binary files begin with "solid" too, so it goes by the words that a facet has.
bool is_text(Bytes file) {
  std::string storage;
  const std::string start = to_lower(to_utf8(as_text(file).substr(0, 4096), storage));
  return !is_whole_binary_stl(file) && start.find("facet") != std::string::npos &&
         start.find("loop") != std::string::npos;
}

std::string rewrite_binary(Bytes file) {
  if (file.size() < header_size + record_size) fail("this STL file has no triangles");
  const std::size_t room = (file.size() - header_size) / record_size;
  // A writer that streams cannot go back to its header.
  const auto count =
      static_cast<std::uint32_t>(stated_count(file) == 0 ? room : stated_count(file));
  if (count > room) {
    fail("the file is truncated: its header counts {} triangles, but it holds {}", count, room);
  }
  std::string rewritten(as_text(file).substr(0, header_size + count * record_size));
  std::memcpy(&rewritten[count_place], &count, sizeof count);
  return rewritten;
}

class TextWriter {
 public:
  void take_line(std::string_view line) {
    while (!line.empty()) {
      const std::string_view word = take_word(line);
      if (numbers_wanted_ > 0) {
        take_coordinate(word);
        continue;
      }
      const std::string keyword = to_lower(word);
      if (keyword == "solid" && to_lower(line).find("facet normal") == std::string::npos) {
        close_solid();
        name_ = take_word(line);
        return;
      }
      if (keyword == "vertex") numbers_wanted_ = 3;
      if (keyword == "endloop" || keyword == "endfacet") close_facet();
      if (keyword == "endsolid") return;
    }
  }

  [[nodiscard]] std::string finish() {
    if (!corners_.empty() || numbers_wanted_ > 0) fail("the file is truncated inside a facet");
    close_solid();
    if (text_.empty()) fail("this STL file has no triangles");
    return std::move(text_);
  }

 private:
  void take_coordinate(std::string_view word) {
    const std::optional<float> number = to_number(word);
    if (!number) fail("\"{}\" is not a finite number", word.substr(0, 40));
    if (numbers_wanted_-- == 3) corners_.emplace_back("vertex");
    append_number(corners_.back(), *number);
  }

  /// Its normal is left out, since the winding says the same and is more often right.
  void close_facet() {
    for (std::size_t i = 2; i < corners_.size(); ++i) {
      if (!std::exchange(is_in_solid_, true)) text_ += "solid " + name_ + '\n';
      text_ += fmt::format("facet normal 0 0 0\nouter loop\n{}\n{}\n{}\nendloop\nendfacet\n",
                           corners_[0], corners_[i - 1], corners_[i]);
    }
    corners_.clear();
  }

  void close_solid() {
    if (std::exchange(is_in_solid_, false)) text_ += "endsolid\n";
  }

  std::string text_;
  std::string name_;
  std::vector<std::string> corners_;
  int numbers_wanted_ = 0;
  bool is_in_solid_ = false;
};

}  // namespace

bool is_whole_binary_stl(Bytes file) {
  return file.size() > header_size && file.size() == header_size + stated_count(file) * record_size;
}

std::string rewrite_stl(Bytes file) {
  if (!is_text(file)) return rewrite_binary(file);
  TextWriter writer;
  TextLines lines(as_text(file));
  try {
    for (std::string_view line = lines.next(); !line.empty(); line = lines.next()) {
      writer.take_line(line);
    }
  } catch (const Error& error) {
    rethrow_at(fmt::format("line {}", lines.number()), error);
  }
  return writer.finish();
}

}  // namespace spinney
