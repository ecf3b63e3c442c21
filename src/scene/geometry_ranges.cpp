#include "scene/geometry_ranges.hpp"

#include <tuple>

#include "core/fail.hpp"

namespace spinney {
namespace {

using Run = GeometryRange::Run;

std::size_t index_count_of(const Geometry& geometry) {
  return geometry.is_indexed() ? geometry.indices().size() : 0;
}

Run filled(Run run, std::size_t count, std::string_view nouns) {
  if (count > run.reserved) {
    fail("{} {} do not fit a reservation of {}", count, nouns, run.reserved);
  }
  run.count = count;
  return run;
}

Run placed(std::size_t start, std::size_t count, std::optional<std::size_t> reserved,
           std::optional<std::size_t> limit, std::string_view nouns) {
  const Run run = filled({.start = start, .reserved = reserved.value_or(count)}, count, nouns);
  if (const std::size_t room = limit.value_or(SIZE_MAX) - start; run.reserved > room) {
    fail("{} {} do not fit the {} that are unused", run.reserved, nouns, room);
  }
  return run;
}

void check_within(const Run& run, std::optional<std::size_t> limit, std::string_view nouns) {
  if (limit && run.start + run.reserved > *limit) {
    fail("{} are in use up to {}, past the limit of {}", nouns, run.start + run.reserved, *limit);
  }
}

}  // namespace

void GeometryRanges::check_newcomer(GeometryId id, const Geometry& geometry) const {
  if (ranges_.contains(id)) fail("geometry {} has a range already", id.index());
  if (!ranges_.empty() && geometry.is_indexed() != is_indexed_) {
    fail("geometry {} is {}indexed, unlike the others", id.index(), is_indexed_ ? "not " : "");
  }
}

GeometryRange GeometryRanges::add(GeometryId id, const Geometry& geometry,
                                  const Reservation& reservation, const BatchLimits& limits) {
  check_newcomer(id, geometry);
  GeometryRange range{.geometry = id,
                      .vertices = placed(next_vertex_, geometry.positions().size(),
                                         reservation.vertices, limits.vertices, "vertices")};
  if (geometry.is_indexed()) {
    range.indices = placed(next_index_, index_count_of(geometry), reservation.indices,
                           limits.indices, "indices");
  }
  range.slot = free_slots_.count() > 0 ? free_slots_.take() : ranges_.size();
  ranges_.emplace(id, range);
  is_indexed_ = geometry.is_indexed();
  next_vertex_ += range.vertices.reserved;
  next_index_ += range.indices.reserved;
  return range;
}

void GeometryRanges::replace(GeometryId old_id, GeometryId id, const Geometry& geometry) {
  const std::optional<GeometryRange> old = find(old_id);
  if (!old) fail("geometry {} has no range", old_id.index());
  if (id == old_id) return;
  check_newcomer(id, geometry);
  ranges_.emplace(id, GeometryRange{id, old->slot,
                                    filled(old->vertices, geometry.positions().size(), "vertices"),
                                    filled(old->indices, index_count_of(geometry), "indices")});
  ranges_.erase(old_id);
}

void GeometryRanges::erase(GeometryId id) {
  const auto range = ranges_.find(id);
  if (range == ranges_.end()) return;
  free_slots_.add(static_cast<std::uint32_t>(range->second.slot));
  ranges_.erase(range);
  if (ranges_.empty()) *this = {};
}

void GeometryRanges::close_gaps() {
  std::vector<GeometryRange> in_order = all();
  std::ranges::sort(in_order, {}, [](const GeometryRange& range) {
    return std::tie(range.vertices.start, range.vertices.reserved);
  });
  next_vertex_ = 0;
  next_index_ = 0;
  for (GeometryRange& range : in_order) {
    range.vertices.start = next_vertex_;
    range.indices.start = next_index_;
    next_vertex_ += range.vertices.reserved;
    next_index_ += range.indices.reserved;
    ranges_[range.geometry] = range;
  }
}

void GeometryRanges::fit_into(const BatchLimits& limits) {
  for (const auto& [id, range] : ranges_) {
    check_within(range.vertices, limits.vertices, "vertices");
    check_within(range.indices, limits.indices, "indices");
  }
  // Only the room of deleted ranges can lie past a limit.
  next_vertex_ = std::min(next_vertex_, limits.vertices.value_or(SIZE_MAX));
  next_index_ = std::min(next_index_, limits.indices.value_or(SIZE_MAX));
}

std::optional<GeometryRange> GeometryRanges::find(GeometryId id) const {
  const auto range = ranges_.find(id);
  return range != ranges_.end() ? std::optional(range->second) : std::nullopt;
}

std::vector<GeometryRange> GeometryRanges::all() const {
  std::vector<GeometryRange> list;
  list.reserve(ranges_.size());
  for (const auto& [id, range] : ranges_) list.push_back(range);
  std::ranges::sort(list, {}, &GeometryRange::slot);
  return list;
}

}  // namespace spinney
