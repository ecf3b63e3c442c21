#include "loaders/gltf_file.hpp"

#include <utility>

namespace spinney::gltf {

File::File(const Json& root, std::optional<Bytes> binary_chunk, const UriReader& uris,
           Warnings& warnings)
    : root_(root), uris_(uris) {
  for (const Json& buffer : root["buffers"].items()) {
    buffers_.push_back(read_buffer(buffer, std::exchange(binary_chunk, {}), warnings));
    if (!buffers_.back().failure.empty()) warnings.push_back(buffers_.back().failure);
  }
}

File::Buffer File::read_buffer(const Json& buffer, std::optional<Bytes> binary_chunk,
                               Warnings& warnings) const {
  const std::string_view uri = buffer["uri"].text_or("");
  Buffer result;
  if (!uri.empty()) {
    try {
      result.content = read_uri(buffer["uri"], warnings);
    } catch (const Error& error) {
      return {{}, buffer.message("{}", error.what())};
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

Bytes File::view_bytes(const Json& view) const {
  const Buffer& buffer = buffers_[index(view.required("buffer"), "buffers")];
  if (!buffer.failure.empty()) throw_error(buffer.failure);
  const Bytes bytes = buffer.content.bytes;
  const std::size_t offset = view["byteOffset"].count_or(0);
  const std::size_t length = view.required("byteLength").count();
  if (offset + length > bytes.size()) {
    view.fail("it ends at byte {}, past its buffer's length of {}", offset + length, bytes.size());
  }
  return bytes.subspan(offset, length);
}

SharedBytes File::read_uri(const Json& uri, Warnings& warnings) const {
  std::string remark;
  SharedBytes content = uris_.read(uri.text(), remark);
  if (!remark.empty()) warnings.push_back(uri.message("{}", remark));
  return content;
}

}  // namespace spinney::gltf
