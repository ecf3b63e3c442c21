// Threads fill one open table, in which the lowest index wins a slot, so the result does not depend
// on their order.

#include "geometry/equal_positions.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>

#include "core/parallel.hpp"
#include "core/random.hpp"

namespace spinney {
namespace {

constexpr std::size_t positions_a_task = 16384;

class PositionTable {
 public:
  explicit PositionTable(std::span<const DVec3> positions)
      : positions_(positions),
        mask_(std::bit_ceil(positions.size() * 3 / 2 + 1) - 1),
        index_mask_(static_cast<std::uint32_t>(std::bit_ceil(positions.size() + 1) - 1)),
        entries_(mask_ + 1) {}

  /// It also starts to fetch the slot, which is seldom in cache.
  [[nodiscard]] std::uint64_t hash(std::size_t index) const {
    const Bits bits = bits_at(index);
    const std::uint64_t mixed = scrambled(scrambled(scrambled(bits[0]) + bits[1]) + bits[2]);
    __builtin_prefetch(&entries_[mixed & mask_], 1);
    return mixed;
  }

  /// Returns the slot that it shares with its equals.
  std::uint32_t insert(std::size_t index, std::uint64_t hash) {
    const std::uint32_t own = (static_cast<std::uint32_t>(hash >> 32) & ~index_mask_) |
                              static_cast<std::uint32_t>(index + 1);
    const auto is_equal = [&](std::uint32_t held) {
      return (held ^ own) <= index_mask_ && bits_at((held & index_mask_) - 1) == bits_at(index);
    };
    for (std::size_t slot = hash & mask_;; slot = (slot + 1) & mask_) {
      const std::atomic_ref entry(entries_[slot]);
      for (std::uint32_t held = entry.load(std::memory_order_relaxed);
           held == 0 || is_equal(held);) {
        if ((held != 0 && held < own) ||
            entry.compare_exchange_weak(held, own, std::memory_order_relaxed)) {
          return static_cast<std::uint32_t>(slot);
        }
      }
    }
  }

  /// Once all are inserted.
  [[nodiscard]] std::uint32_t index_at(std::size_t slot) const {
    return (entries_[slot] & index_mask_) - 1;
  }

 private:
  using Bits = std::array<std::uint64_t, 3>;

  [[nodiscard]] Bits bits_at(std::size_t index) const {
    return std::bit_cast<Bits>(positions_[index]);
  }

  std::span<const DVec3> positions_;
  std::size_t mask_;
  std::uint32_t index_mask_;
  /// 0, or an index plus 1. The bits above it are from the hash, and tell most positions apart.
  ZeroedVector<std::uint32_t> entries_;
};

}  // namespace

ZeroedVector<std::uint32_t> first_equals(std::span<const DVec3> positions) {
  PositionTable table(positions);
  ZeroedVector<std::uint32_t> firsts(positions.size());
  parallel_for_runs(positions.size(), positions_a_task, [&](std::size_t first, std::size_t end) {
    std::array<std::uint64_t, 64> hashes{};
    for (; first < end; first += hashes.size()) {
      const std::size_t count = std::min(hashes.size(), end - first);
      for (std::size_t i = 0; i < count; ++i) hashes[i] = table.hash(first + i);
      for (std::size_t i = 0; i < count; ++i) {
        firsts[first + i] = table.insert(first + i, hashes[i]);
      }
    }
  });
  parallel_for_in_chunks(positions.size(), positions_a_task,
                         [&](std::size_t i) { firsts[i] = table.index_at(firsts[i]); });
  return firsts;
}

}  // namespace spinney
