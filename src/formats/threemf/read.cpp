#include "formats/threemf/read.hpp"

#include "core/affine.hpp"
#include "core/parallel.hpp"
#include "core/text.hpp"
#include "formats/common/text_lines.hpp"
#include "formats/threemf/mesh.hpp"

namespace spinney::threemf {
namespace {

std::string root_part_of(const Package& package) {
  if (constexpr const char* name = "_rels/.rels"; package.has(name)) {
    const Document relationships(package, name);
    for (const Xml relationship : relationships.root()) {
      if (attribute_of(relationship, "Type").ends_with("/3dmodel")) {
        return std::string(attribute_of(relationship, "Target"));
      }
    }
  }
  return "/3D/3dmodel.model";
}

/// From the file's unit, with z up.
Transform space_of(const Document& document) {
  constexpr auto units = std::to_array<std::pair<std::string_view, float>>({{"", 1e-3f},
                                                                            {"micron", 1e-6f},
                                                                            {"millimeter", 1e-3f},
                                                                            {"centimeter", 1e-2f},
                                                                            {"inch", 0.0254f},
                                                                            {"foot", 0.3048f},
                                                                            {"meter", 1}});
  const std::string_view unit = attribute_of(document.root(), "unit");
  for (const auto& [name, length] : units) {
    if (!is_keyword(unit, name)) continue;
    return {.rotation = rotation_about({1, 0, 0}, -90_deg), .scale = Vec3(length)};
  }
  document.fail_at(document.root(), fmt::format("{} is not one of 3MF's units", quoted_word(unit)));
}

DAffine matrix_of_use(const Document& document, Xml use) {
  std::string_view numbers = attribute_of(use, "transform");
  DAffine matrix(1);
  if (numbers.empty()) return matrix;
  for (int i = 0; i < 12; ++i) matrix[i / 3][i % 3] = take_number(numbers).value_or(NAN);
  if (!is_finite(matrix)) document.fail_at(use, "its transform is not 12 numbers");
  return matrix;
}

class ModelReader {
 public:
  explicit ModelReader(const ReadRequest& request)
      : limits_(request.options.limits), package_(request.file.bytes, limits_.file_bytes) {}

  [[nodiscard]] ModelData read() && {
    const Document& root = document_named(root_part_of(package_));
    if (name_of(root.root()) != "model") root.fail_at(root.root(), "this is not a 3MF model");
    open_named_parts(root);
    read_settings();
    note_unknown_extensions(root.root());
    model_.nodes.push_back({.transform = space_of(root)});
    for (const Xml fact : children_of(root.root(), "metadata")) {
      if (attribute_of(fact, "name") == "Copyright") {
        model_.annotations.copyright = fact.text().get();
      }
    }
    std::vector<Use> items;
    for (const Xml item : children_of(child_of(root.root(), "build"), "item")) {
      items.push_back(read_use(root, item, 0));
      budget_.spend_nodes(items.back().object->node_count);
    }
    for (const Use& item : items) add_nodes(item, 0);
    const auto read = [&](const std::string& name, std::string& /*remark*/) {
      return decode_named_picture(package_.read(name).bytes, name);
    };
    parts_.finish(read, limits_, model_);
    return std::move(model_);
  }

 private:
  struct Object;

  /// An item of the build, or a component.
  struct Use {
    const Object* object;
    DAffine matrix;
  };

  struct Object {
    std::string name;
    ModelData::OptionalIndex mesh;
    DVec3 origin{0};
    std::vector<Use> components;
    std::size_t node_count = 0;  ///< With all under it. It is 0 while it is being read.
    int height = 0;              ///< Levels of components under it.
  };

  const Document& document_named(std::string_view name) {
    std::unique_ptr<Document>& document = documents_[Package::key_of(name)];
    if (!document) document = std::make_unique<Document>(package_, std::string(name));
    return *document;
  }

  /// Slicers keep each mesh in a part of its own, and those can be parsed side by side.
  void open_named_parts(const Document& root) {
    std::vector<std::pair<std::string, std::unique_ptr<Document>*>> wanted;
    for (const Xml object : child_of(root.root(), "resources")) {
      for (const Xml component : child_of(object, "components")) {
        const std::string_view path = attribute_of(component, "path");
        if (path.empty() || !package_.has(path)) continue;
        const auto [entry, is_new] = documents_.try_emplace(Package::key_of(path));
        if (is_new) wanted.emplace_back(path, &entry->second);
      }
    }
    parallel_step(wanted.size(), 0.3, [&](std::size_t i) {
      *wanted[i].second = std::make_unique<Document>(package_, wanted[i].first);
    });
  }

  void note_unknown_extensions(Xml model) {
    constexpr int most_extensions = 16;
    std::string_view prefixes = attribute_of(model, "requiredextensions");
    for (int i = 0; i < most_extensions && !prefixes.empty(); ++i) {
      const std::string name = fmt::format("xmlns:{}", take_word(prefixes));
      const std::string_view uri = model.attribute(name.c_str()).value();
      const auto has = [&](const char* word) { return uri.find(word) != std::string_view::npos; };
      if (uri.empty() || has("/production/") || has("/material/")) continue;
      model_.warnings.push_back(fmt::format("it is read without the extension {}", uri));
    }
  }

  /// Slicers keep names, and which volumes are not printed, beside the model.
  void read_settings() {
    for (const char* name : {"Metadata/Slic3r_PE_model.config", "Metadata/model_settings.config"}) {
      try {
        if (!package_.has(name)) continue;
        for (const Xml object : children_of(document_named(name).root(), "object")) {
          settings_.emplace(attribute_of(object, "id"), object);
        }
      } catch (const Error& error) {
        model_.warnings.push_back(fmt::format("{}; these settings are left out", error.what()));
      }
    }
  }

  Use read_use(const Document& from, Xml use, int depth) {
    const std::string_view path = attribute_of(use, "path");
    const Document& document = path.empty() ? from : document_named(path);
    const std::string_view id = attribute_of(use, "objectid");
    const Xml xml = document.resource(id);
    if (name_of(xml) != "object") from.fail_at(use, "there is no object " + quoted_word(id));
    const auto [entry, is_new] = objects_.try_emplace(xml);
    if (depth + entry->second.height >= limits_.nesting) {
      fail(ErrorKind::limit, "its components are nested past the limit of {} (`limits.nesting`)",
           limits_.nesting);
    }
    if (is_new) {
      const auto settings = path.empty() ? settings_.find(id) : settings_.end();
      read_object(document, xml, settings != settings_.end() ? settings->second : Xml(), depth,
                  entry->second);
    }
    if (entry->second.node_count == 0) from.fail_at(use, "an object is a component of itself");
    return {&entry->second, matrix_of_use(from, use)};
  }

  void read_object(const Document& document, Xml xml, Xml settings, int depth, Object& object) {
    object.name = attribute_of(xml, "name");
    if (object.name.empty()) {
      object.name = attribute_of(settings.find_child_by_attribute("key", "name"), "value");
    }
    // Bambu Studio gives this type to modifiers and negative volumes.
    if (depth == 0 || attribute_of(xml, "type") != "other") {
      add_mesh(document, xml, settings, object);
    }
    std::size_t count = 1;
    for (const Xml component : children_of(child_of(xml, "components"), "component")) {
      const Object& own =
          *object.components.emplace_back(read_use(document, component, depth + 1)).object;
      count = std::min(count + own.node_count, SIZE_MAX / 4);
      object.height = std::max(object.height, own.height + 1);
    }
    object.node_count = count;
  }

  void add_mesh(const Document& document, Xml xml, Xml settings, Object& object) {
    if (child_of(child_of(xml, "mesh"), "beamlattice")) {
      model_.warnings.emplace_back("its beam lattices are left out");
    }
    const auto is_painted = [](Xml triangle) {
      return triangle.attribute("paint_color") || triangle.attribute("slic3rpe:mmu_segmentation");
    };
    if (child_of(child_of(xml, "mesh"), "triangles").find_child(is_painted)) {
      model_.warnings.emplace_back("the filament colours that a slicer painted on it are left out");
    }
    std::vector<ModelData::Part> parts;
    for (MeshPiece& piece : to_pieces(read_mesh(document, xml, settings, groups_, budget_))) {
      object.origin = piece.origin;
      parts.push_back(parts_.add_part(std::move(piece)));
    }
    if (parts.empty()) return;
    object.mesh = model_.meshes.size();
    model_.meshes.push_back(std::move(parts));
  }

  void add_nodes(const Use& use, std::size_t parent) {
    const Object& object = *use.object;
    const std::size_t node = model_.add_node(object.name, use.matrix, parent);
    if (object.origin == DVec3(0)) {
      model_.nodes[node].mesh = object.mesh;
    } else {
      model_.nodes.push_back({object.name, {object.origin}, node, object.mesh});
    }
    for (const Use& component : object.components) add_nodes(component, node);
  }

  const LoadLimits& limits_;
  Package package_;
  Budget budget_{limits_};
  PartBuilder parts_;
  PropertyGroups groups_{parts_};
  std::map<std::string, std::unique_ptr<Document>> documents_;
  std::map<std::string_view, Xml> settings_;  ///< By the id of an object.
  std::map<Xml, Object> objects_;
  ModelData model_;
};

}  // namespace

bool is_package(Bytes file) {
  constexpr std::size_t directory_size = 1 << 16;
  const std::string_view text = as_text(file);
  return text.starts_with("PK\x03\x04") &&
         to_lower(text.substr(text.size() - std::min(text.size(), directory_size)))
                 .find("3d/3dmodel.model") != std::string::npos;
}

ModelData read_model(const ReadRequest& request) { return ModelReader(request).read(); }

}  // namespace spinney::threemf
