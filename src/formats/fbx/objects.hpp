#pragma once

#include <deque>
#include <map>
#include <unordered_map>

#include "formats/fbx/document.hpp"
#include "spinney/core/math.hpp"

// What a document means: objects with properties, and connections between them. Version 6 names
// them where version 7 numbers them, and keeps a mesh, a camera or a light inside its model.

namespace spinney::fbx {

/// The named values of an object, before those of its kind's template.
class Properties {
 public:
  struct Property {
    DVec3 vector{0};  ///< A single number is in all three.
    std::string_view text{};
    bool is_users = false;
  };

  Properties() = default;
  Properties(const Document& document, const Record& owner, const Properties* defaults = nullptr);

  /// Null if there is none, or it is not finite.
  [[nodiscard]] const Property* find(std::string_view name) const;
  [[nodiscard]] double number(std::string_view name, double fallback = 0) const {
    return vector(name, DVec3(fallback)).x;
  }
  [[nodiscard]] DVec3 vector(std::string_view name, const DVec3& fallback = DVec3(0)) const {
    const Property* property = find(name);
    return property != nullptr ? property->vector : fallback;
  }

  [[nodiscard]] const std::map<std::string_view, Property>& own() const { return own_; }

 private:
  std::map<std::string_view, Property> own_;
  const Properties* defaults_ = nullptr;
};

struct Object {
  /// The other end of a connection. With a property, it is to that one of the destination's.
  struct Link {
    const Object* object;
    std::string_view property;
  };

  const Record& record;
  std::string name;
  std::string_view subtype;  ///< Such as "Mesh" or "Cluster".
  Properties properties;
  std::vector<Link> sources{};  ///< What is connected to it, in the file's order.
  std::vector<Link> destinations{};

  /// Such as "Model" or "Material".
  [[nodiscard]] std::string_view kind() const { return record.name; }
  /// Those that are connected to it, and not to a property, of this kind and perhaps this subtype.
  [[nodiscard]] std::vector<const Object*> sources_of(std::string_view wanted_kind,
                                                      std::string_view wanted_subtype = {}) const;
};

class Objects {
 public:
  /// The document must outlive it.
  explicit Objects(const Document& given);
  Objects(const Objects&) = delete;
  Objects& operator=(const Objects&) = delete;

  const Document& document;
  Properties settings;
  double ticks_a_second;
  /// Such as 279 or 402, or 0 if another program wrote the file.
  int blender_version = 0;

  [[nodiscard]] const std::deque<Object>& all() const { return objects_; }
  /// By its number or its full name. Null if there is none.
  [[nodiscard]] const Object* find(const Value& id) const;

 private:
  void read_templates();
  void add_object(const Record& record);
  void add_connection(const Record& record);

  std::map<std::pair<std::string_view, std::string_view>, Properties> templates_;
  std::deque<Object> objects_;
  std::unordered_map<std::string, Object*> by_id_;
};

/// As UTF-8, and without the class that comes with it.
[[nodiscard]] std::string plain_name(std::string_view name);

}  // namespace spinney::fbx
