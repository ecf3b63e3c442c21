#include "loaders/model_format.hpp"

#include <array>
#include <filesystem>
#include <fstream>

#include "core/fail.hpp"
#include "core/git_lfs.hpp"
#include "core/read_file.hpp"
#include "core/text.hpp"
#include "loaders/mend.hpp"
#include "loaders/spny_container.hpp"
#include "spinney/loaders/load_model.hpp"

namespace spinney {
namespace {

using namespace std::string_view_literals;

struct Lookalike {
  std::string_view start;  ///< In lower case.
  std::string_view description;
};

constexpr auto failed_downloads = std::to_array<Lookalike>({
    {"<!doctype html", "a web page (HTML), as a failed download leaves"},
    {"<html", "a web page (HTML), as a failed download leaves"},
});

/// Some of the other formats do start like these.
constexpr auto other_files = std::to_array<Lookalike>({
    {"<", "XML or HTML"},
    {"pk\x03\x04", "a ZIP archive (unpack it first)"},
    {"\x1f\x8b", "compressed with gzip (unpack it first)"},
    {"\x89png", "a PNG picture"},
    {"\xff\xd8\xff", "a JPEG picture"},
    {"%pdf", "a PDF document"},
});

constexpr std::string_view other_extensions =
    " .3ds .3mf .ac .amf .ase .b3d .blend .bvh .cob .dxf .hmp .ifc .iqm .lwo .lws .lxo .md2 .md3"
    " .md5mesh .mdl .ms3d .nff .off .ogex .pmx .sib .smd .x .x3d .xgl .zae ";

void refuse_any(std::span<const Lookalike> lookalikes, std::string_view raw,
                std::string_view start) {
  for (const Lookalike& lookalike : lookalikes) {
    if (raw.starts_with(lookalike.start) || start.starts_with(lookalike.start)) {
      fail("this is not a model: it is {}", lookalike.description);
    }
  }
}

/// By the first top-level key that only one of Scene JSON and glTF has. Zeros are passed over, so
/// that UTF-16 reads like ASCII.
bool is_scene_json(std::string_view text) {
  constexpr std::size_t longest_key = 16;
  std::string word;
  std::ptrdiff_t depth = 0;
  bool is_quoted = false;
  bool is_escaped = false;
  for (const char letter : text) {
    if (letter == 0) continue;
    if (is_quoted) {
      is_quoted = is_escaped || letter != '"';
      is_escaped = !is_escaped && letter == '\\';
      if (is_quoted && word.size() < longest_key) word += letter;
    } else if (letter == '"') {
      is_quoted = true;
      word.clear();
    } else if (letter == ':' && depth == 1) {
      if (word == "object" || word == "geometries" || word == "data" || word == "project") {
        return true;
      }
      if (word == "asset" || word == "accessors" || word == "meshes") return false;
    } else {
      depth += int{letter == '{' || letter == '['} - int{letter == '}' || letter == ']'};
    }
  }
  return false;
}

}  // namespace

bool looks_like_model(const std::filesystem::path& path) {
  constexpr std::string_view own_extensions = " .dae .fbx .glb .gltf .obj .ply .spny .stl ";
  const std::string word = ' ' + to_lower(path.extension().string()) + ' ';
  if (word != " .json ") {
    return own_extensions.find(word) != std::string_view::npos ||
           other_extensions.find(word) != std::string_view::npos;
  }
  std::error_code error;
  if (!std::filesystem::is_regular_file(path, error)) return false;
  // Most JSON files are something else, and some are huge.
  std::string head(1 << 16, '\0');
  head.resize(
      static_cast<std::size_t>(std::ifstream(path).read(head.data(), std::ssize(head)).gcount()));
  std::string storage;
  const std::string_view start = to_utf8(head, storage);
  try {
    return start.find("\"uuid\"") != std::string_view::npos &&
           start.find("\"metadata\"") != std::string_view::npos &&
           is_scene_json(as_text(read_file(path).bytes));
  } catch (const Error&) {
    return false;
  }
}

ModelFormat identify_model(Bytes bytes, std::string_view name) {
  if (spny::is_spny(bytes)) return ModelFormat::spny;
  if (is_whole_binary_stl(bytes)) return ModelFormat::stl;  // Its header may hold anything.
  if ("glTF"sv.starts_with(as_text(bytes).substr(0, 4))) return ModelFormat::gltf;

  constexpr std::size_t start_length = 4096;
  const std::string_view head = as_text(bytes).substr(0, start_length);
  const std::string raw = to_lower(head);
  std::string storage;
  std::string start = to_lower(to_utf8(head, storage));
  start.erase(0, start.find_first_not_of(" \t\r\n\0\x1a"sv));
  const auto has = [&](std::string_view word) { return start.find(word) != std::string::npos; };
  const std::string extension = to_lower(std::filesystem::path(name).extension().string());

  if (raw.starts_with("kaydara fbx") || start.starts_with("; fbx")) return ModelFormat::fbx;
  if (start.starts_with("ply") && has("format")) return ModelFormat::ply;
  if (start.starts_with('<') && has("<collada")) return ModelFormat::collada;
  if (start.starts_with("solid") && has("facet")) return ModelFormat::stl;
  refuse_any(failed_downloads, raw, start);
  refuse_lfs_pointer(start, "a model");
  if (raw.starts_with("efke") || raw.starts_with("skfe") || has("<effekseerproject")) {
    fail("this is not a model: it is a particle effect, which load_effect reads");
  }
  if (other_extensions.find(' ' + extension + ' ') != std::string_view::npos) {
    return ModelFormat::other;
  }
  refuse_any(other_files, raw, start);
  const auto kind_of_json = [&] {
    return is_scene_json(as_text(bytes)) ? ModelFormat::three : ModelFormat::gltf;
  };
  if (start.starts_with('{')) return kind_of_json();
  if (extension == ".obj") return ModelFormat::obj;
  if (extension == ".stl") return ModelFormat::stl;
  if (extension == ".fbx" && has("fbxheaderextension")) return ModelFormat::fbx;
  if (start.empty() || start.starts_with('/')) return kind_of_json();  // Blanks or a comment.
  fail("this is not a model: it starts as no format that is read");
}

}  // namespace spinney
