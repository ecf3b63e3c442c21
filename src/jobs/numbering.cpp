#include "jobs/numbering.hpp"

#include <optional>

namespace spinney {
namespace {

struct Place {
  std::size_t start;
  std::size_t length;
  int digits;
};

/// Only these two forms count, so that a name such as "my%20dog.png" is left alone.
std::optional<Place> find_place(std::string_view name) {
  for (std::size_t start = name.find('%'); start != std::string_view::npos;
       start = name.find('%', start + 1)) {
    const std::string_view rest = name.substr(start + 1);
    if (rest.starts_with('d')) return Place{start, 2, 1};
    if (rest.size() >= 3 && rest[0] == '0' && rest[1] >= '1' && rest[1] <= '9' && rest[2] == 'd') {
      return Place{start, 4, rest[1] - '0'};
    }
  }
  return std::nullopt;
}

}  // namespace

bool is_numbered(const std::filesystem::path& path) {
  return find_place(path.filename().string()).has_value();
}

std::filesystem::path numbered(const std::filesystem::path& path, std::size_t number) {
  if (path.empty()) return path;
  std::string name = path.filename().string();
  if (const std::optional<Place> place = find_place(name)) {
    name.replace(place->start, place->length, fmt::format("{:0{}}", number, place->digits));
  } else {
    name = fmt::format("{}_{:04}{}", path.stem().string(), number, path.extension().string());
  }
  return path.parent_path() / name;
}

}  // namespace spinney
