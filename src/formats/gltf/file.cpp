#include "formats/gltf/file.hpp"

#include <algorithm>
#include <utility>

#include "core/limits.hpp"
#include "core/load_guard.hpp"
#include "core/parallel.hpp"
#include "formats/common/data_uri.hpp"
#include "formats/gltf/meshopt.hpp"

namespace spinney::gltf {
namespace {

constexpr std::string_view meshopt = "EXT_meshopt_compression";

}  // namespace

File::File(const Json& root, std::optional<Bytes> binary_chunk, const UriReader& uris,
           const LoadLimits& limits, Warnings& warnings)
    : root_(root), uris_(uris), limits_(limits) {
  const std::span views = root["bufferViews"].items();
  const bool has_compressed_views =
      std::ranges::any_of(views, [](const Json& view) { return bool(view.extension(meshopt)); });
  for (const Json& buffer : root["buffers"].items()) {
    if (buffer.extension(meshopt)["fallback"].is_true()) {
      buffers_.emplace_back().failure = buffer.message("it only stands in for compressed data");
      continue;
    }
    buffers_.push_back(read_buffer(buffer, std::exchange(binary_chunk, {}), warnings));
    // So does one with no data in a compressed file, whether or not it says so.
    const bool is_placeholder = !buffer["uri"] && has_compressed_views;
    if (!buffers_.back().failure.empty() && !is_placeholder) {
      warnings.push_back(buffers_.back().failure);
    }
  }
  if (!has_compressed_views) return;
  decoded_views_.resize(views.size());
  parallel_for(views.size(), [&](std::size_t i) {
    if (const Json& extension = views[i].extension(meshopt)) {
      decoded_views_[i] = decode_meshopt(extension, stored_bytes(extension));
    }
  });
}

File::Buffer File::read_buffer(const Json& buffer, std::optional<Bytes> binary_chunk,
                               Warnings& warnings) const {
  const std::string_view uri = buffer["uri"].text_or("");
  Buffer result;
  if (!uri.empty()) {
    try {
      result.content = read_uri(buffer["uri"], SideFileUse::buffer, warnings);
      claim_memory(static_cast<double>(result.content.bytes.size()));
    } catch (const Error& error) {
      return {{}, buffer.message("{}", error.what()), error.kind()};
    }
  } else if (binary_chunk) {
    result.content.bytes = *binary_chunk;
  } else {
    return {{}, buffer.message("it has no \"uri\", and there is no binary chunk for it")};
  }

  // The declared length may count padding that was never written.
  const std::size_t size = result.content.bytes.size();
  if (const std::size_t declared = buffer["byteLength"].count_or(0); declared > size + 3) {
    buffer.fail("{} is truncated: its length should be {} bytes, but is {}",
                uri.empty() || is_data_uri(uri) ? "the data" : fmt::format("\"{}\"", uri), declared,
                size);
  }
  return result;
}

Bytes File::stored_bytes(const Json& range) const {
  const Buffer& buffer = buffers_[index(range.required("buffer"), "buffers")];
  if (!buffer.failure.empty()) {
    fail(buffer.failure_kind == ErrorKind::misuse ? ErrorKind::bad_file : buffer.failure_kind, "{}",
         buffer.failure);
  }
  const Bytes bytes = buffer.content.bytes;
  const std::size_t offset = range["byteOffset"].count_or(0);
  const std::size_t length = range.required("byteLength").count();
  if (offset + length > bytes.size()) {
    range.fail("it ends at byte {}, past its buffer's length of {}", offset + length, bytes.size());
  }
  return bytes.subspan(offset, length);
}

void File::allow_unstored(const Json& accessor, std::size_t count) const {
  std::size_t most = limits::unstored_elements;
  for (const Buffer& buffer : buffers_) {
    most += limits::unstored_elements_a_byte * buffer.content.bytes.size();
  }
  unstored_ += count;
  if (unstored_ > most) {
    fail(ErrorKind::limit,
         "{}: a count of {} is past the limit for elements that a file of this size does not store",
         accessor.place(), count);
  }
}

Bytes File::view_bytes(const Json& view) const {
  if (!view.extension(meshopt)) return stored_bytes(view);
  return decoded_views_[static_cast<std::size_t>(&view - root_["bufferViews"].items().data())];
}

SharedBytes File::read_uri(const Json& uri, SideFileUse use, Warnings& warnings) const {
  std::string remark;
  SharedBytes content = uris_.read(uri.text(), remark, use);
  if (!remark.empty()) warnings.push_back(uri.message("{}", remark));
  return content;
}

}  // namespace spinney::gltf
