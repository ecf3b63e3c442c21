// Each `o` is a node, and each `g` a node under the `o` that it is in.

#include "formats/obj/read.hpp"

#include <unordered_map>

#include "core/load_guard.hpp"
#include "formats/common/encoding.hpp"
#include "formats/common/part_builder.hpp"
#include "formats/common/text_lines.hpp"
#include "formats/obj/parse.hpp"
#include "formats/obj/read_mtl.hpp"

namespace spinney {
namespace {

/// Follows the statements, and gives each face its object, material and smoothing group. Only what
/// has faces gets a number.
class FaceGrouping {
 public:
  explicit FaceGrouping(ParsedObj& obj) : mesh_(obj.mesh) {
    for (const ObjStatement& statement : obj.statements) {
      assign_up_to(statement.face);
      follow(statement);
    }
    assign_up_to(mesh_.face_count());
  }

  std::vector<MeshObject> objects;
  std::vector<std::string> material_names;
  std::vector<std::string> libraries;
  bool has_free_form = false;

 private:
  using Numbers = std::unordered_map<std::string, std::uint32_t>;

  void follow(const ObjStatement& statement) {
    const std::string& words = statement.words;
    switch (statement.kind) {
      case ObjStatement::Kind::object:
        object_name_ = words;
        object_.reset();
        group_name_.clear();
        groups_ = Numbers();
        smoothing_groups_ = Numbers();
        break;
      case ObjStatement::Kind::group: group_name_ = words; break;
      case ObjStatement::Kind::material: material_name_ = words; break;
      case ObjStatement::Kind::library: libraries.push_back(words); break;
      case ObjStatement::Kind::smoothing: smoothing_name_ = words; break;
      case ObjStatement::Kind::free_form: has_free_form = true; break;
    }
  }

  std::uint32_t current_object() {
    const auto add = [&](const std::string& name) {
      objects.push_back({name, object_});
      return static_cast<std::uint32_t>(objects.size() - 1);
    };
    if (!object_ && (!object_name_.empty() || group_name_.empty())) object_ = add(object_name_);
    if (object_ && (group_name_.empty() || group_name_ == object_name_)) return *object_;
    const auto [entry, is_new] = groups_.try_emplace(group_name_);
    if (is_new) {
      entry->second = add(group_name_);
      if (object_name_.empty()) objects.back().parent.reset();
    }
    return entry->second;
  }

  std::uint32_t current_material() {
    const auto [entry, is_new] = materials_.try_emplace(material_name_, material_names.size());
    if (is_new) material_names.push_back(material_name_);
    return entry->second;
  }

  /// Objects that touch are not smoothed into one, though both call their group 1.
  std::uint32_t current_smoothing_group() {
    if (smoothing_name_.empty()) return smoothing::by_angle;
    if (is_keyword(smoothing_name_, "off") || smoothing_name_ == "0") return smoothing::flat;
    const auto [entry, is_new] = smoothing_groups_.try_emplace(smoothing_name_);
    if (is_new) entry->second = ++smoothing_group_count_;
    return entry->second;
  }

  void assign_up_to(std::size_t end) {
    if (end == assigned_) return;
    const auto extend = [&](std::vector<std::uint32_t>& list, std::uint32_t value,
                            std::uint32_t usual) {
      if (list.empty() && value == usual) return;
      list.resize(assigned_, usual);
      list.resize(end, value);
    };
    extend(mesh_.objects, current_object(), 0);
    extend(mesh_.materials, current_material(), 0);
    extend(mesh_.smoothing_groups, current_smoothing_group(), smoothing::by_angle);
    assigned_ = end;
  }

  PolygonMesh& mesh_;
  std::size_t assigned_ = 0;
  std::string object_name_;
  std::string group_name_;
  std::string material_name_;
  std::string smoothing_name_;
  std::optional<std::uint32_t> object_;
  Numbers groups_;
  Numbers materials_;
  Numbers smoothing_groups_;
  std::uint32_t smoothing_group_count_ = 0;
};

}  // namespace

ModelData read_obj(const ReadRequest& request) {
  std::string storage;
  ParsedObj obj = parse_obj(to_utf8(as_text(request.file.bytes), storage), request.options.limits);
  if (obj.mesh.corners.empty()) obj.mesh.make_points();
  const FaceGrouping grouping(obj);

  std::vector<std::string> warnings;
  if (grouping.has_free_form) warnings.emplace_back("its NURBS curves and surfaces are left out");
  const MtlFiles libraries(grouping.libraries, request.file.name, request.uris, warnings);
  std::vector<SourceMaterial> materials;
  check_memory(static_cast<double>(grouping.material_names.size() * sizeof(SourceMaterial)));
  for (const std::string& name : grouping.material_names) {
    const SourceMaterial* found = name.empty() ? nullptr : libraries.find(name);
    materials.push_back(found != nullptr ? *found : SourceMaterial());
    if (found != nullptr || name.empty()) continue;
    materials.back().material.name = name;
    if (libraries.empty()) continue;
    warnings.push_back(fmt::format("the material \"{}\" is in no MTL file", name));
  }
  ModelData model =
      model_of_mesh(std::move(obj.mesh), grouping.objects, std::move(materials), request);
  model.warnings.insert(model.warnings.begin(), warnings.begin(), warnings.end());
  return model;
}

}  // namespace spinney
