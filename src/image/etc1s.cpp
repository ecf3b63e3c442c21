// KTX File Format Specification 2.0, "BasisLZ Global Data".

#include "image/basis.hpp"
#include "image/byte_reader.hpp"
#include "image/etc1s_codebooks.hpp"
#include "image/etc1s_slice.hpp"
#include "image/texel_blocks.hpp"

namespace spinney {
namespace {

struct GlobalHeader {
  std::uint16_t palette_count;
  std::uint16_t selector_count;
  std::uint32_t palettes_length;
  std::uint32_t selectors_length;
  std::uint32_t codes_length;
  std::uint32_t extension_length;
};
static_assert(sizeof(GlobalHeader) == 20);

struct ImageRecord {
  struct Slice {
    std::uint32_t offset;
    std::uint32_t length;
  };
  std::uint32_t flags;
  std::array<Slice, 2> slices;
};
static_assert(sizeof(ImageRecord) == 20);

struct GlobalData {
  ImageRecord first_image;
  std::vector<Etc1sPalette> palettes;
  std::vector<Etc1sSelector> selectors;
  Etc1sSliceCodes codes;
};

GlobalData read_global_data(Bytes bytes, std::uint64_t image_count) {
  ByteReader reader(bytes, "the BasisLZ global data");
  const auto header = reader.read<GlobalHeader>();
  if (header.palette_count == 0 || header.selector_count == 0) fail("a BasisLZ codebook is empty");
  const auto first_image = reader.read<ImageRecord>();
  constexpr std::uint32_t refers_to_last_frame = 2;
  if ((first_image.flags & refers_to_last_frame) != 0) {
    fail("the first image refers to a frame before it");
  }
  reader.take((image_count - 1) * sizeof(ImageRecord));
  const Bytes palette_bytes = reader.take(header.palettes_length);
  const Bytes selector_bytes = reader.take(header.selectors_length);
  const Bytes code_bytes = reader.take(header.codes_length);

  auto palettes = with_place("the endpoint codebook", [&] {
    return read_etc1s_palettes(palette_bytes, header.palette_count);
  });
  auto selectors = with_place("the selector codebook", [&] {
    return read_etc1s_selectors(selector_bytes, header.selector_count);
  });
  auto codes = with_place("the slice tables", [&] {
    return read_etc1s_slice_codes(code_bytes, header.palette_count, header.selector_count);
  });
  return {first_image, std::move(palettes), std::move(selectors), std::move(codes)};
}

TexelBlock expand(Etc1sBlock block, const GlobalData& global) {
  const Etc1sPalette& palette = global.palettes[block.palette];
  const Etc1sSelector selector = global.selectors[block.selector];
  TexelBlock texels;
  for (std::size_t i = 0; i < texels.size(); ++i) texels[i] = palette[selector >> 2 * i & 3];
  return texels;
}

}  // namespace

Image decode_etc1s(const Etc1sPicture& picture) {
  const GlobalData global = read_global_data(picture.global_data, picture.image_count);
  std::array<std::vector<Etc1sBlock>, 2> slices;
  parallel_for(picture.has_second_slice ? 2 : 1, [&](std::size_t index) {
    const std::string_view name = index == 0 ? "the colour slice" : "the alpha slice";
    const ImageRecord::Slice slice = global.first_image.slices[index];
    const Bytes bytes = checked_part(picture.level, slice.offset, slice.length, name);
    slices[index] = with_place(
        name, [&] { return read_etc1s_slice(bytes, global.codes, block_grid(picture.size)); });
  });
  return assemble_blocks(picture.size, [&](std::size_t index) {
    TexelBlock texels = expand(slices[0][index], global);
    if (picture.has_second_slice) {
      const TexelBlock greys = expand(slices[1][index], global);
      for (std::size_t i = 0; i < texels.size(); ++i) texels[i].alpha = greys[i].green;
    }
    return texels;
  });
}

}  // namespace spinney
