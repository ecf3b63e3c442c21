#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "core/random.hpp"
#include "effects/easing.hpp"

// Nothing random is stored or drawn in turn. It is a hash of a particle's seed and of what the
// number is for, so it does not depend on what else was asked, or how often.

namespace spinney::particles {

/// What a particle draws random numbers for. Where there are several, they count up from these.
enum class Purpose : std::uint8_t {
  life,
  interval,
  delay,
  location,
  rotation,
  axis,
  scale,
  first_sheet,
  window_start,
  window_size,
  outer_edge,
  inner_edge,
  center_ratio,
  start_angle,
  end_angle,
  origin = 32,
  color = 64,
};

[[nodiscard]] constexpr std::uint64_t luck_of(std::uint64_t seed, Purpose purpose,
                                              std::size_t which = 0) {
  return hash_of(seed, static_cast<std::int64_t>(purpose) + static_cast<std::int64_t>(which));
}

/// Four numbers from 0 up to 1.
[[nodiscard]] inline Vec4 shares_of(std::uint64_t luck) {
  return Vec4(luck & 0xffff, luck >> 16 & 0xffff, luck >> 32 & 0xffff, luck >> 48) * 0x1p-16f;
}

/// Up to four numbers, each drawn evenly from its own range.
struct Range {
  Vec4 min{0};
  Vec4 max = min;
  bool is_hsv = false;  ///< Of a colour. Its hue goes round once from 0 to 1.

  [[nodiscard]] Vec4 at(std::uint64_t luck) const { return min + (max - min) * shares_of(luck); }
};

/// Straight lines through points in the order of their x.
struct Curve {
  enum class Edge : std::uint8_t { hold, repeat, mirror };

  std::vector<Vec2> points;  ///< With none, it is 0.
  Edge before = Edge::hold;
  Edge after = Edge::hold;

  [[nodiscard]] float at(float x) const;
};

/// How far a particle is through its life, in frames.
struct Moment {
  float age = 0;
  float life = 1;
};

/// Up to four numbers that change over a particle's life. Colours come out as sRGB, from 0 to 1.
struct Quantity {
  enum class Kind : std::uint8_t { steady, accelerated, eased, curved };

  Kind kind = Kind::steady;
  Range start{};  ///< Curves are added to it.
  Range velocity{};
  Range acceleration{};
  Range end{};
  Easing easing{};
  std::array<Curve, 4> curves{};
  bool curves_span_life = false;  ///< If so, x is in hundredths of it rather than in frames.

  [[nodiscard]] Vec4 at(std::uint64_t luck, Moment moment) const;
};

}  // namespace spinney::particles
