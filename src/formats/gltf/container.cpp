#include "formats/gltf/container.hpp"

#include <cstdint>

#include "core/fail.hpp"
#include "formats/common/encoding.hpp"

namespace spinney::gltf {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t header_size = 12;
constexpr std::size_t chunk_header_size = 8;

/// Chunks are padded to four bytes, and writers forget the padding or forget to count it.
constexpr std::size_t max_padding = 3;

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view padding = " \t\r\n\0\x1a"sv;
  text = text.substr(0, text.find_last_not_of(padding) + 1);
  return text.substr(std::min(text.find_first_not_of(padding), text.size()));
}

std::size_t word_at(Bytes bytes, std::size_t offset) {
  return read_unaligned<std::uint32_t>(bytes.data() + offset);
}

std::string_view chunk_type(Bytes chunk) {
  return chunk.size() < chunk_header_size ? "" : as_text(chunk.subspan(4, 4));
}

/// Takes the chunk at the front of `rest` off it, and returns its content.
Bytes take_chunk(Bytes& rest) {
  const std::size_t length = word_at(rest, 0);
  rest = rest.subspan(chunk_header_size);
  if (length > rest.size() + max_padding) {
    fail("the file is truncated: a chunk's length is {} bytes, but only {} are left", length,
         rest.size());
  }
  const Bytes content = rest.first(std::min(length, rest.size()));
  rest = rest.subspan(content.size());
  return content;
}

std::optional<Bytes> find_binary_chunk(Bytes rest) {
  while (rest.size() >= chunk_header_size) {
    for (std::size_t padding = 0; padding <= max_padding; ++padding) {
      Bytes chunk = rest.subspan(padding);
      if (chunk_type(chunk).starts_with("BIN")) return take_chunk(chunk);
    }
    if (word_at(rest, 0) > rest.size() - chunk_header_size) break;
    take_chunk(rest);  // Of a kind that we do not know.
  }
  return std::nullopt;
}

Container open_glb(Bytes file, std::string& storage) {
  if (file.size() < header_size + chunk_header_size) {
    fail("the file is truncated: it ends inside the GLB header");
  }
  if (word_at(file, 4) != 2) fail("this is GLB version {}, and only 2 is read", word_at(file, 4));
  if (word_at(file, 8) > file.size() + 2 * max_padding) {
    fail("the file is truncated: its header gives a length of {} bytes, but there are {}",
         word_at(file, 8), file.size());
  }
  Bytes rest = file.subspan(header_size);
  if (chunk_type(rest) != "JSON") fail("the GLB's first chunk is not its JSON");
  const std::string_view json = trimmed(to_utf8(as_text(take_chunk(rest)), storage));
  return {json, find_binary_chunk(rest)};
}

}  // namespace

Container open_container(Bytes file, std::string& storage) {
  const std::string_view raw = as_text(file);
  if (raw.empty()) fail("the file is empty");
  if (starts_as_glb(file)) return open_glb(file, storage);

  // Only a file that starts like JSON is worth converting whole.
  constexpr std::size_t start_length = 4096;
  const std::string_view start = trimmed(to_utf8(raw.substr(0, start_length), storage));
  if (!start.empty() && !start.starts_with('{') && !start.starts_with('/')) {
    fail("this is not a glTF model: it starts neither as GLB nor as JSON");
  }
  const std::string_view json = trimmed(to_utf8(raw, storage));
  if (json.empty()) fail("the file is empty but for blanks or zeros");
  return {json, std::nullopt};
}

}  // namespace spinney::gltf
