#include "support/mesh_files.hpp"

#include <fmt/core.h>
#include <libdeflate.h>

#include "formats/common/text_lines.hpp"
#include "formats/fbx/document.hpp"
#include "support/gltf_text.hpp"

namespace spinney::test {
namespace {

std::string compressed(std::string_view content, bool is_zlib) {
  libdeflate_compressor* compressor = libdeflate_alloc_compressor(1);
  std::string stream(libdeflate_zlib_compress_bound(compressor, content.size()), 0);
  stream.resize((is_zlib ? libdeflate_zlib_compress : libdeflate_deflate_compress)(
      compressor, content.data(), content.size(), stream.data(), stream.size()));
  libdeflate_free_compressor(compressor);
  return stream;
}

template <class Number>
std::string field(auto value, bool is_big_endian = false) {
  std::string bytes = packed<Number>({static_cast<Number>(value)});
  if (is_big_endian) std::ranges::reverse(bytes);
  return bytes;
}

class FbxWriter {
 public:
  FbxWriter(std::string_view text, const BinaryFbx& form)
      : document_(as_bytes(text), 64), form_(form) {
    file_ = std::string("Kaydara FBX Binary  \0\x1a", 22) + static_cast<char>(form.is_big_endian) +
            number<std::int32_t>(form.version);
    write_list(document_.root());
  }

  [[nodiscard]] const std::string& file() const { return file_; }

 private:
  template <class Number>
  [[nodiscard]] std::string number(auto value) const {
    return field<Number>(value, form_.is_big_endian);
  }
  [[nodiscard]] std::string offset(std::size_t value) const {
    return form_.version >= 7500 ? number<std::uint64_t>(value) : number<std::uint32_t>(value);
  }

  [[nodiscard]] std::string array_of(const fbx::Record& record) const {
    const std::vector<double> numbers = document_.numbers_of(record);
    const bool are_bits = record.name == "KeyAttrDataFloat";
    std::string bytes;
    for (const double value : numbers) {
      bytes += are_bits ? number<std::int32_t>(value) : number<double>(value);
    }
    if (form_.deflates) bytes = compressed(bytes, true);
    return (are_bits ? 'f' : 'd') + number<std::uint32_t>(numbers.size()) +
           number<std::uint32_t>(form_.deflates) + number<std::uint32_t>(bytes.size()) + bytes;
  }

  [[nodiscard]] std::string scalar_of(const fbx::Value& value) const {
    std::string text(value.text);
    if (to_double(text)) {
      return text.find_first_of(".e") == std::string::npos
                 ? 'L' + number<std::int64_t>(value.integer)
                 : 'D' + number<double>(value.number);
    }
    if (value.number != 0) return 'C' + text;
    if (const std::size_t colons = text.find("::"); colons != std::string::npos) {
      text = text.substr(colons + 2) + std::string("\0\1", 2) + text.substr(0, colons);
    }
    return 'S' + number<std::uint32_t>(text.size()) + text;
  }

  void write_list(const fbx::Record& parent) {
    for (const fbx::Record& record : parent.children) {
      std::string values;
      if (record.name == "Content") {
        const std::string content = document_.content_of(record);
        values = 'R' + number<std::uint32_t>(content.size()) + content;
      } else if (record["a"]) {
        values = array_of(record);
      } else {
        for (const fbx::Value& value : document_.values_of(record, SIZE_MAX)) {
          values += scalar_of(value);
        }
      }
      const std::size_t start = file_.size();
      file_ +=
          offset(0) + offset(1) + offset(values.size()) + static_cast<char>(record.name.size());
      (file_ += record.name) += values;
      if (!record.children.empty() && !record["a"]) write_list(record);
      file_.replace(start, offset(0).size(), offset(file_.size()));
    }
    file_.append(3 * offset(0).size() + 1, 0);
  }

  fbx::Document document_;
  BinaryFbx form_;
  std::string file_;
};

}  // namespace

std::string zip_of(const NamedTexts& files, bool deflates) {
  using Short = std::uint16_t;
  using Long = std::uint32_t;
  std::string archive;
  std::string directory;
  for (const auto& [name, content] : files) {
    const std::string stored = deflates ? compressed(content, false) : content;
    const std::string facts = field<Long>(20) + field<Short>(deflates ? 8 : 0) + field<Long>(0) +
                              field<Long>(libdeflate_crc32(0, content.data(), content.size())) +
                              field<Long>(stored.size()) + field<Long>(content.size()) +
                              field<Long>(name.size());
    directory += fmt::format("PK\1\2{}{}{}{}{}", field<Short>(20), facts, std::string(10, 0),
                             field<Long>(archive.size()), name);
    archive += fmt::format("PK\3\4{}{}{}", facts, name, stored);
  }
  return archive + directory + "PK\5\6" + field<Long>(0) + field<Short>(files.size()) +
         field<Short>(files.size()) + field<Long>(directory.size()) + field<Long>(archive.size()) +
         field<Short>(0);
}

std::string package_3mf(std::string_view content, std::string_view attributes,
                        NamedTexts more_parts) {
  more_parts.emplace_back("_rels/.rels",
                          R"(<Relationships><Relationship Target="/3D/the%20root.model"
      Type="http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"/></Relationships>)");
  more_parts.emplace_back("3D/The Root.model",
                          fmt::format("<model {}>{}</model>", attributes, content));
  return zip_of(more_parts);
}

std::string fbx_text(std::string_view objects, std::string_view connections,
                     std::string_view creator) {
  std::string list;
  while (!connections.empty()) {
    const std::size_t end = std::min(connections.find_first_of(" :"), connections.size());
    std::string ends(connections.substr(0, end));
    std::ranges::replace(ends, '>', ',');
    const bool has_property = connections.substr(end).starts_with(':');
    const std::size_t next = has_property ? connections.find(';') : end;
    list += has_property ? fmt::format("C: \"OP\",{},\"{}\"\n", ends,
                                       connections.substr(end + 1, next - end - 1))
                         : fmt::format("C: \"OO\",{}\n", ends);
    connections = without_blanks_around(connections.substr(std::min(next + 1, connections.size())));
  }
  return fmt::format(R"(; FBX 7.4.0 project file
FBXHeaderExtension: {{ FBXVersion: 7400 Creator: "{}" }}
GlobalSettings: {{ Properties70: {{ P: "UnitScaleFactor", "double", "Number", "",100 }} }}
Objects: {{
{}
}}
Connections: {{
{}}}
)",
                     creator, objects, list);
}

std::string to_binary_fbx(std::string_view text, const BinaryFbx& form) {
  return FbxWriter(text, form).file();
}

}  // namespace spinney::test
