#include "core/digest.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <vector>

#include "core/parallel.hpp"

namespace spinney {

std::uint64_t digest_of(Bytes bytes) {
  constexpr std::size_t block_size = std::size_t{1} << 20;
  const auto hash = [](Bytes block) { return XXH3_64bits(block.data(), block.size()); };
  if (bytes.size() <= block_size) return hash(bytes);
  std::vector<std::uint64_t> blocks((bytes.size() + block_size - 1) / block_size);
  parallel_for(blocks.size(), [&](std::size_t i) {
    const Bytes rest = bytes.subspan(i * block_size);
    blocks[i] = hash(rest.first(std::min(block_size, rest.size())));
  });
  return hash(std::as_bytes(std::span(blocks)));
}

}  // namespace spinney
