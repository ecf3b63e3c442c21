#include "formats/gltf/meshopt.hpp"

#include <meshoptimizer.h>

#include "core/load_guard.hpp"

// meshoptimizer asserts what the extension requires of strides and counts, so all of it is checked
// here first.

namespace spinney::gltf {
namespace {

using Step = void (*)(void* buffer, std::size_t count, std::size_t stride);
using Codec = int (*)(void* buffer, std::size_t count, std::size_t stride,
                      const unsigned char* data, std::size_t size);

Codec codec_of(const Json& extension, std::size_t count, std::size_t stride) {
  const std::string_view mode = extension.required("mode").text();
  const bool is_attributes = mode == "ATTRIBUTES";
  if (!is_attributes && mode != "TRIANGLES" && mode != "INDICES") {
    extension.fail("\"{}\" is not ATTRIBUTES, TRIANGLES or INDICES", mode);
  }
  if (is_attributes ? stride == 0 || stride % 4 != 0 || stride > 256 : stride != 2 && stride != 4) {
    extension.fail("a byteStride of {} does not suit {}", stride, mode);
  }
  if (is_attributes) return meshopt_decodeVertexBuffer;
  if (mode == "INDICES") return meshopt_decodeIndexSequence;
  if (count % 3 != 0) extension.fail("{} indices do not make whole triangles", count);
  return meshopt_decodeIndexBuffer;
}

/// Null for none.
Step filter_of(const Json& extension, std::size_t stride) {
  const std::string_view filter = extension["filter"].text_or("NONE");
  if (filter == "NONE") return nullptr;
  if (filter == "OCTAHEDRAL" && (stride == 4 || stride == 8)) return meshopt_decodeFilterOct;
  if (filter == "QUATERNION" && stride == 8) return meshopt_decodeFilterQuat;
  if (filter == "EXPONENTIAL" && stride % 4 == 0) return meshopt_decodeFilterExp;
  extension.fail("\"{}\" is not a filter for a byteStride of {}", filter, stride);
}

}  // namespace

std::vector<std::byte> decode_meshopt(const Json& extension, Bytes compressed) {
  constexpr std::size_t best_ratio = 64;  // Two bits of header for 16 bytes that do not change.
  const std::size_t count = extension.required("count").count();
  const std::size_t stride = extension.required("byteStride").count();
  const Codec codec = codec_of(extension, count, stride);
  const Step filter = filter_of(extension, stride);
  if (count > best_ratio * compressed.size() / stride) {
    extension.fail("the data is corrupt: {} bytes cannot hold {} elements", compressed.size(),
                   count);
  }
  claim_memory(static_cast<double>(count * stride));
  std::vector<std::byte> decoded(count * stride);
  if (count == 0) return decoded;
  if (codec(decoded.data(), count, stride, as_unsigned(compressed), compressed.size()) != 0) {
    extension.fail("the data is corrupt, or of a later version of the codec");
  }
  if (filter != nullptr) filter(decoded.data(), count, stride);
  return decoded;
}

}  // namespace spinney::gltf
