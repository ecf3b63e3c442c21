#include "image/prefix_code.hpp"

#include <algorithm>
#include <utility>

namespace spinney {
namespace {

/// The depth of each leaf in Huffman's tree, for weights in rising order. Parents are then made in
/// rising order too, so the lightest node is first among the leaves or among the parents.
std::vector<std::uint32_t> leaf_depths(std::vector<std::uint64_t> weights) {
  const std::size_t leaves = weights.size();
  std::vector<std::size_t> parents(2 * leaves - 1);
  std::size_t leaf = 0;
  std::size_t inner = leaves;
  while (weights.size() < parents.size()) {
    std::uint64_t sum = 0;
    for (int child = 0; child < 2; ++child) {
      const bool takes_leaf =
          leaf < leaves && (inner == weights.size() || weights[leaf] <= weights[inner]);
      const std::size_t lightest = takes_leaf ? leaf++ : inner++;
      parents[lightest] = weights.size();
      sum += weights[lightest];
    }
    weights.push_back(sum);
  }
  std::vector<std::uint32_t> depths(parents.size());
  for (std::size_t node = parents.size() - 1; node-- > 0;) depths[node] = depths[parents[node]] + 1;
  depths.resize(leaves);
  return depths;
}

void assign_canonical_bits(std::span<Codeword> code, std::uint32_t max_length) {
  std::uint32_t next = 0;
  for (std::uint32_t length = 1; length <= max_length; ++length, next *= 2) {
    for (Codeword& word : code) {
      if (word.length != length) continue;
      for (std::uint32_t bit = 0; bit < length; ++bit) {
        word.bits = word.bits << 1 | (next >> bit & 1);
      }
      ++next;
    }
  }
}

}  // namespace

std::vector<Codeword> make_prefix_code(std::span<const std::uint32_t> counts,
                                       std::uint32_t max_length) {
  std::vector<std::pair<std::uint32_t, std::size_t>> used;
  for (std::size_t symbol = 0; symbol < counts.size(); ++symbol) {
    if (counts[symbol] > 0) used.emplace_back(counts[symbol], symbol);
  }
  for (std::size_t symbol = 0; used.size() < 2; ++symbol) {
    if (counts[symbol] == 0) used.emplace_back(0, symbol);
  }
  std::ranges::sort(used);

  // Taking the rarest symbols for commoner than they are flattens the tree, until it fits.
  std::vector<std::uint64_t> weights(used.size());
  std::vector<std::uint32_t> lengths;
  for (std::uint64_t least = 1; lengths.empty() || std::ranges::max(lengths) > max_length;
       least *= 2) {
    for (std::size_t i = 0; i < used.size(); ++i) {
      weights[i] = std::max<std::uint64_t>(used[i].first, least);
    }
    lengths = leaf_depths(weights);
  }
  std::vector<Codeword> code(counts.size());
  for (std::size_t i = 0; i < used.size(); ++i) code[used[i].second].length = lengths[i];
  assign_canonical_bits(code, max_length);
  return code;
}

}  // namespace spinney
