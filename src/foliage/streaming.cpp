#include <malloc.h>

#include <algorithm>
#include <utility>

#include "core/parallel.hpp"
#include "foliage/field_data.hpp"

namespace spinney {
namespace {

/// Nearest first, for as long as they fit. It goes by the summaries alone, so that what a picture
/// shows does not depend on where the camera has been.
std::vector<Square> wanted_at(const FieldData& field, const DVec3& eye) {
  std::vector<std::pair<double, Square>> by_distance;
  std::uint64_t bytes = 0;
  for (const auto& [square, slot] : field.regions) {
    const double distance = distance_to(square.area(field.region_width()), on_ground(eye));
    if (!slot.file) {
      bytes += slot.summary.bytes;
    } else if (!field.streaming.distance || distance <= field.streaming.distance->in_meters()) {
      by_distance.emplace_back(distance, square);
    }
  }
  std::ranges::sort(by_distance);
  std::vector<Square> wanted;
  for (const auto& [distance, square] : by_distance) {
    bytes += field.regions.at(square).summary.bytes;
    if (bytes > field.streaming.max_bytes) break;
    wanted.push_back(square);
  }
  return wanted;
}

/// glibc keeps what was freed for the thread that took it, so regions that other threads load would
/// come on top, and the process would take twice its budget.
void release_freed_memory() {
#ifdef __GLIBC__
  ::malloc_trim(0);
#endif
}

}  // namespace

const Region* FieldData::consult_region(Square region) const {
  const auto found = regions.find(region);
  if (found == regions.end()) return nullptr;
  const RegionSlot& slot = found->second;
  if (slot.region) return slot.region.get();
  ConsultedRegion& consulted = *slot.consulted;
  consulted.reading.ensure([&] {
    if (slot.file) {
      consulted.region = read_region(*slot.file, region, slot.summary, layout, reaches);
    }
  });
  if (!consulted.is_in_use) consulted.is_in_use = true;  // Many readers would fight over a store.
  return consulted.region.get();
}

void FieldData::load(std::span<const Square> squares) {
  std::vector<Slots::value_type*> absent;
  for (const Square square : squares) {
    const auto slot = regions.find(square);
    if (slot != regions.end() && !slot->second.region) absent.push_back(&*slot);
  }
  for (const auto* slot : absent) forget_meadows(slot->first.area(region_width()));
  parallel_for(absent.size(), [&](std::size_t i) {
    RegionSlot& slot = absent[i]->second;
    if (slot.consulted->region) {  // So that the ids of its plants hold.
      slot.region = slot.consulted->take();
      slot.arriving = {};
    } else if (slot.arriving.valid()) {
      slot.region = slot.arriving.get();
    } else if (slot.file) {
      slot.region = read_region(*slot.file, absent[i]->first, slot.summary, layout, reaches);
    }
  });
}

void FieldData::stream(const DVec3& eye, bool wait) {
  if (std::ranges::none_of(regions,
                           [](const auto& slot) { return slot.second.file.has_value(); })) {
    return;
  }
  const std::vector<Square> wanted = wanted_at(*this, eye);
  const std::set<Square> is_wanted(wanted.begin(), wanted.end());
  bool is_busy = false;
  for (auto& [square, slot] : regions) {
    // One that is asked about in every frame is read only once.
    if (!slot.consulted->is_in_use.exchange(false) && !is_wanted.contains(square)) {
      has_evicted |= slot.consulted->take() != nullptr;
    }
    if (std::exchange(slot.is_pinned, false)) continue;
    if (slot.arriving.valid() && !wait &&
        slot.arriving.wait_for(std::chrono::seconds(0)) != std::future_status::ready) {
      is_busy = true;
    } else if (slot.file && !is_wanted.contains(square)) {
      if (slot.region) forget_meadows(square.area(region_width()));
      has_evicted |= slot.region != nullptr;
      slot.region.reset();
      slot.arriving = {};
    } else if (slot.arriving.valid() || slot.consulted->region) {
      load({&square, 1});
    }
  }
  if (wait && std::exchange(has_evicted, false)) release_freed_memory();
  if (wait) load(wanted);
  const auto next =
      std::ranges::find_if(wanted, [&](Square square) { return find_region(square) == nullptr; });
  if (is_busy || next == wanted.end()) return;
  // One at a time, and with copies of what it needs, since the field may change meanwhile.
  RegionSlot& slot = regions.at(*next);
  slot.arriving =
      std::async(std::launch::async,
                 [file = slot.file.value_or(RegionFile()), square = *next, summary = slot.summary,
                  layout = layout, types = reaches, releases = std::exchange(has_evicted, false)] {
                   if (releases) release_freed_memory();
                   return read_region(file, square, summary, layout, types);
                 });
}

void FieldData::drop_arrivals() {
  for (auto& [square, slot] : regions) {
    slot.arriving = {};
    slot.consulted->take();
  }
}

}  // namespace spinney
