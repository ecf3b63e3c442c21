#include "formats/common/serialize.hpp"

#include "core/percent_encoding.hpp"
#include "formats/common/encoding.hpp"

namespace spinney {

// A name on disk need not be UTF-8.
JsonText write_value(const std::string& value) {
  return is_utf8(value) ? JsonText(value) : JsonObject{{"percent_encoded", percent_encoded(value)}};
}

void read_value(const Json& json, std::string& value) {
  value = json.is_object() ? percent_decoded(json.required("percent_encoded").text())
                           : std::string(json.text());
}

JsonText write_value(const std::filesystem::path& value) { return write_value(value.native()); }

void read_value(const Json& json, std::filesystem::path& value) {
  std::string text;
  read_value(json, text);
  value = text;
}

// JSON has no infinity, which is a natural time limit.
JsonText write_value(Duration value) { return std::min(value.in_seconds(), 1e300); }
void read_value(const Json& json, Duration& value) { value = seconds(json.number()); }

JsonText write_value(Length value) { return value; }
void read_value(const Json& json, Length& value) { value = meters(json.number()); }

JsonText write_value(Angle value) {
  const double rounded = std::round(value.in_degrees() * 1e9) / 1e9;
  return degrees(rounded) == value ? JsonText(rounded)
                                   : JsonObject{{"radians", value.in_radians()}};
}

void read_value(const Json& json, Angle& value) {
  value = json.is_object() ? radians(json.required("radians").number()) : degrees(json.number());
}

JsonText write_value(const DVec3& value) { return value; }
void read_value(const Json& json, DVec3& value) { value = json.vector_or(value); }

JsonText write_value(const glm::dmat3& value) {
  const glm::dmat3 rows = glm::transpose(value);
  return array_of(std::array{rows[0], rows[1], rows[2]}, std::identity());
}

void read_value(const Json& json, glm::dmat3& value) {
  if (json.items().size() != 3) json.fail("expected 3 rows");
  const auto row = [&](std::size_t i) { return json.items()[i].vector_or(DVec3(0)); };
  value = glm::transpose(glm::dmat3(row(0), row(1), row(2)));
}

JsonText write_value(const NameOrIndex& value) {
  return value.is_index() ? JsonText::of_json(value.text()) : write_value(value.text());
}

void read_value(const Json& json, std::optional<NameOrIndex>& value) {
  std::string name;
  if (!json.is_number()) read_value(json, name);
  value = json.is_number() ? NameOrIndex(json.count()) : NameOrIndex(name);
}

}  // namespace spinney
