#include "image/exr_chunks.hpp"

#include "core/load_guard.hpp"
#include "image/byte_reader.hpp"
#include "image/supercompression.hpp"
#include "spinney/core/math.hpp"

namespace spinney {
namespace {

enum ExrCompression : std::uint8_t { exr_plain, exr_rle, exr_zips, exr_zip };

/// Of the pixels from `start` up to `end`, counted from the corner of the data window.
std::uint64_t unpacked_length(const ExrHeader& header, glm::i64vec2 start, glm::i64vec2 end) {
  std::uint64_t length = 0;
  for (const ExrChannel& channel : header.channels) {
    const glm::i64vec2 step(channel.sampling[0], channel.sampling[1]);
    const glm::i64vec2 count =
        (end + step - std::int64_t{1}) / step - (start + step - std::int64_t{1}) / step;
    length += static_cast<std::uint64_t>(count.x * count.y) * channel.sample_bytes;
  }
  return length;
}

/// A negative count is of bytes that follow, and any other of further copies of one byte.
std::uint64_t length_of_exr_runs(Bytes runs) {
  ByteReader reader(runs, "a run");
  std::uint64_t length = 0;
  while (!reader.rest().empty()) {
    const auto count = reader.read<std::uint8_t>();
    const bool is_literal = count >= 128;
    reader.take(is_literal ? 256u - count : 1);
    length += is_literal ? 256u - count : count + 1u;
  }
  return length;
}

bool unpacks_to(std::uint64_t length, Bytes packed, std::uint8_t compression) {
  if (packed.size() >= length) return true;  // What would not shrink is stored plain.
  if (compression == exr_plain) return false;
  try {
    if (compression == exr_rle) return length_of_exr_runs(packed) == length;
    return inflate_level(Supercompression::zlib, packed, length).bytes.size() == length;
  } catch (const InvalidValue&) {
    return false;
  }
}

}  // namespace

void check_exr_chunks(Bytes bytes, const ExrHeader& header) {
  if (header.compression > exr_zip) return;
  // The table follows the headers, and begins with the largest level of the first part.
  ByteReader offsets(bytes.subspan(header.checked_bytes.size()), "it");
  const glm::i64vec2 size(header.size.width, header.size.height);
  const glm::i64vec2 step(header.chunk_size[0], header.chunk_size[1]);
  for (glm::i64vec2 start(0); start.y < size.y; start.y += step.y) {
    for (start.x = 0; start.x < size.x; start.x += step.x) {
      cancellation_point();
      const auto offset = offsets.read<std::uint64_t>();
      if (offset == 0) fail("it is truncated: its writer did not finish it");
      ByteReader chunk(bytes, "it");
      chunk.take(offset);
      chunk.take(header.coordinate_bytes);
      const Bytes packed = chunk.take(chunk.read<std::uint32_t>());
      const std::uint64_t length = unpacked_length(header, start, glm::min(start + step, size));
      if (!unpacks_to(length, packed, header.compression)) {
        fail("the chunk at ({}, {}) does not unpack to its {} bytes", start.x, start.y, length);
      }
    }
  }
}

}  // namespace spinney
