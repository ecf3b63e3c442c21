#include "formats/effekseer/tree.hpp"

#include <map>
#include <memory>
#include <vector>

#include "core/fail.hpp"
#include "core/git_lfs.hpp"
#include "formats/common/encoding.hpp"
#include "formats/common/xml.hpp"
#include "formats/effekseer/element.hpp"
#include "image/byte_reader.hpp"
#include "image/inflate.hpp"

namespace spinney::efk {
namespace {

/// Of the tree, packed or as text. The largest effects take a hundredth of it.
constexpr std::size_t max_bytes = std::size_t{32} << 20;

/// The `EDIT` chunk, inflated: a table of names, a table of values, and elements that point into
/// them.
class PackedTree {
 public:
  explicit PackedTree(Bytes bytes)
      : reader_(bytes, "the EDIT chunk"), names_(read_table()), values_(read_table()) {}

  void unpack(pugi::xml_node root, std::size_t nesting) {
    std::vector<std::pair<pugi::xml_node, int>> open = {{root, reader_.read<std::uint16_t>()}};
    while (!open.empty()) {
      if (open.back().second-- == 0) {
        open.pop_back();
        continue;
      }
      if (open.size() > nesting) {
        fail(ErrorKind::limit,
             "the EDIT chunk's nesting is deeper than the limit of {} (`limits.nesting`)", nesting);
      }
      pugi::xml_node parent = open.back().first;
      const pugi::xml_node element = parent.append_child(read_text(names_, parent).c_str());
      if (reader_.read<std::int32_t>() != 0) element.text() = read_text(values_, element).c_str();
      if (reader_.read<std::int32_t>() != 0) {
        open.emplace_back(element, reader_.read<std::uint16_t>());
      }
    }
  }

 private:
  using Table = std::map<std::uint16_t, std::string>;

  Table read_table() {
    Table table;
    for (int left = reader_.read<std::uint16_t>(); left > 0; --left) {
      const std::string_view text = as_text(reader_.take(reader_.read<std::uint16_t>()));
      table[reader_.read<std::uint16_t>()] = text;
    }
    return table;
  }

  const std::string& read_text(const Table& table, pugi::xml_node near) {
    const auto number = reader_.read<std::uint16_t>();
    const auto found = table.find(number);
    if (found == table.end()) {
      fail("the EDIT chunk: {}: string {} is not in its table", Element(near).place(), number);
    }
    text_bytes_ += found->second.size() + 1;
    if (text_bytes_ > max_bytes) {
      fail(ErrorKind::limit, "the EDIT chunk's text is past the limit of {} bytes", max_bytes);
    }
    return found->second;
  }

  ByteReader reader_;
  Table names_;
  Table values_;
  std::size_t text_bytes_ = 0;
};

Bytes edit_chunk_of(Bytes file) {
  constexpr std::size_t header = 8;  // Of the file, and of each chunk: a tag and a number.
  for (std::size_t offset = header; offset < file.size();) {
    const Bytes start = checked_part(file, offset, header, "a chunk's header");
    const std::string_view tag = as_text(start.first(4));
    const Bytes chunk =
        checked_part(file, offset + header, read_unaligned<std::uint32_t>(&start[4]),
                     tag == "EDIT" ? "the EDIT chunk" : "a chunk");
    if (tag == "EDIT") return chunk;
    offset += header + chunk.size();
  }
  fail("it has no EDIT chunk: use the .efkefc that Effekseer's editor saved");
}

pugi::xml_document unpack_tree(Bytes packed, int nesting) {
  // Its length is not stated. Memory that is not reached is never touched.
  const auto room = std::make_unique_for_overwrite<std::byte[]>(max_bytes);
  const std::optional<std::size_t> length = with_place("the EDIT chunk", [&] {
    return inflate_into({room.get(), max_bytes}, packed, Wrapper::zlib);
  });
  if (!length) {
    fail(ErrorKind::limit, "the EDIT chunk inflates past the limit of {} bytes", max_bytes);
  }
  pugi::xml_document document;
  PackedTree({room.get(), *length}).unpack(document, static_cast<std::size_t>(nesting));
  return document;
}

pugi::xml_document read_project_xml(Bytes file) {
  if (file.size() > max_bytes) {
    fail(ErrorKind::limit, "it is past the limit of {} bytes for an effect", max_bytes);
  }
  std::string storage;
  const std::string_view text = to_utf8(as_text(file), storage);
  const std::size_t first = text.find_first_not_of(" \t\r\n");
  if (first == std::string_view::npos) fail("it is empty");
  refuse_lfs_pointer(text, "an effect");
  if (text[first] != '<') fail("this is not an effect: it starts as neither .efkefc nor .efkproj");
  return parse_xml(text);
}

}  // namespace

pugi::xml_document read_tree(Bytes file, int nesting) {
  if (as_text(file).starts_with("SKFE")) {
    fail(
        "this is an .efk file, which is only for Effekseer's own player: use the .efkefc or "
        ".efkproj that it was exported from");
  }
  if (as_text(file).starts_with("EFKE")) return unpack_tree(edit_chunk_of(file), nesting);
  return read_project_xml(file);
}

}  // namespace spinney::efk
