#include "formats/fbx/objects.hpp"

#include <charconv>

#include "core/affine.hpp"
#include "core/load_guard.hpp"
#include "formats/common/encoding.hpp"

namespace spinney::fbx {
namespace {

using namespace std::string_view_literals;

std::string key_of(const Value& id) {
  return id.number != 0 ? std::to_string(id.integer) : std::string(id.text);
}

double ticks_in_a_second(const Document& document) {
  const Record& header = document.root()["FBXHeaderExtension"];
  const Record& definition = header["OtherFlags"]["TCDefinition"];
  const bool is_stated = definition && document.value_of(header["FBXHeaderVersion"]).number >= 1004;
  const bool is_old =
      is_stated ? document.value_of(definition).number == 127 : document.version() < 8000;
  return is_old ? 46'186'158'000 : 141'120'000;
}

/// From "Blender (stable FBX IO) - 2.93.0 - 4.22.0", or an older "... Blender version 2.69".
int blender_version_of(const Document& document) {
  for (const Record* owner : {&document.root()["FBXHeaderExtension"], &document.root()}) {
    const std::string_view creator = document.value_of((*owner)["Creator"]).text;
    const std::size_t dot = creator.find('.', creator.find("Blender"));
    if (dot == std::string_view::npos) continue;
    std::uint8_t minor = 0;
    std::from_chars(&creator[dot] + 1, creator.data() + creator.size(), minor);
    return 100 * (creator[dot - 1] - '0') + minor;
  }
  return 0;
}

}  // namespace

Properties::Properties(const Document& document, const Record& owner, const Properties* defaults)
    : defaults_(defaults) {
  const Record& list = owner["Properties70"] ? owner["Properties70"] : owner["Properties60"];
  // A name, a type, in version 7 a label, and flags.
  const std::size_t first = list.name == "Properties70" ? 4 : 3;
  claim_memory(static_cast<double>(list.children.size() * 2 * sizeof(Property)));
  for (const Record& entry : list.children) {
    const std::vector<Value> values = document.values_of(entry);
    if (values.size() <= first) continue;
    Property property = {DVec3(values[first].number), values[first].text,
                         values[first - 1].text.find('U') != std::string_view::npos};
    if (values.size() > first + 2) {
      property.vector = {values[first].number, values[first + 1].number, values[first + 2].number};
    }
    if (is_finite(Vec3(property.vector))) own_[values[0].text] = property;
  }
}

const Properties::Property* Properties::find(std::string_view name) const {
  if (const auto found = own_.find(name); found != own_.end()) return &found->second;
  return defaults_ != nullptr ? defaults_->find(name) : nullptr;
}

std::vector<const Object*> Object::sources_of(std::string_view wanted_kind,
                                              std::string_view wanted_subtype) const {
  std::vector<const Object*> found;
  for (const auto& [source, property] : sources) {
    if (property.empty() && source->kind() == wanted_kind &&
        (wanted_subtype.empty() || source->subtype == wanted_subtype)) {
      found.push_back(source);
    }
  }
  return found;
}

Objects::Objects(const Document& given)
    : document(given),
      ticks_a_second(ticks_in_a_second(given)),
      blender_version(blender_version_of(given)) {
  const Record& root = document.root();
  settings = {document,
              root["GlobalSettings"] ? root["GlobalSettings"] : root["Objects"]["GlobalSettings"]};
  read_templates();
  for (const Record& record : root["Objects"].children) add_object(record);
  for (const Record& record : root["Connections"].children) add_connection(record);
}

/// Each is kept under its name, and a kind's first also under none.
void Objects::read_templates() {
  for (const Record& type : document.root()["Definitions"].children) {
    const std::string_view kind = document.value_of(type).text;
    for (const Record& record : type.children) {
      if (record.name != "PropertyTemplate") continue;
      std::string_view name = document.value_of(record).text;
      name.remove_prefix(std::min(name.size(), name.find("Fbx") + 3));
      templates_.try_emplace({kind, kind == "NodeAttribute" ? name : ""}, document, record);
    }
  }
}

void Objects::add_object(const Record& record) {
  const std::vector<Value> values = document.values_of(record);
  const std::size_t name = document.version() >= 7000 ? 1 : 0;
  if (values.size() <= name) return;
  claim_memory(2 * sizeof(Object));
  const std::string_view subtype = values.size() > name + 1 ? values[name + 1].text : "";
  const auto defaults =
      templates_.find({record.name, record.name == "NodeAttribute" ? subtype : ""});
  objects_.push_back(
      {record,
       plain_name(values[name].text),
       subtype,
       {document, record, defaults != templates_.end() ? &defaults->second : nullptr}});
  by_id_.emplace(key_of(values[0]), &objects_.back());
}

/// Its first value says which of its two ends are properties, whose names follow their objects.
void Objects::add_connection(const Record& record) {
  const std::vector<Value> values = document.values_of(record);
  if (values.size() < 3 || !values[0].text.starts_with('O')) return;
  const auto source = by_id_.find(key_of(values[1]));
  const auto destination = by_id_.find(key_of(values[2]));
  if (source == by_id_.end() || destination == by_id_.end()) return;
  const std::string_view property = values.size() > 3 ? values[3].text : "";
  destination->second->sources.push_back({source->second, property});
  source->second->destinations.push_back({destination->second, property});
}

const Object* Objects::find(const Value& id) const {
  const auto found = by_id_.find(key_of(id));
  return found != by_id_.end() ? found->second : nullptr;
}

/// Text has "Model::arm", and binary has "arm", the bytes 0 and 1, and "Model".
std::string plain_name(std::string_view name) {
  if (const std::size_t mark = name.find("\0\1"sv); mark != std::string_view::npos) {
    return repair_utf8(name.substr(0, mark));
  }
  const std::size_t colons = name.find("::");
  return repair_utf8(name.substr(colons != std::string_view::npos ? colons + 2 : 0));
}

}  // namespace spinney::fbx
