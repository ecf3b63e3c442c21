#include "formats/export_files.hpp"

#include <algorithm>
#include <fstream>
#include <memory>

#include "core/percent_encoding.hpp"
#include "core/system/read_file.hpp"
#include "core/text.hpp"
#include "formats/common/json.hpp"
#include "formats/obj/read_mtl.hpp"
#include "formats/ply/header.hpp"
#include "formats/ply/ply.hpp"

namespace spinney {
namespace {

namespace fs = std::filesystem;

using Names = std::set<std::string>;

Names side_files_of_gltf(const fs::path& path) {
  const SharedBytes file = read_file(path);
  const JsonDocument document(as_text(file.bytes));
  Names names;
  if (!document.root()["asset"]["generator"].text_or("").starts_with("Spinney")) return names;
  for (const char* list : {"buffers", "images"}) {
    for (const Json& item : document.root()[list].items()) {
      names.insert(percent_decoded(item["uri"].text_or("")));
    }
  }
  return names;
}

Names side_files_of_obj(const fs::path& path) {
  constexpr std::string_view keyword = "mtllib ";
  std::ifstream lines(path);
  std::string generator;
  std::string line;
  std::getline(std::getline(lines, generator), line);
  if (!generator.starts_with("# Spinney ") || !line.starts_with(keyword)) return {};
  Names names = {line.substr(keyword.size())};
  const fs::path library = path.parent_path() / *names.begin();
  if (std::error_code ignored; !fs::is_regular_file(library, ignored)) return {};
  for (const SourceMaterial& material : read_mtl(read_file(library).bytes)) {
    names.insert(material.pictures.begin(), material.pictures.end());
  }
  return names;
}

Names side_files_of_ply(const fs::path& path) {
  const std::string head = read_start(path, 1 << 20);
  if (head.find(ply::generator_mark) == std::string::npos) return {};
  const std::vector<std::string> textures = ply::read_header(head).textures;
  return {textures.begin(), textures.end()};
}

/// Whether a writer gives such a name: the stem, perhaps a number, and one of the endings.
bool is_generated(std::string_view name, std::string_view stem) {
  if (!name.starts_with(stem)) return false;
  std::string shape;
  for (const char letter : name.substr(stem.size())) {
    const bool is_digit = letter >= '0' && letter <= '9';
    if (!is_digit || !shape.ends_with('0')) shape += is_digit ? '0' : letter;
  }
  if (shape.starts_with("-0")) shape.erase(0, 2);
  return shape == ".bin" || shape == ".mtl" || shape == "_gltf_0.png" || shape == "_obj_0.png" ||
         shape == "_ply_0.png";
}

/// Those that Spinney wrote with the model that is there now. Another program's may serve several
/// models, and the user may have pointed ours at pictures of their own.
Names earlier_side_files(const fs::path& path, std::string_view stem) {
  const std::string extension = to_lower(path.extension().string());
  if (std::error_code ignored; !fs::is_regular_file(path, ignored)) return {};
  try {
    Names names;
    if (extension == ".gltf") names = side_files_of_gltf(path);
    if (extension == ".obj") names = side_files_of_obj(path);
    if (extension == ".ply") names = side_files_of_ply(path);
    std::erase_if(names, [&](const std::string& name) { return !is_generated(name, stem); });
    return names;
  } catch (const Error&) {
    return {};  // Then nothing is known to belong to it.
  }
}

bool is_taken(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(fs::symlink_status(path, ignored));
}

bool holds_already(const fs::path& path, std::string_view content) {
  std::error_code ignored;
  return fs::file_size(path, ignored) == content.size() &&
         with_place(path.string(), [&] { return as_text(read_file(path).bytes) == content; });
}

class ExportWriter {
 public:
  ExportWriter(const fs::path& path, std::span<const fs::path> inputs,
               FunctionRef<void(Export&)> make)
      : path_(path), inputs_(inputs), make_(make), stem_(to_plain_name(path.stem().string())) {
    if (stem_.starts_with('-')) stem_[0] = '_';  // An MTL file would take it for an option.
    earlier_ = earlier_side_files(path, stem_);
  }

  std::set<std::string> write() {
    std::unique_ptr<Export> output = make_export(stem_);
    for (const auto& [name, content] : output->side_files) {
      endings_.push_back(name.substr(stem_.size()));
    }
    const auto may_replace = [&](const std::string& name) { return is_replaceable(name); };
    if (!std::ranges::all_of(names_in_the_way(*output), may_replace)) {
      output = make_export(numbered_stem(
          [&](const std::string& name) { return !is_taken(beside(name)) || may_replace(name); }));
    }

    FileTransaction transaction;
    Names left_over = earlier_;
    // Two names cannot change at once. So while the old side files are replaced, the new model
    // stands there with copies of its own under other names.
    if (!names_in_the_way(*output).empty()) {
      const std::unique_ptr<Export> interim =
          make_export(numbered_stem([&](const std::string& name) {
            return !is_taken(beside(name)) && !output->side_files.contains(name);
          }));
      add(*interim, transaction);
      for (const auto& [name, content] : interim->side_files) left_over.insert(name);
    }
    add(*output, transaction);
    transaction.commit();

    for (const std::string& name : left_over) {
      if (output->side_files.contains(name) || is_among_files(beside(name), inputs_)) continue;
      std::error_code stays;
      fs::remove(beside(name), stays);
    }
    return std::move(output->warnings);
  }

 private:
  [[nodiscard]] fs::path beside(const std::string& name) const {
    return path_.parent_path() / name;
  }

  [[nodiscard]] bool is_replaceable(const std::string& name) const {
    return earlier_.contains(name) && !is_among_files(beside(name), inputs_);
  }

  [[nodiscard]] std::unique_ptr<Export> make_export(const std::string& stem) const {
    auto output = std::make_unique<Export>(stem);
    with_place(path_.string(), [&] { make_(*output); });
    return output;
  }

  /// Of its side files, those that exist with another content.
  [[nodiscard]] std::vector<std::string> names_in_the_way(const Export& output) const {
    std::vector<std::string> names;
    for (const auto& [name, content] : output.side_files) {
      if (is_taken(beside(name)) && !holds_already(beside(name), content)) names.push_back(name);
    }
    return names;
  }

  /// The first with which the name of every side file will do.
  [[nodiscard]] std::string numbered_stem(FunctionRef<bool(const std::string&)> will_do) const {
    for (int number = 2;; ++number) {
      std::string stem = fmt::format("{}-{}", stem_, number);
      if (std::ranges::all_of(endings_,
                              [&](const std::string& ending) { return will_do(stem + ending); })) {
        return stem;
      }
    }
  }

  void add(const Export& output, FileTransaction& transaction) const {
    for (const auto& [name, content] : output.side_files) {
      if (!holds_already(beside(name), content)) transaction.add(beside(name), as_bytes(content));
    }
    transaction.add_barrier();
    transaction.add_in_pieces(path_, [&](ByteSink sink) {
      sink(as_bytes(output.content));
      if (output.write_rest) output.write_rest(sink);
    });
    transaction.add_barrier();
  }

  const fs::path& path_;
  std::span<const fs::path> inputs_;
  FunctionRef<void(Export&)> make_;
  Names earlier_;
  std::string stem_;
  std::vector<std::string> endings_;
};

}  // namespace

std::set<std::string> write_export(const fs::path& path, std::span<const fs::path> inputs,
                                   FunctionRef<void(Export&)> make) {
  return ExportWriter(path, inputs, make).write();
}

bool is_among_files(const fs::path& path, std::span<const fs::path> files) {
  return std::ranges::any_of(files, [&](const fs::path& file) {
    std::error_code is_missing;
    return fs::equivalent(file, path, is_missing);
  });
}

}  // namespace spinney
