#include "support/ktx2_writer.hpp"

#include <libdeflate.h>
#include <zstd.h>

#include <bit>

#include "image/byte_writer.hpp"
#include "image/texel_blocks.hpp"

namespace spinney::test {
namespace {

std::uint64_t wide(int value) { return static_cast<std::uint64_t>(value); }

File packed_level(const Ktx2& ktx2) {
  const File& level = ktx2.level;
  File packed(2 * level.size() + 100);
  if (ktx2.scheme == 2) {
    packed.resize(ZSTD_compress(packed.data(), packed.size(), level.data(), level.size(), 1));
  } else if (ktx2.scheme == 3) {
    libdeflate_compressor* deflater = libdeflate_alloc_compressor(1);
    packed.resize(libdeflate_zlib_compress(deflater, level.data(), level.size(), packed.data(),
                                           packed.size()));
    libdeflate_free_compressor(deflater);
  } else {
    packed = level;
  }
  return packed;
}

File descriptor_of(const Ktx2& ktx2) {
  const std::size_t block_length = 24 + 16 * ktx2.channel_ids.size();
  BitWriter bits;
  bits.put(4 + block_length, 32).put(0, 32).put(2, 16).put(block_length, 16);
  bits.put(ktx2.color_model, 8).put(1, 8).put(2, 16).put(0x0303, 32).put(0, 64);
  for (const std::uint8_t id : ktx2.channel_ids) bits.put(0, 24).put(id, 8).put(0, 32).put(0, 64);
  return bits.bytes();
}

File endpoint_codebook(const Etc1s& etc1s) {
  BitWriter bits;
  // The three colour tables differ, so that taking the wrong one shows.
  bits.put_flat_table(5).put_flat_table(6).put_flat_table(7).put_flat_table(3);
  bits.put(etc1s.is_grey ? 1 : 0, 1);
  std::array<int, 4> last = {0, 16, 16, 16};
  for (const std::array<int, 4>& endpoint : etc1s.endpoints) {
    bits.put_code((endpoint[0] - last[0]) & 7, 3);
    for (std::size_t i = 1; i < (etc1s.is_grey ? 2 : 4); ++i) {
      bits.put_code((endpoint[i] - last[i]) & 31, last[i] <= 9 ? 5 : last[i] <= 21 ? 6 : 7);
    }
    last = endpoint;
  }
  return bits.bytes();
}

File selector_codebook(const Etc1s& etc1s) {
  BitWriter bits;
  bits.put(0, 2).put(etc1s.has_plain_selectors ? 1 : 0, 1);
  if (!etc1s.has_plain_selectors) bits.put_flat_table(8);
  for (std::size_t i = 0; i < etc1s.selectors.size(); ++i) {
    if (i == 0 || etc1s.has_plain_selectors) {
      bits.put(etc1s.selectors[i], 32);
      continue;
    }
    const std::uint32_t change = etc1s.selectors[i] ^ etc1s.selectors[i - 1];
    for (int row = 0; row < 4; ++row) bits.put_code(static_cast<int>(change >> 8 * row & 255), 8);
  }
  return bits.bytes();
}

constexpr int endpoint_count = 23;
constexpr int selector_count = 19;

/// Returns how many more blocks the symbol covers.
int put_random_selector(BitWriter& bits, Random& random, int blocks_left) {
  constexpr int run_symbol = selector_count + 8;
  const int symbol = random.below(run_symbol + (blocks_left > 200 ? 1 : 0));
  bits.put_code(symbol, 6);
  if (symbol != run_symbol) return 0;
  const int length = random.below(4) == 0 ? 130 : random.below(10);
  bits.put_code(std::min(length, 63), 6);
  if (length > 63) bits.put(wide(length % 128 + 128), 8).put(wide(length / 128), 8);
  return length + 2;
}

BitWriter random_slice(Random& random, Size grid) {
  BitWriter bits;
  std::vector<int> groups(wide(grid.width));
  int group = 0;
  int group_repeats = 0;
  int selector_repeats = 0;
  for (int y = 0; y < grid.height; ++y) {
    for (int x = 0; x < grid.width; ++x) {
      if (x % 2 == 0 && y % 2 == 0) {
        const bool is_inside = x > 0 && y > 0;
        if (group_repeats > 0) {
          --group_repeats;
        } else if (is_inside && x + 42 < grid.width && random.below(4) == 0) {
          bits.put_code(256, 9).put(16 + 1, 5).put(1, 5);  // 17 more than the shortest run.
          group_repeats = 19;
        } else {
          group = is_inside ? random.below(256) : 255;
          bits.put_code(group, 9);
        }
        groups[wide(x / 2)] = group;
      }
      const int prediction = groups[wide(x / 2)] >> (x % 2 * 2 + y % 2 * 4) & 3;
      if (prediction == 3) bits.put_code(random.below(endpoint_count), 6);
      const int blocks_left = (grid.height - y) * grid.width - x;
      selector_repeats = selector_repeats > 0 ? selector_repeats - 1
                                              : put_random_selector(bits, random, blocks_left);
    }
  }
  return bits;
}

}  // namespace

BitWriter& BitWriter::put(std::uint64_t value, int bits) {
  for (int i = 0; i < bits; ++i, ++count_) {
    if (count_ % 8 == 0) bytes_.emplace_back();
    bytes_.back() |= static_cast<std::byte>((value >> i & 1) << count_ % 8);
  }
  return *this;
}

BitWriter& BitWriter::put_code(int code, int bits) {
  for (int i = bits - 1; i >= 0; --i) put(wide(code >> i), 1);
  return *this;
}

BitWriter& BitWriter::begin_table(int symbol_count) {
  put(wide(symbol_count), 14).put(21, 5);
  for (int i = 0; i < 21; ++i) put(5, 3);
  return *this;
}

BitWriter& BitWriter::put_flat_table(int bits) {
  // Two length codes of one bit: 0 is the length, and 1 is a long run of it.
  constexpr std::array<int, 21> order = {17, 18, 19, 20, 0,  8, 7,  9, 6,  10, 5,
                                         11, 4,  12, 3,  13, 2, 14, 1, 15, 16};
  put(wide(1 << bits), 14).put(order.size(), 5);
  for (const int symbol : order) put(symbol == bits || symbol == 20 ? 1 : 0, 3);
  put(0, 1);
  for (int left = (1 << bits) - 1; left > 0;) {
    const int count = left < 7 ? 1 : std::min(left, 134);
    put(count == 1 ? 0 : 1, 1);
    if (count > 1) put(wide(count - 7), 7);
    left -= count;
  }
  return *this;
}

File Ktx2::file() const {
  const File descriptor = descriptor_of(*this);
  const File packed = packed_level(*this);
  constexpr std::size_t descriptor_offset = 104;
  const std::size_t global_offset = descriptor_offset + descriptor.size();
  BitWriter header;
  header.put(vulkan_format, 32).put(1, 32).put(wide(size.width), 32).put(wide(size.height), 32);
  header.put(0, 32).put(layers, 32).put(faces, 32).put(1, 32).put(scheme, 32);
  header.put(descriptor_offset, 32).put(descriptor.size(), 32).put(0, 64);
  header.put(global_data.empty() ? 0 : global_offset, 64).put(global_data.size(), 64);
  header.put(global_offset + global_data.size(), 64).put(packed.size(), 64);
  header.put(scheme == 1 ? 0 : level.size(), 64);

  File whole;
  append(whole, as_bytes("\xabKTX 20\xbb\r\n\x1a\n"));
  for (const File& part : {header.bytes(), descriptor, global_data, packed}) append(whole, part);
  return whole;
}

File Etc1s::file() const {
  BitWriter tables;
  tables.put_flat_table(9).put_flat_table(6).put_flat_table(6).put_flat_table(6);
  tables.put(wide(history_size), 13);
  const std::array parts = {endpoint_codebook(*this), selector_codebook(*this), tables.bytes()};

  Ktx2 ktx2{.size = size, .color_model = etc1s_model, .channel_ids = channel_ids, .scheme = 1};
  BitWriter header;
  header.put(endpoints.size(), 16).put(selectors.size(), 16);
  for (const File& part : parts) header.put(part.size(), 32);
  header.put(0, 64);  // No extension, and no flags on the image.
  for (const BitWriter& slice : slices) {
    header.put(ktx2.level.size(), 32).put(slice.bytes().size(), 32);
    append(ktx2.level, slice.bytes());
  }
  if (slices.size() == 1) header.put(0, 64);
  ktx2.global_data = header.bytes();
  for (const File& part : parts) append(ktx2.global_data, part);
  return ktx2.file();
}

Ktx2 random_uastc(Random& random, Size size) {
  struct Mode {
    unsigned code;
    int code_bits;
    int pattern_offset = 0;
    unsigned pattern_count = 1;
  };
  constexpr std::array<Mode, 19> modes = {{{1, 4},
                                           {53, 6},
                                           {29, 5, 20, 30},
                                           {3, 5, 20, 11},
                                           {19, 5, 20, 30},
                                           {11, 5},
                                           {27, 5},
                                           {7, 5, 20, 19},
                                           {23, 5},
                                           {15, 5, 28, 30},
                                           {2, 3},
                                           {0, 2},
                                           {6, 3},
                                           {31, 5},
                                           {13, 5},
                                           {5, 7},
                                           {21, 6, 29, 30},
                                           {37, 6},
                                           {9, 4}}};
  BitWriter bits;
  const auto fill = [&](int count) {
    for (int i = 0; i < count; ++i) bits.put(wide(random.below(2)), 1);
  };
  for (std::size_t block = 0; block < block_grid(size).area(); ++block) {
    const Mode& mode = modes[block % modes.size()];
    const int hint_bits = std::max(mode.pattern_offset - mode.code_bits, 0);
    const auto pattern_bits = static_cast<int>(std::bit_width(mode.pattern_count - 1));
    bits.put(mode.code, mode.code_bits);
    fill(hint_bits);
    bits.put(block / modes.size() % mode.pattern_count, pattern_bits);
    fill(128 - mode.code_bits - hint_bits - pattern_bits);
  }
  return {.size = size, .level = bits.bytes()};
}

Etc1s random_etc1s(Random& random, Size size) {
  Etc1s etc1s{.size = size, .channel_ids = {0, 15}};
  for (int i = 0; i < endpoint_count; ++i) {
    etc1s.endpoints.push_back({i % 8, random.below(32), random.below(32), random.below(32)});
  }
  for (int i = 0; i < selector_count; ++i) {
    const auto low = static_cast<std::uint32_t>(random.below(1 << 16));
    etc1s.selectors.push_back(low | static_cast<std::uint32_t>(random.below(1 << 16)) << 16);
  }
  etc1s.slices = {random_slice(random, block_grid(size)), random_slice(random, block_grid(size))};
  return etc1s;
}

}  // namespace spinney::test
