#include "formats/format_table.hpp"

#include <array>
#include <filesystem>

#include "core/fail.hpp"
#include "core/git_lfs.hpp"
#include "core/system/read_file.hpp"
#include "core/text.hpp"
#include "formats/assimp/read.hpp"
#include "formats/common/encoding.hpp"
#include "formats/common/texture_outcome.hpp"
#include "formats/fbx/read.hpp"
#include "formats/gltf/container.hpp"
#include "formats/gltf/read.hpp"
#include "formats/gltf/writer.hpp"
#include "formats/obj/read.hpp"
#include "formats/obj/write_mtl.hpp"
#include "formats/off/read.hpp"
#include "formats/ply/ply.hpp"
#include "formats/spny/spny.hpp"
#include "formats/stl/stl.hpp"
#include "formats/three/read.hpp"
#include "formats/three/writer.hpp"
#include "formats/threemf/read.hpp"
#include "formats/urdf/read.hpp"

namespace spinney {

struct FileStart {
  Bytes bytes;       ///< All of the file.
  std::string raw;   ///< These three are in lower case.
  std::string text;  ///< Decoded, without the blanks before it.
  std::string extension;

  [[nodiscard]] bool starts(std::string_view start, std::string_view later_word) const {
    return text.starts_with(start) && text.find(later_word) != std::string::npos;
  }
};

namespace {

using namespace std::string_view_literals;
using Start = const FileStart&;

struct Signature {
  std::string_view start;  ///< In lower case.
  std::string_view description;
};

constexpr auto failed_downloads = std::to_array<Signature>({
    {"<!doctype html", "a web page (HTML), as a failed download leaves"},
    {"<html", "a web page (HTML), as a failed download leaves"},
});

/// Some of the other formats do start like these.
constexpr auto other_files = std::to_array<Signature>({
    {"<", "XML or HTML"},
    {"pk\x03\x04", "a ZIP archive (unpack it first)"},
    {"\x1f\x8b", "compressed with gzip (unpack it first)"},
    {"\x89png", "a PNG picture"},
    {"\xff\xd8\xff", "a JPEG picture"},
    {"%pdf", "a PDF document"},
});

constexpr std::string_view other_names =
    " .3ds .ac .amf .ase .b3d .blend .bvh .cob .dxf .hmp .ifc .iqm .lwo .lws .lxo .md2 .md3"
    " .md5mesh .mdl .ms3d .nff .ogex .pmx .sib .smd .x .x3d .xgl .zae ";

void refuse_any(std::span<const Signature> signatures, Start file) {
  for (const Signature& signature : signatures) {
    if (file.raw.starts_with(signature.start) || file.text.starts_with(signature.start)) {
      fail("this is not a model: it is {}", signature.description);
    }
  }
}

bool is_among(std::string_view extensions, const std::string& extension) {
  return extensions.find(' ' + extension + ' ') != std::string_view::npos;
}

Match match_of(bool has_signature, bool has_name = false) {
  return has_signature ? Match::signature : (has_name ? Match::name : Match::none);
}

Match recognise_spny(Start file) { return match_of(spny::is_spny(file.bytes)); }
Match recognise_glb(Start file) { return match_of(gltf::starts_as_glb(file.bytes)); }
Match recognise_obj(Start file) { return match_of(false, file.extension == ".obj"); }
Match recognise_ply(Start file) { return match_of(file.starts("ply", "format")); }
Match recognise_collada(Start file) { return match_of(file.starts("<", "<collada")); }
Match recognise_other(Start file) { return match_of(false, is_among(other_names, file.extension)); }

Match recognise_stl(Start file) {
  return match_of(stl::is_whole_binary(file.bytes) || file.starts("solid", "facet"),
                  file.extension == ".stl");
}

Match recognise_off(Start file) {
  return match_of(off::starts_with_keyword(file.text), file.extension == ".off");
}

Match recognise_3mf(Start file) {
  const bool is_named = file.extension == ".3mf";
  return match_of(threemf::is_package(file.bytes) || (is_named && file.raw.starts_with("pk")),
                  is_named);
}

Match recognise_fbx(Start file) {
  return match_of(file.raw.starts_with("kaydara fbx") || file.text.starts_with("; fbx"),
                  file.extension == ".fbx" && file.starts("", "fbxheaderextension"));
}

/// A long licence may come before the first element.
Match recognise_urdf(Start file) {
  const bool is_named = is_among(" .urdf .xacro ", file.extension);
  const bool is_page = file.starts("<", "<html");
  return match_of(file.starts("<", "<robot ") || file.starts("<", "<robot>") ||
                      file.starts("<", "<robot\n") ||
                      (is_named && file.starts("<", "") && !is_page),
                  is_named);
}

template <bool IsScene>
Match recognise_json(Start file) {
  const bool is_hidden =
      file.text.empty() || file.text.starts_with('/');  // By blanks or a comment.
  if (!is_hidden && !file.text.starts_with('{')) return Match::none;
  if (three::is_scene_json(as_text(file.bytes)) != IsScene) return Match::none;
  return is_hidden ? Match::guess : Match::syntax;
}

ModelData read_spny(const ReadRequest& request) {
  ModelData model = spny::read_model(spny::Container({request.file.bytes, request.owner}));
  const int side = request.options.limits.picture_side;
  for (Texture& texture : model.textures) {
    if (std::max(texture.size().width, texture.size().height) <= side) continue;
    const ColorSpace space = texture.color_space();
    texture = Texture(fit_to_texture(texture.to_image(), space, side, "a texture", model.warnings),
                      space);
  }
  return model;
}

ModelData read_gltf(const ReadRequest& request) {
  return gltf::read_model(request.file.bytes, request.uris, request.options);
}
ModelData read_three(const ReadRequest& request) {
  return three::read_model(request.file.bytes, request.uris, request.options.limits);
}

template <assimp::SourceFormat Source>
ModelData read_by_assimp(const ReadRequest& request) {
  return assimp::read_model(request, Source);
}

void write_spny(const Model& model, Export& output) {
  output.write_rest = [model](ByteSink sink) {
    ModelData data = ModelData::of(model);
    data.scenes = data.variants = data.annotations.omissions = {};
    spny::write_model(std::move(data), {},
                      [&](std::span<const Bytes> pieces) { std::ranges::for_each(pieces, sink); });
  };
}

template <void (*Write)(ModelData, Export&)>
void right_handed(const Model& model, Export& output) {
  Write(ModelData::of(ModelData::of(model).is_left_handed ? with_other_handedness(model) : model),
        output);
}

using enum Format::Loading;
using assimp::SourceFormat;

/// Of two that are equally sure, the earlier wins: a binary STL file's header may hold anything.
constexpr auto formats = std::to_array<Format>({
    {" .spny ", recognise_spny, read_spny, write_spny, direct},
    {" .stl ", recognise_stl, stl::read_model, right_handed<stl::write_model>, cached},
    {" .glb ", recognise_glb, read_gltf, right_handed<gltf::writer::write_glb>, cached, true},
    {" .gltf ", recognise_json<false>, read_gltf, right_handed<gltf::writer::write_gltf>, cached,
     true},
    {" .obj ", recognise_obj, read_obj, right_handed<write_obj>, cached},
    {" .json ", recognise_json<true>, read_three, right_handed<three::writer::write_scene_json>,
     cached},
    {" .fbx ", recognise_fbx, fbx::read_model, nullptr, cached, false, true},
    {" .ply ", recognise_ply, ply::read_model, right_handed<ply::write_model>, cached},
    {" .off ", recognise_off, off::read_model, nullptr, cached},
    {" .3mf ", recognise_3mf, threemf::read_model, nullptr, cached, false, true},
    {" .dae ", recognise_collada, read_by_assimp<SourceFormat::collada>, nullptr, isolated, false,
     true},
    {" .urdf ", recognise_urdf, urdf::read_model, nullptr, cached, false, true},
    {other_names, recognise_other, read_by_assimp<SourceFormat::other>, nullptr, isolated},
});

const Format* format_named(const std::filesystem::path& path) {
  const std::string extension = to_lower(path.extension().string());
  const auto* found = std::ranges::find_if(
      formats, [&](const Format& format) { return is_among(format.extensions, extension); });
  return found != formats.end() ? found : nullptr;
}

}  // namespace

bool looks_like_model(const std::filesystem::path& path) {
  if (to_lower(path.extension().string()) != ".json") return format_named(path) != nullptr;
  std::error_code error;
  if (!std::filesystem::is_regular_file(path, error)) return false;
  // Most JSON files are something else, and some are huge.
  const std::string head = read_start(path, 1 << 16);
  std::string storage;
  const std::string_view start = to_utf8(head, storage);
  try {
    return start.find("\"uuid\"") != std::string_view::npos &&
           start.find("\"metadata\"") != std::string_view::npos &&
           three::is_scene_json(as_text(read_file(path).bytes));
  } catch (const Error&) {
    return false;
  }
}

const Format& format_of_content(Bytes bytes, std::string_view name) {
  constexpr std::size_t start_length = 4096;
  const std::string_view head = as_text(bytes).substr(0, start_length);
  std::string storage;
  FileStart file = {bytes, to_lower(head), to_lower(to_utf8(head, storage)),
                    to_lower(std::filesystem::path(name).extension().string())};
  file.text.erase(0, file.text.find_first_not_of(" \t\r\n\0\x1a"sv));
  std::array<Match, formats.size()> matches{};
  std::ranges::transform(formats, matches.begin(),
                         [&](const Format& format) { return format.recognise(file); });
  const auto index = static_cast<std::size_t>(std::ranges::max_element(matches) - matches.begin());
  const Format& best = formats[index];
  if (matches[index] == Match::signature) return best;

  refuse_any(failed_downloads, file);
  refuse_lfs_pointer(file.text, "a model");
  if (file.raw.starts_with("efke") || file.raw.starts_with("skfe") ||
      file.starts("", "<effekseerproject")) {
    fail("this is not a model: it is a particle effect, which load_effect reads");
  }
  if (best.extensions != other_names) refuse_any(other_files, file);
  if (matches[index] == Match::none) {
    fail("this is not a model: it starts as no format that is read");
  }
  return best;
}

const Format& format_for_output(const std::filesystem::path& path) {
  const Format* format = format_named(path);
  if (format != nullptr && format->write != nullptr) return *format;
  fail("{}: a model's name must end in .spny, .glb, .gltf, .obj, .ply, .stl or .json",
       path.string());
}

}  // namespace spinney
