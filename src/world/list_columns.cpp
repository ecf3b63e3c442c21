#include "world/list_columns.hpp"

#include <algorithm>

#include "core/fail.hpp"
#include "core/text.hpp"
#include "formats/common/text_lines.hpp"
#include "spinney/core/units.hpp"

namespace spinney::world {
namespace {

struct Heading {
  std::string_view name;
  Columns::Column column;
  bool is_of_map = false;  ///< It says that z is up.
};

constexpr auto headings = std::to_array<Heading>({
    {"x", Columns::x},
    {"posx", Columns::x},
    {"positionx", Columns::x},
    {"xcoord", Columns::x, true},
    {"pointx", Columns::x, true},
    {"east", Columns::x, true},
    {"easting", Columns::x, true},
    {"y", Columns::y},
    {"posy", Columns::y},
    {"positiony", Columns::y},
    {"ycoord", Columns::y, true},
    {"pointy", Columns::y, true},
    {"north", Columns::y, true},
    {"northing", Columns::y, true},
    {"z", Columns::z},
    {"posz", Columns::z},
    {"positionz", Columns::z},
    {"zcoord", Columns::z, true},
    {"pointz", Columns::z, true},
    {"elevation", Columns::z, true},
    {"elev", Columns::z, true},
    {"altitude", Columns::z, true},
    {"wkt", Columns::point, true},
    {"wktgeom", Columns::point, true},
    {"geometry", Columns::point, true},
    {"geom", Columns::point, true},
    {"lat", Columns::latitude},
    {"latitude", Columns::latitude},
    {"type", Columns::type},
    {"species", Columns::type},
    {"scale", Columns::scale},
    {"rotation", Columns::spin},
    {"yaw", Columns::spin},
    {"spin", Columns::spin},
});

/// By what is in its brackets.
double unit_in(std::string_view heading) {
  constexpr auto units =
      std::to_array<std::pair<std::string_view, double>>({{"mm", 1e-3},
                                                          {"cm", 1e-2},
                                                          {"km", 1e3},
                                                          {"ft", 0.3048},
                                                          {"feet", 0.3048},
                                                          {"ftus", 1200 / 3937.0},
                                                          {"usft", 1200 / 3937.0},
                                                          {"rad", radians(1).in_degrees()},
                                                          {"radians", radians(1).in_degrees()}});
  const std::size_t open = heading.find_first_of("([");
  const std::string name =
      open != std::string_view::npos ? plain_name(heading.substr(open + 1)) : "";
  const auto* unit = std::ranges::find(units, name, &std::pair<std::string_view, double>::first);
  return unit != units.end() ? unit->second : 1;
}

}  // namespace

std::string plain_name(std::string_view heading) {
  std::string name = to_lower(heading.substr(0, heading.find_first_of("([")));
  std::erase_if(name, [](char letter) { return letter < 'a' || letter > 'z'; });
  return name;
}

void refuse_degrees() {
  fail("latitude and longitude are not lengths: export it in a projection in metres");
}

Columns::Columns(Cells first_row)
    : width(first_row.size()),
      have_headings(!std::ranges::all_of(
          first_row, [](const std::string& cell) { return to_double(cell).has_value(); })) {
  units_.fill(1);
  if (!have_headings) {
    if (width < 2 || width > 3) fail("{} columns need a first row that names them", width);
    for (std::size_t i = 0; i < width; ++i) places_[i] = i;
    return;
  }
  for (std::size_t i = 0; i < width; ++i) {
    const auto* known = std::ranges::find(headings, plain_name(first_row[i]), &Heading::name);
    if (known == headings.end()) continue;
    if (const std::optional<std::size_t> earlier = places_[known->column]) {
      if (known->column > z) continue;
      fail(R"(two columns give one coordinate: rename "{}" or "{}")", first_row[*earlier],
           first_row[i]);
    }
    places_[known->column] = i;
    units_[known->column] = unit_in(first_row[i]);
    are_of_map |= known->is_of_map;
  }
  if (has(x) && (has(y) || has(z))) {
    places_[point].reset();
  } else if (!has(point)) {
    if (has(latitude)) refuse_degrees();
    fail("expected columns called x and y or z, easting and northing, or WKT");
  }
}

std::string_view Columns::in(Cells row, Column column) const {
  const std::size_t place = places_[column].value_or(row.size());
  return place < row.size() ? row[place] : std::string_view();
}

}  // namespace spinney::world
