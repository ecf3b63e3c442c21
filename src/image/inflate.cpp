#include "image/inflate.hpp"

#include <libdeflate.h>

#include "core/fail.hpp"
#include "core/load_guard.hpp"

namespace spinney {

std::optional<std::size_t> inflate_into(std::span<std::byte> room, Bytes packed, Wrapper wrapper) {
  const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> inflater(
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  if (!inflater) throw std::bad_alloc();
  const bool is_zlib = wrapper == Wrapper::zlib;
  std::size_t length = 0;
  const libdeflate_result result =
      (is_zlib ? libdeflate_zlib_decompress : libdeflate_deflate_decompress)(
          inflater.get(), packed.data(), packed.size(), room.data(), room.size(), &length);
  if (result == LIBDEFLATE_INSUFFICIENT_SPACE) return std::nullopt;
  if (result != LIBDEFLATE_SUCCESS) fail("its {} data is damaged", is_zlib ? "zlib" : "compressed");
  return length;
}

SharedBytes inflate_exactly(Bytes packed, std::uint64_t length, Wrapper wrapper) {
  constexpr std::uint64_t best_ratio = 1032;
  if (length / best_ratio > packed.size()) {
    fail("it states {} bytes, which {} cannot inflate to", length, packed.size());
  }
  claim_memory(static_cast<double>(length));
  // Not cleared, so that memory is touched only as far as the data is good.
  const std::shared_ptr<std::byte[]> owner = std::make_unique_for_overwrite<std::byte[]>(length);
  const std::span room(owner.get(), length);
  if (inflate_into(room, packed, wrapper) != length) {
    fail("it does not inflate to the {} bytes that it states", length);
  }
  return {room, owner};
}

}  // namespace spinney
