#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "support/testing.hpp"

namespace spinney::test {

using File = std::vector<std::byte>;

/// Packs fields from the lowest bit of each byte up.
class BitWriter {
 public:
  BitWriter& put(std::uint64_t value, int bits);
  /// From its highest bit, as Huffman codes are stored.
  BitWriter& put_code(int code, int bits);
  /// The Huffman table in which each symbol is its own code, of `bits` bits.
  BitWriter& put_flat_table(int bits);
  /// After this, the table's lengths and runs are codes of 5 bits.
  BitWriter& begin_table(int symbol_count);

  [[nodiscard]] const File& bytes() const { return bytes_; }

 private:
  File bytes_;
  int count_ = 0;
};

inline constexpr std::uint8_t etc1s_model = 163;
inline constexpr std::uint8_t uastc_model = 166;

/// A file of one level.
struct Ktx2 {
  Size size{4, 4};
  std::uint32_t vulkan_format = 0;
  std::uint8_t color_model = uastc_model;
  std::vector<std::uint8_t> channel_ids{3};
  std::uint32_t layers = 0;
  std::uint32_t faces = 1;
  std::uint32_t scheme = 0;  ///< Zstandard (2) and zlib (3) are applied to `level`.
  File global_data{};
  File level{};

  [[nodiscard]] File file() const;
};

/// ETC1S, whose slice tables are flat: 9 bits for predictions, and 6 for all else.
struct Etc1s {
  Size size{4, 4};
  std::vector<std::uint8_t> channel_ids{0};
  bool is_grey = false;
  /// Intensity, then red, green and blue of 5 bits.
  std::vector<std::array<int, 4>> endpoints{};
  bool has_plain_selectors = false;
  std::vector<std::uint32_t> selectors{};
  int history_size = 8;
  std::vector<BitWriter> slices{};

  [[nodiscard]] File file() const;
};

/// Valid blocks that go through every mode and every pattern in turn, with all else random.
[[nodiscard]] Ktx2 random_uastc(Random& random, Size size);

/// Two valid slices that use every kind of prediction, run and history.
[[nodiscard]] Etc1s random_etc1s(Random& random, Size size);

}  // namespace spinney::test
