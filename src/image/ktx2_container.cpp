// KTX File Format Specification 2.0, "File Structure".

#include "image/ktx2_container.hpp"

#include <algorithm>
#include <array>

#include "core/limits.hpp"
#include "image/byte_reader.hpp"

namespace spinney {
namespace {

struct Ktx2Header {
  std::array<char, 12> identifier;
  std::uint32_t vulkan_format;
  std::uint32_t type_size;
  std::uint32_t width;
  std::uint32_t height;
  std::uint32_t depth;
  std::uint32_t layer_count;
  std::uint32_t face_count;
  std::uint32_t level_count;
  std::uint32_t scheme;
  std::uint32_t descriptor_offset;
  std::uint32_t descriptor_length;
  std::uint32_t metadata_offset;
  std::uint32_t metadata_length;
  std::uint64_t global_data_offset;
  std::uint64_t global_data_length;
};
static_assert(sizeof(Ktx2Header) == 80);

struct LevelRecord {
  std::uint64_t offset;
  std::uint64_t length;
  std::uint64_t inflated_length;
};

/// A count of 0 means that the texture lacks that dimension.
std::uint64_t at_least_one(std::uint64_t count) { return std::max<std::uint64_t>(count, 1); }

/// The bounds also keep products of the counts within 64 bits.
void check_counts(const Ktx2Header& header) {
  if (header.face_count != 1 && header.face_count != 6) {
    fail("there are {} faces, but must be 1 or 6", header.face_count);
  }
  if (header.level_count > 32) {
    fail("there are {} levels, but at most 32 can be", header.level_count);
  }
  if (std::max(header.depth, header.layer_count) > limits::picture_side) {
    fail(ErrorKind::limit, "the depth is {} and there are {} layers, but the limit of each is {}",
         header.depth, header.layer_count, limits::picture_side);
  }
}

std::uint64_t count_images(const Ktx2Header& header, std::uint64_t level_count) {
  std::uint64_t slices = 0;
  for (std::uint64_t level = 0; level < level_count; ++level) {
    slices += at_least_one(header.depth >> level);
  }
  return slices * at_least_one(header.layer_count) * header.face_count;
}

/// Khronos Data Format Specification, "Khronos Basic Data Format Descriptor Block".
void read_descriptor(Bytes file, const Ktx2Header& header, Ktx2Container& container) {
  constexpr std::string_view name = "the data format descriptor";
  constexpr std::size_t fixed_length = 24;
  constexpr std::size_t sample_length = 16;
  ByteReader reader(checked_part(file, header.descriptor_offset, header.descriptor_length, name),
                    name);
  reader.take(4);  // Its length again.
  const Bytes fixed = reader.take(fixed_length);
  if (read_unaligned<std::uint32_t>(fixed.data()) != 0) fail("{} lacks its basic block", name);
  const std::size_t block_length = read_unaligned<std::uint16_t>(&fixed[6]);
  container.color_model = std::to_integer<std::uint8_t>(fixed[8]);
  for (std::size_t end = fixed_length + sample_length; end <= block_length; end += sample_length) {
    const std::byte channel_type = reader.take(sample_length)[3];
    container.channel_ids.push_back(std::to_integer<std::uint8_t>(channel_type & std::byte{15}));
  }
}

}  // namespace

Ktx2Container read_ktx2_container(Bytes file, int longest_side) {
  if (as_text(file).starts_with("\xabKTX 11")) fail("only version 2 is read, and this is KTX 1");
  ByteReader reader(file, "the header");
  const auto header = reader.read<Ktx2Header>();
  if (!as_text(file).starts_with("\xabKTX 20\xbb\r\n\x1a\n")) fail("the identifier is damaged");
  if (header.scheme > static_cast<std::uint32_t>(Supercompression::zlib)) {
    fail("supercompression scheme {} is not read, only BasisLZ, Zstandard and zlib", header.scheme);
  }
  check_counts(header);

  Ktx2Container container;
  container.size =
      limits::checked_decoded_size(header.width, std::max(header.height, 1u), longest_side);
  container.vulkan_format = header.vulkan_format;
  container.scheme = static_cast<Supercompression>(header.scheme);
  container.images_in_level = count_images(header, 1);
  container.images_in_file = count_images(header, at_least_one(header.level_count));
  read_descriptor(file, header, container);
  if (container.scheme == Supercompression::basis_lz) {
    container.global_data = checked_part(file, header.global_data_offset, header.global_data_length,
                                         "the BasisLZ global data");
  }
  const auto level = reader.read<LevelRecord>();
  container.level = checked_part(file, level.offset, level.length, "level 0");
  container.inflated_length = level.inflated_length;
  return container;
}

}  // namespace spinney
