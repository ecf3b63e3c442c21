// KTX File Format Specification 2.0, "ETC1S Slice Decoding". Only a video's later frames refer to
// other frames, and those are never read.

#include "image/etc1s_slice.hpp"

#include <utility>

namespace spinney {
namespace {

constexpr std::uint64_t shortest_run = 3;

/// A number in groups of `group_bits`, lowest first. A set bit after a group promises another.
std::uint64_t read_long_count(BitReader& bits, unsigned group_bits) {
  std::uint64_t count = 0;
  for (unsigned shift = 0; shift < 32; shift += group_bits) {
    count |= std::uint64_t{bits.take(group_bits)} << shift;
    if (bits.take(1) == 0) return count;
  }
  fail("the length of a run has more than 32 bits");
}

/// Where a block's palette comes from.
enum class Prediction : std::uint8_t { left, above, above_left, step_from_last };

/// One symbol holds the predictions of 2 × 2 blocks, two bits each.
class PredictionReader {
 public:
  PredictionReader(const HuffmanCode& code, std::size_t columns)
      : code_(code), groups_((columns + 1) / 2) {}

  Prediction read(BitReader& bits, std::size_t x, std::size_t y) {
    std::uint32_t& group = groups_[x / 2];
    if (x % 2 == 0 && y % 2 == 0) group = read_group(bits);
    return static_cast<Prediction>(group >> (2 * (x % 2) + 4 * (y % 2)) & 3);
  }

 private:
  std::uint32_t read_group(BitReader& bits) {
    constexpr std::uint32_t run_symbol = 256;
    if (repeats_ == 0) {
      const std::uint32_t symbol = code_.decode(bits);
      if (symbol > run_symbol) fail("prediction {} is past the last, {}", symbol, run_symbol);
      if (symbol < run_symbol) last_group_ = symbol;
      repeats_ = symbol == run_symbol ? shortest_run + read_long_count(bits, 4) : 1;
    }
    --repeats_;
    return last_group_;
  }

  const HuffmanCode& code_;
  std::vector<std::uint32_t> groups_;
  std::uint32_t last_group_ = 0;
  std::uint64_t repeats_ = 0;
};

/// A symbol is a selector, then a place in a history of recent ones, then a run of its first place.
class SelectorReader {
 public:
  explicit SelectorReader(const Etc1sSliceCodes& codes)
      : codes_(codes), history_(codes.history_size), next_place_(history_.size() / 2) {}

  std::uint16_t read(BitReader& bits) {
    if (repeats_ == 0) {
      const std::uint32_t symbol = codes_.selectors.decode(bits);
      if (symbol < codes_.selector_count) return remember(static_cast<std::uint16_t>(symbol));
      const std::size_t place = symbol - codes_.selector_count;
      if (place != history_.size()) return recall(place);
      repeats_ = read_run_length(bits);
    }
    --repeats_;
    return recall(0);
  }

 private:
  std::uint64_t read_run_length(BitReader& bits) const {
    constexpr std::uint32_t long_run_symbol = 63;
    const std::uint32_t symbol = codes_.selector_runs.decode(bits);
    return shortest_run + (symbol == long_run_symbol ? read_long_count(bits, 7) : symbol);
  }

  /// Newcomers take turns in the back half.
  std::uint16_t remember(std::uint16_t selector) {
    if (history_.empty()) return selector;
    history_[next_place_] = selector;
    if (++next_place_ == history_.size()) next_place_ = history_.size() / 2;
    return selector;
  }

  /// Each use moves a selector halfway to the front.
  std::uint16_t recall(std::size_t place) {
    if (place >= history_.size()) {
      fail("place {} is past the end of a history of {} selectors", place, history_.size());
    }
    std::swap(history_[place], history_[place / 2]);
    return history_[place / 2];
  }

  const Etc1sSliceCodes& codes_;
  std::vector<std::uint16_t> history_;
  std::size_t next_place_;
  std::uint64_t repeats_ = 0;
};

std::uint16_t read_stepped_palette(BitReader& bits, const Etc1sSliceCodes& codes,
                                   std::size_t last) {
  std::size_t palette = last + codes.palette_steps.decode(bits);
  if (palette >= codes.palette_count) palette -= codes.palette_count;
  if (palette >= codes.palette_count) {
    fail("endpoint {} is past the last of {}", palette, codes.palette_count);
  }
  return static_cast<std::uint16_t>(palette);
}

/// How many blocks ago the predicted neighbour was read.
std::size_t neighbor_distance(Prediction prediction, std::size_t x, std::size_t y,
                              std::size_t columns) {
  const std::size_t left = prediction == Prediction::above ? 0 : 1;
  const std::size_t up = prediction == Prediction::left ? 0 : 1;
  if (left > x || up > y) fail("block ({}, {}) is predicted from outside the picture", x, y);
  return up * columns + left;
}

}  // namespace

Etc1sSliceCodes read_etc1s_slice_codes(Bytes bytes, std::size_t palette_count,
                                       std::size_t selector_count) {
  BitReader bits(bytes);
  return {.palette_count = palette_count,
          .selector_count = selector_count,
          .predictions = HuffmanCode::read(bits),
          .palette_steps = HuffmanCode::read(bits),
          .selectors = HuffmanCode::read(bits),
          .selector_runs = HuffmanCode::read(bits),
          .history_size = bits.take(13)};
}

std::vector<Etc1sBlock> read_etc1s_slice(Bytes bytes, const Etc1sSliceCodes& codes, Size grid) {
  const auto columns = static_cast<std::size_t>(grid.width);
  const auto rows = static_cast<std::size_t>(grid.height);
  BitReader bits(bytes);
  PredictionReader predictions(codes.predictions, columns);
  SelectorReader selectors(codes);
  // It grows with what has been read, so a false size takes no memory.
  std::vector<Etc1sBlock> blocks;
  std::uint16_t palette = 0;
  for (std::size_t y = 0; y < rows; ++y) {
    for (std::size_t x = 0; x < columns; ++x) {
      const Prediction prediction = predictions.read(bits, x, y);
      palette = prediction == Prediction::step_from_last
                    ? read_stepped_palette(bits, codes, palette)
                    : blocks[blocks.size() - neighbor_distance(prediction, x, y, columns)].palette;
      blocks.push_back({palette, selectors.read(bits)});
    }
  }
  return blocks;
}

}  // namespace spinney
