#include "formats/ply/header.hpp"

#include <array>
#include <charconv>

#include "core/text.hpp"
#include "formats/common/encoding.hpp"
#include "formats/common/text_lines.hpp"

namespace spinney::ply {
namespace {

std::size_t to_count(std::string_view word) {
  std::size_t count = 0;
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), count);
  if (error != std::errc() || end != word.data() + word.size()) {
    fail("{} is not a count", quoted_word(word));
  }
  return count;
}

Type to_type(std::string_view word) {
  constexpr std::array<std::array<std::string_view, 2>, 10> names = {{{"char", "int8"},
                                                                      {"uchar", "uint8"},
                                                                      {"short", "int16"},
                                                                      {"ushort", "uint16"},
                                                                      {"int", "int32"},
                                                                      {"uint", "uint32"},
                                                                      {"int64", "int64"},
                                                                      {"uint64", "uint64"},
                                                                      {"float", "float32"},
                                                                      {"double", "float64"}}};
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (is_keyword(word, names[i][0]) || is_keyword(word, names[i][1])) return static_cast<Type>(i);
  }
  fail("{} is not one of PLY's types", quoted_word(word));
}

Header::Encoding to_encoding(std::string_view word) {
  if (is_keyword(word, "binary_little_endian")) return Header::Encoding::little_endian;
  if (is_keyword(word, "binary_big_endian")) return Header::Encoding::big_endian;
  if (!is_keyword(word, "ascii")) fail("{} is not one of PLY's formats", quoted_word(word));
  return Header::Encoding::ascii;
}

void take_line(std::string_view keyword, std::string_view words, Header& header) {
  const std::string_view first = take_word(words);
  if (is_keyword(keyword, "comment") && is_keyword(first, "texturefile")) {
    header.textures.push_back(repair_utf8(words));
  } else if (is_keyword(keyword, "format")) {
    header.encoding = to_encoding(first);
  } else if (is_keyword(keyword, "element")) {
    header.elements.push_back({to_lower(first), to_count(take_word(words))});
  } else if (is_keyword(keyword, "property") && !header.elements.empty()) {
    const bool is_list = is_keyword(first, "list");
    const auto count_type = is_list ? std::optional(to_type(take_word(words))) : std::nullopt;
    const Type type = to_type(is_list ? take_word(words) : first);
    header.elements.back().properties.push_back({to_lower(words), type, count_type});
  }
}

/// The header's last line ends as its first does, and the next byte is data, whatever it is.
std::string_view body_after(const char* last_line, std::string_view file) {
  const std::string_view first_end =
      file.substr(std::min(file.find_first_of("\r\n"), file.size()), 2);
  const auto start = static_cast<std::size_t>(last_line - file.data());
  std::string_view body = file.substr(std::min(file.find_first_of("\r\n", start), file.size()));
  const bool ends_in_two =
      body.starts_with("\r\n") && (first_end == "\r\n" || first_end[0] == '\n');
  body.remove_prefix(std::min<std::size_t>(ends_in_two ? 2 : 1, body.size()));
  return body;
}

}  // namespace

Header read_header(std::string_view file) {
  constexpr std::size_t longest_header = 1 << 20;
  Header header;
  TextLines lines(file.substr(0, longest_header), false);  // A remark may end in a Windows folder.
  for (std::string_view line = lines.next(); !line.empty(); line = lines.next()) {
    const std::string_view keyword = take_word(line);
    if (is_keyword(keyword, "end_header")) {
      header.body = body_after(lines.start(), file);
      return header;
    }
    try {
      take_line(keyword, line, header);
    } catch (const Error& error) {
      rethrow_at(line_of(lines.start(), file), error);
    }
  }
  if (file.size() > longest_header) fail("its header has no end_header in its first MiB");
  fail("the file is truncated: its header has no end_header");
}

}  // namespace spinney::ply
