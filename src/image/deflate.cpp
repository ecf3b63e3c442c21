// DEFLATE and zlib: RFC 1951 and RFC 1950. Matches are taken greedily, from the last place that
// had the same hash or from the pixel before.

#include "image/deflate.hpp"

#include <libdeflate.h>

#include <utility>

#include "image/byte_writer.hpp"
#include "image/prefix_code.hpp"

namespace spinney {
namespace {

constexpr std::size_t end_of_block = 256;
constexpr std::uint32_t max_match_length = 258;
constexpr std::uint32_t max_match_distance = 32768;

/// A length or a distance, as a symbol for its range and the bits that follow that.
struct RangeSymbol {
  std::size_t symbol = 0;
  Codeword extra{};
};

/// Each power of two is cut into 2 to the `precision` ranges.
RangeSymbol range_symbol(std::uint32_t value, std::uint32_t precision) {
  const auto width = static_cast<std::uint32_t>(32 - std::countl_zero(value));
  const std::uint32_t extra = std::max(width, precision + 1) - (precision + 1);
  return {(extra << precision) + (value >> extra), {value & ((1U << extra) - 1), extra}};
}

/// Bytes that are copied from earlier ones. What lies between matches is spelled out.
struct Match {
  std::uint32_t start = 0;
  std::uint32_t length = 0;
  std::uint32_t distance = 0;

  [[nodiscard]] RangeSymbol length_symbol() const {
    if (length == max_match_length) return {285};
    const RangeSymbol range = range_symbol(length - 3, 2);
    return {end_of_block + 1 + range.symbol, range.extra};
  }
  [[nodiscard]] RangeSymbol distance_symbol() const { return range_symbol(distance - 1, 1); }
};

/// A filtered picture's bytes pack to about three bits each, so a shorter match would save little.
/// Being a word long, it is also one comparison.
constexpr std::uint32_t min_match_length = 8;

class MatchFinder {
 public:
  explicit MatchFinder(Bytes plain) : plain_(plain) {}

  [[nodiscard]] std::vector<Match> find_all() {
    // Entering all of a long match would make a plain background as slow as detail.
    constexpr std::uint32_t max_entered = 16;
    std::vector<Match> matches;
    for (std::uint32_t at = pixel_size; has_word_at(at);) {
      const Match match = best_match_at(at);
      if (match.length == 0) {
        ++at;
        continue;
      }
      matches.push_back(match);
      const std::uint32_t end = at + std::min(match.length, max_entered);
      for (++at; at < end && has_word_at(at); ++at) enter(at);
      at = match.start + match.length;
    }
    return matches;
  }

 private:
  static constexpr std::uint32_t pixel_size = 4;
  static constexpr int hash_bits = 14;

  [[nodiscard]] bool has_word_at(std::size_t at) const {
    return at + min_match_length <= plain_.size();
  }
  [[nodiscard]] std::uint64_t word_at(std::size_t at) const {
    return read_unaligned<std::uint64_t>(&plain_[at]);
  }

  /// Returns the place that it replaces.
  std::uint32_t enter(std::uint32_t at) {
    constexpr std::uint64_t golden_ratio = 0x9e3779b97f4a7c15;
    return std::exchange(last_seen_[word_at(at) * golden_ratio >> (64 - hash_bits)], at);
  }

  /// Its length is zero if there is none.
  [[nodiscard]] Match match_at(std::uint32_t at, std::uint32_t distance) const {
    if (word_at(at) != word_at(at - distance) || distance > max_match_distance) return {};
    std::uint32_t length = min_match_length;
    for (; length < max_match_length && has_word_at(at + length); length += 8) {
      const std::uint64_t difference = word_at(at + length) ^ word_at(at + length - distance);
      if (difference == 0) continue;
      length += static_cast<std::uint32_t>(std::countr_zero(difference)) / 8;
      break;
    }
    return {at, std::min(length, max_match_length), distance};
  }

  [[nodiscard]] Match best_match_at(std::uint32_t at) {
    const std::uint32_t earlier = enter(at);
    const Match run = match_at(at, pixel_size);
    if (run.length == max_match_length) return run;
    const Match repeat = match_at(at, at - earlier);
    return repeat.length > run.length ? repeat : run;
  }

  Bytes plain_;
  std::vector<std::uint32_t> last_seen_ = std::vector<std::uint32_t>(std::size_t{1} << hash_bits);
};

/// Calls `visit` for each symbol of the block: with one of bytes and lengths, or one of distances.
template <class Visit, class VisitDistance>
void for_each_symbol(Bytes plain, std::span<const Match> matches, const Visit& visit,
                     const VisitDistance& visit_distance) {
  std::size_t at = 0;
  for (const Match& match : matches) {
    for (; at < match.start; ++at) visit(RangeSymbol{std::to_integer<std::size_t>(plain[at])});
    visit(match.length_symbol());
    visit_distance(match.distance_symbol());
    at += match.length;
  }
  for (; at < plain.size(); ++at) visit(RangeSymbol{std::to_integer<std::size_t>(plain[at])});
  visit(RangeSymbol{end_of_block});
}

/// It stores a whole word each time, so it needs eight bytes of room past the last that it fills.
struct BitWriter {
  std::byte* next;  ///< The first byte that is not full.
  std::uint64_t waiting = 0;
  std::uint32_t waiting_count = 0;

  void put(Codeword word) {
    waiting |= std::uint64_t{word.bits} << waiting_count;
    waiting_count += word.length;
    std::memcpy(next, &waiting, sizeof waiting);
    next += waiting_count / 8;
    waiting >>= waiting_count / 8 * 8;
    waiting_count %= 8;
  }

  void put(const Codeword* code, RangeSymbol range) {
    const Codeword word = code[range.symbol];
    put({word.bits | range.extra.bits << word.length, word.length + range.extra.length});
  }
};

/// It states both codes by their lengths, which have a code of their own. DEFLATE can also pack
/// runs of lengths, but that would save only a few dozen bytes.
BitWriter write_block_header(BitWriter writer, std::span<const Codeword> main_code,
                             std::span<const Codeword> distance_code) {
  constexpr std::array<std::size_t, 19> order = {16, 17, 18, 0, 8,  7, 9,  6, 10, 5,
                                                 11, 4,  12, 3, 13, 2, 14, 1, 15};
  std::array<std::uint32_t, order.size()> counts{};
  for (const std::span code : {main_code, distance_code}) {
    for (const Codeword word : code) ++counts[word.length];
  }
  const std::vector<Codeword> length_code = make_prefix_code(counts, 7);
  writer.put({0b100, 3});  // It is not the last block, and has its own codes.
  writer.put({static_cast<std::uint32_t>(main_code.size() - 257), 5});
  writer.put({static_cast<std::uint32_t>(distance_code.size() - 1), 5});
  writer.put({static_cast<std::uint32_t>(order.size() - 4), 4});
  for (const std::size_t length : order) writer.put({length_code[length].length, 3});
  for (const std::span code : {main_code, distance_code}) {
    for (const Codeword word : code) writer.put(length_code[word.length]);
  }
  return writer;
}

std::uint32_t joined_adler(std::span<const DeflatedPiece> pieces) {
  constexpr std::uint64_t modulus = 65521;
  std::uint64_t sum = 0;  // Of the bytes so far, without the 1 that Adler-32 starts from.
  std::uint64_t sum_of_sums = 0;
  for (const DeflatedPiece& piece : pieces) {
    sum_of_sums = (sum_of_sums + (piece.adler >> 16) + sum * piece.plain_size) % modulus;
    sum = (sum + (piece.adler & 0xffff) + modulus - 1) % modulus;
  }
  return static_cast<std::uint32_t>(sum_of_sums << 16 | (sum + 1) % modulus);
}

}  // namespace

DeflatedPiece deflate_piece(Bytes plain) {
  const std::vector<Match> matches = MatchFinder(plain).find_all();
  std::array<std::uint32_t, 286> main_counts{};
  std::array<std::uint32_t, 30> distance_counts{};
  for_each_symbol(
      plain, matches, [&](RangeSymbol range) { ++main_counts[range.symbol]; },
      [&](RangeSymbol range) { ++distance_counts[range.symbol]; });
  const std::vector<Codeword> main_code = make_prefix_code(main_counts, 15);
  const std::vector<Codeword> distance_code = make_prefix_code(distance_counts, 15);

  // The header takes under 300 bytes, and the rest of a match at most 5 + 15 + 13 bits.
  std::size_t max_bits = std::size_t{8} * 320 + 33 * matches.size();
  for (std::size_t i = 0; i < main_code.size(); ++i) {
    max_bits += std::size_t{main_counts[i]} * main_code[i].length;
  }
  std::vector<std::byte> blocks(max_bits / 8);
  BitWriter writer = write_block_header({blocks.data()}, main_code, distance_code);
  for_each_symbol(
      plain, matches, [&, code = main_code.data()](RangeSymbol range) { writer.put(code, range); },
      [&, code = distance_code.data()](RangeSymbol range) { writer.put(code, range); });

  // An empty stored block, since its length starts on a whole byte.
  writer.put({0, 3});
  writer.put({0, (8 - writer.waiting_count) % 8});
  writer.put({0xffff0000, 32});
  blocks.resize(static_cast<std::size_t>(writer.next - blocks.data()));
  return {std::move(blocks), plain.size(), libdeflate_adler32(1, plain.data(), plain.size())};
}

std::vector<std::byte> join_as_zlib(std::span<const DeflatedPiece> pieces) {
  constexpr std::size_t header = 0x7801;            // DEFLATE with a window of 32 KiB.
  constexpr std::size_t empty_last_block = 0x0300;  // In the fixed code.
  std::size_t size = 8;
  for (const DeflatedPiece& piece : pieces) size += piece.blocks.size();
  std::vector<std::byte> stream;
  stream.reserve(size);
  append_big_endian(stream, header, 2);
  for (const DeflatedPiece& piece : pieces) append(stream, piece.blocks);
  append_big_endian(stream, empty_last_block, 2);
  append_big_endian(stream, joined_adler(pieces));
  return stream;
}

}  // namespace spinney
