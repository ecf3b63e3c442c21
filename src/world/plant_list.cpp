#include <algorithm>
#include <array>

#include "core/fail.hpp"
#include "core/mapped_file.hpp"
#include "core/text.hpp"
#include "foliage/grid.hpp"
#include "loaders/text_lines.hpp"
#include "spinney/world/grow.hpp"
#include "world/csv.hpp"

namespace spinney {
namespace {

using Cells = std::vector<std::string>;

enum Column : std::uint8_t { x, y, z, point, type, scale, spin, column_count };

struct Heading {
  std::string_view name;
  Column column;
  bool is_of_map = false;  ///< It says that z is up.
};

constexpr auto headings = std::to_array<Heading>({
    {"x", x},
    {"posx", x},
    {"positionx", x},
    {"xcoord", x, true},
    {"pointx", x, true},
    {"east", x, true},
    {"easting", x, true},
    {"y", y},
    {"posy", y},
    {"positiony", y},
    {"ycoord", y, true},
    {"pointy", y, true},
    {"north", y, true},
    {"northing", y, true},
    {"z", z},
    {"posz", z},
    {"positionz", z},
    {"zcoord", z, true},
    {"pointz", z, true},
    {"elevation", z, true},
    {"elev", z, true},
    {"altitude", z, true},
    {"wkt", point, true},
    {"wktgeom", point, true},
    {"geometry", point, true},
    {"geom", point, true},
    {"type", type},
    {"species", type},
    {"scale", scale},
    {"rotation", spin},
    {"yaw", spin},
    {"spin", spin},
});

/// "Easting (m)" is "easting", and "POINT_X" is "pointx".
std::string plain_name(std::string_view heading) {
  std::string name = to_lower(heading.substr(0, heading.find_first_of("([")));
  std::erase_if(name, [](char letter) { return letter < 'a' || letter > 'z'; });
  return name;
}

struct Row {
  DVec3 place{NAN};  ///< In the file's axes. NaN is what it does not give.
  Plant plant{};
  std::size_t line = 0;
};

class ListReader {
 public:
  ListReader(const Field& field, const PlantListOptions& options)
      : field_(field), options_(options) {}

  void read(std::string_view text) {
    std::string storage;
    text = to_utf8(text, storage);
    world::CsvRows table(text, title_lines_of(text));
    try {
      Cells cells;
      if (!table.next(cells)) fail("the list is empty");
      for (bool is_row = !read_headings(cells) || table.next(cells); is_row;
           is_row = table.next(cells)) {
        rows_.push_back(read_row(cells, table.separator()));
        rows_.back().line = table.line();
      }
    } catch (const Error& error) {
      fail("line {}: {}", std::max<std::size_t>(table.line(), 1), error.what());
    }
  }

  [[nodiscard]] std::span<const Row> rows() const { return rows_; }

  /// `warning` is set if that is a guess.
  [[nodiscard]] bool has_z_up(std::string& warning) const {
    if (!columns_[point] && (!columns_[y] || !columns_[z])) return !columns_[z];
    if (options_.up || is_of_map_) return options_.up.value_or(Axis::z) == Axis::z;
    Box box;
    for (const Row& row : rows_) box.include(row.place);
    const bool is_z = !(box.size().z >= box.size().y) && box.size().y > 0;
    warning = fmt::format("{} is taken as up, since it varies less; give \"up\" to be sure",
                          is_z ? 'z' : 'y');
    return is_z;
  }

 private:
  /// How many lines lie above the headings, as a report's title does.
  [[nodiscard]] std::size_t title_lines_of(std::string_view text) const {
    constexpr std::size_t most = 12;
    for (std::size_t count = 0; count < most; ++count) {
      try {
        Cells cells;
        const bool has_row = world::CsvRows(text, count).next(cells);
        return has_row && ListReader(field_, options_).read_headings(cells) ? count : 0;
      } catch (const Error&) {
        continue;  // If no later line has headings either, the first one's fault is told.
      }
    }
    return 0;
  }

  /// False if they are the first numbers.
  bool read_headings(const Cells& cells) {
    width_ = cells.size();
    if (std::ranges::all_of(cells,
                            [](const std::string& cell) { return to_double(cell).has_value(); })) {
      if (width_ < 2 || width_ > 3) fail("{} columns need a first row that names them", width_);
      for (std::size_t i = 0; i < width_; ++i) columns_[i] = i;
      return false;
    }
    bool has_degrees = false;
    for (std::size_t i = 0; i < cells.size(); ++i) {
      const std::string name = plain_name(cells[i]);
      has_degrees |= name == "lat" || name == "latitude";
      const auto* known = std::ranges::find(headings, name, &Heading::name);
      if (known == headings.end() || columns_[known->column]) continue;
      columns_[known->column] = i;
      is_of_map_ |= known->is_of_map;
    }
    if (columns_[x] && (columns_[y] || columns_[z])) {
      columns_[point].reset();
    } else if (!columns_[point]) {
      fail("{}", has_degrees
                     ? "latitude and longitude are not lengths: export it in a projection in metres"
                     : "expected columns called x and y or z, easting and northing, or WKT");
    }
    return true;
  }

  static double number_in(std::string_view cell) {
    const std::optional<double> number = to_double(cell);
    if (!number) fail("\"{}\" is not a finite number", cell.substr(0, 40));
    return *number;
  }

  static DVec3 read_point(std::string_view cell) {
    const std::string kind = plain_name(cell);
    const std::size_t open = cell.rfind('(');
    if (!kind.starts_with("point") && !kind.starts_with("multipoint")) {
      fail("\"{}\" is not a WKT point", cell.substr(0, 40));
    }
    if (cell.find(',') != std::string_view::npos) fail("a row may hold only one point");
    std::string_view words =
        without_blanks_around(cell.substr(open + 1, cell.find(')') - open - 1));
    DVec3 place(NAN);
    for (int axis = 0; axis < 2 || (axis == 2 && !words.empty() && !kind.ends_with("tm")); ++axis) {
      place[axis] = number_in(take_word(words));
    }
    return place;
  }

  /// The names in a survey are not those of the types, so one that was asked for stands in.
  [[nodiscard]] std::size_t type_named(std::string_view name) const {
    for (std::size_t i = 0; i < field_.type_count() && !name.empty(); ++i) {
      if (to_lower(field_.type(i).name) == to_lower(name)) return i;
    }
    if (options_.type) return *options_.type;
    if (!name.empty()) fail("there is no type \"{}\"", name.substr(0, 40));
    if (field_.type_count() != 1) fail("it names no type, and none is given for the whole list");
    return 0;
  }

  [[nodiscard]] Row read_row(const Cells& cells, char separator) const {
    if (cells.size() > width_) {
      fail("it has {} cells, and the first row has {}", cells.size(), width_);
    }
    const auto cell = [&](int column) {
      const std::size_t index = columns_[static_cast<std::size_t>(column)].value_or(cells.size());
      return index < cells.size() ? cells[index] : std::string_view();
    };
    for (const Column column : {x, y, z}) {
      const std::string_view number = cell(column);
      if (separator == ',' && number.size() > 4 && number[number.size() - 4] == ',') {
        fail("the comma in \"{}\" may part thousands or decimals: save the numbers without one",
             number);
      }
    }
    Row row = {columns_[point] ? read_point(cell(point)) : DVec3(NAN), {type_named(cell(type))}};
    for (int axis = 0; axis < 3; ++axis) {
      if (!cell(axis).empty()) row.place[axis] = number_in(cell(axis));
    }
    Transform& transform = row.plant.transform;
    if (!cell(scale).empty()) transform.scale = Vec3(static_cast<float>(number_in(cell(scale))));
    if (!cell(spin).empty()) {
      transform.rotation = rotation_about({0, 1, 0}, degrees(number_in(cell(spin))));
    }
    return row;
  }

  const Field& field_;
  const PlantListOptions& options_;
  std::array<std::optional<std::size_t>, column_count> columns_{};
  std::size_t width_ = 0;
  bool is_of_map_ = false;
  std::vector<Row> rows_;
};

std::vector<std::string> add_list(Field& field, std::string_view text,
                                  const PlantListOptions& options) {
  if (options.up && options.up != Axis::y && options.up != Axis::z) fail("up must be y or z");
  ListReader reader(field, options);
  reader.read(text);
  std::string guess;
  const bool has_z_up = reader.has_z_up(guess);
  std::vector<Plant> plants;
  std::size_t groundless = 0;
  for (const Row& row : reader.rows()) {
    const double second = row.place[has_z_up ? 1 : 2] - options.origin.y;
    DVec3 place(row.place.x - options.origin.x, row.place[has_z_up ? 2 : 1],
                has_z_up ? -second : second);
    if (std::isnan(place.x + place.z)) fail("line {}: a coordinate is missing", row.line);
    if (std::isnan(place.y) || options.stands_on_ground) {
      field.load(Disc{on_ground(place)});
      const std::optional<double> height = field.height_at(on_ground(place));
      groundless += height ? 0u : 1u;
      place.y = height.value_or(std::isnan(place.y) ? 0 : place.y);
    }
    plants.emplace_back(row.plant).transform.translation = place;
  }
  field.add(plants);
  std::vector<std::string> warnings;
  if (!guess.empty()) warnings.push_back(guess);
  if (groundless > 0) {
    warnings.push_back(
        fmt::format("{} of its {} plants have no ground under them; \"origin\" moves them",
                    groundless, plants.size()));
  }
  return warnings;
}

}  // namespace

std::vector<std::string> add_plant_list(Field& field, const std::filesystem::path& path,
                                        const PlantListOptions& options) {
  std::vector<std::string> warnings = with_place(
      path.string(), [&] { return add_list(field, as_text(map_file(path).bytes), options); });
  for (std::string& warning : warnings) {
    warning = one_line(fmt::format("{}: {}", path.string(), warning));
  }
  return warnings;
}

}  // namespace spinney
