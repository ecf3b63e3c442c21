// Assimp believes a PLY header's counts, and reads past the end or spins if they are false. So the
// data is measured against them here.

#include <algorithm>
#include <array>
#include <charconv>

#include "core/fail.hpp"
#include "core/text.hpp"
#include "formats/assimp/rewrite.hpp"
#include "formats/common/text_lines.hpp"

namespace spinney {
namespace {

/// Sizes in bytes. Only a list has a count.
struct PlyProperty {
  std::size_t count_size = 0;
  std::size_t size = 0;
};

struct PlyElement {
  std::string name;
  std::size_t count = 0;
  std::vector<PlyProperty> properties{};
};

struct Header {
  std::string text = "ply\n";
  std::string format;
  std::vector<PlyElement> elements;
};

std::size_t to_count(std::string_view word) {
  std::size_t count = 0;
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), count);
  if (error != std::errc() || end != word.data() + word.size()) {
    fail("\"{}\" is not a count", word.substr(0, 40));
  }
  return count;
}

std::size_t size_of(std::string_view type) {
  constexpr std::array<std::string_view, 4> names_by_size = {
      " char uchar int8 uint8 ", " short ushort int16 uint16 ",
      " int uint float int32 uint32 float32 ", " double float64 "};
  for (std::size_t i = 0; i < names_by_size.size(); ++i) {
    if (names_by_size[i].find(fmt::format(" {} ", type)) != std::string_view::npos) return 1u << i;
  }
  fail("\"{}\" is not one of PLY's types", type.substr(0, 40));
}

void take_header_line(std::string_view line, Header& header) {
  const std::string lower = to_lower(line);
  std::string_view words = lower;
  const std::string_view keyword = take_word(words);
  const std::string_view first = take_word(words);
  if (keyword == "comment" && first == "texturefile") {
    header.text += fmt::format("comment TextureFile {}\n", line.substr(line.size() - words.size()));
  } else if (keyword == "format") {
    header.format = first;
    header.text += fmt::format("format {} 1.0\n", first);
  } else if (keyword == "element") {
    header.elements.push_back({std::string(first), to_count(words)});
    header.text += fmt::format("element {} {}\n", first, words);
  } else if (keyword == "property" && !header.elements.empty()) {
    const std::string_view count_type = first == "list" ? take_word(words) : "";
    const std::string_view type = first == "list" ? take_word(words) : first;
    header.elements.back().properties.push_back(
        {count_type.empty() ? 0 : size_of(count_type), size_of(type)});
    header.text += count_type.empty()
                       ? fmt::format("property {} {}\n", type, words)
                       : fmt::format("property list {} {} {}\n", count_type, type, words);
  }
}

Header read_header(TextLines& lines) {
  Header header;
  for (std::string_view line = lines.next(); to_lower(line) != "end_header"; line = lines.next()) {
    if (line.empty()) fail("the file is truncated: its header has no end_header");
    with_place(fmt::format("line {}", lines.number()), [&] { take_header_line(line, header); });
  }
  for (const PlyElement& element : header.elements) {
    if (element.count > 0 && element.properties.empty()) {
      fail("its {} elements have no properties", element.name);
    }
  }
  return header;
}

[[noreturn]] void fail_as_short(const PlyElement& element, std::size_t index) {
  fail("the file is truncated: its header counts {} {} elements, but it holds {}", element.count,
       element.name, index);
}

/// Writes each element on a line of its own, however the file broke them.
std::string rewrite_text(Header header, TextLines& lines) {
  std::string text = std::move(header.text) + "end_header\n";
  std::string_view line;
  for (const PlyElement& element : header.elements) {
    for (std::size_t i = 0; i < element.count; ++i, text.back() = '\n') {
      const auto copy_word = [&] {
        if (line.empty()) line = lines.next();
        if (line.empty()) fail_as_short(element, i);
        const std::string_view word = take_word(line);
        const std::size_t start = text.size();
        (text += word) += ' ';
        std::replace(text.begin() + static_cast<std::ptrdiff_t>(start), text.end(), ',', '.');
        return word;
      };
      for (const PlyProperty& property : element.properties) {
        const std::size_t count = property.count_size > 0 ? to_count(copy_word()) : 1;
        for (std::size_t copied = 0; copied < count; ++copied) copy_word();
      }
    }
  }
  return text;
}

/// The length that the elements take, from the start of `data`.
std::size_t measure_binary(const Header& header, std::string_view data) {
  const bool is_big_endian = header.format == "binary_big_endian";
  std::size_t at = 0;
  for (const PlyElement& element : header.elements) {
    for (std::size_t i = 0; i < element.count; ++i) {
      for (const auto& [count_size, size] : element.properties) {
        if (count_size > data.size() - at) fail_as_short(element, i);
        std::size_t count = count_size > 0 ? 0 : 1;
        for (std::size_t byte = 0; byte < count_size; ++byte) {
          count = count << 8 | static_cast<unsigned char>(
                                   data[at + (is_big_endian ? byte : count_size - 1 - byte)]);
        }
        at += count_size;
        if (count > (data.size() - at) / size) fail_as_short(element, i);
        at += count * size;
      }
    }
  }
  return at;
}

/// A binary header's last line ends as its first does, and the next byte is data, whatever it is.
std::string_view binary_data_of(std::string_view file, std::size_t header_end) {
  const std::string_view first_end = file.substr(file.find_first_of("\r\n"), 2);
  std::string_view data =
      file.substr(std::min(file.find_first_of("\r\n", header_end), file.size()));
  const bool ends_in_two =
      data.starts_with("\r\n") && (first_end == "\r\n" || first_end[0] == '\n');
  data.remove_prefix(std::min<std::size_t>(ends_in_two ? 2 : 1, data.size()));
  return data;
}

}  // namespace

std::string rewrite_ply(Bytes file) {
  constexpr std::size_t longest_header = 1 << 20;
  const std::string start = to_lower(as_text(file).substr(0, longest_header));
  const std::size_t end = start.find("end_header");
  if (end != std::string::npos) {
    TextLines lines(as_text(file).substr(0, end + std::string_view("end_header").size()));
    const Header header = read_header(lines);
    if (header.format == "binary_little_endian" || header.format == "binary_big_endian") {
      const std::string_view data = binary_data_of(as_text(file), end);
      // Assimp drops a line feed at the start of the data, so it is given one to drop.
      return header.text + "end_header\r\n" +
             std::string(data.substr(0, measure_binary(header, data)));
    }
  }
  TextLines lines(as_text(file));
  Header header = read_header(lines);
  if (header.format != "ascii") fail("\"{}\" is not one of PLY's formats", header.format);
  return rewrite_text(std::move(header), lines);
}

}  // namespace spinney
