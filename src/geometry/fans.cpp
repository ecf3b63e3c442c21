// A counting sort of corners by place. Each task owns a range of places, and reads only the blocks
// of corners that reach into it. So tasks share no counter, and fans come out in order.

#include "geometry/fans.hpp"

#include <algorithm>
#include <utility>

#include "core/parallel.hpp"
#include "geometry/equal_positions.hpp"

namespace spinney {
namespace {

constexpr std::size_t corners_a_block = 4096;

}  // namespace

std::uint32_t common_face_size(const PolygonMesh& mesh) {
  if (mesh.face_count() == 0) return 0;
  const std::span starts = mesh.face_starts;
  const std::uint32_t size = starts[1] - starts[0];
  std::uint32_t differences = 0;
  for (std::size_t i = 1; i < starts.size(); ++i) differences |= (starts[i] - starts[i - 1]) ^ size;
  return differences == 0 && mesh.corners.size() == starts.back() ? size : 0;
}

/// Both ends are included.
struct Fans::PlaceRange {
  std::uint32_t low = UINT32_MAX;
  std::uint32_t high = 0;
};

Fans::Fans(const PolygonMesh& mesh) : mesh_(mesh), are_all_triangles_(common_face_size(mesh) == 3) {
  if (!mesh.has_polygons()) return;
  count_ = mesh.positions.size();
  places_ = first_equals(mesh.positions);
  if (!are_all_triangles_) find_faces();
  sort_corners();
}

void Fans::find_faces() {
  faces_.resize(mesh_.face_starts.back());
  parallel_for_in_chunks(mesh_.face_count(), 4 * corners_a_block, [&](std::size_t face) {
    std::fill_n(faces_.data() + mesh_.face_starts[face], mesh_.size_of(face),
                mesh_.size_of(face) < 3 ? no_index : static_cast<std::uint32_t>(face));
  });
}

std::vector<Fans::PlaceRange> Fans::ranges_of_blocks() const {
  const std::size_t corners = mesh_.face_starts.back();
  std::vector<PlaceRange> blocks((corners + corners_a_block - 1) / corners_a_block);
  parallel_for_in_chunks(blocks.size(), 8, [&](std::size_t block) {
    PlaceRange range;
    const std::size_t end = std::min(corners, (block + 1) * corners_a_block);
    for (std::size_t corner = block * corners_a_block; corner < end; ++corner) {
      range = {std::min(range.low, place_of(corner)), std::max(range.high, place_of(corner))};
    }
    blocks[block] = range;
  });
  return blocks;
}

/// As few as leaves most blocks to one task. A mesh in no order gets a single one.
std::size_t Fans::places_a_task(std::span<const PlaceRange> blocks) const {
  for (std::size_t places = std::max<std::size_t>(16384, count_ / 64);; places *= 2) {
    std::size_t reads = 0;
    for (const PlaceRange& block : blocks) reads += block.high / places - block.low / places + 1;
    if (2 * reads <= 3 * blocks.size()) return places;
  }
}

/// Those of the fans from `first` to `end`.
template <class Visit>
void Fans::for_each_corner(std::span<const PlaceRange> blocks, std::size_t first, std::size_t end,
                           const Visit& visit) const {
  for (std::size_t block = 0; block < blocks.size(); ++block) {
    if (blocks[block].high < first || blocks[block].low >= end) continue;
    const std::size_t stop =
        std::min<std::size_t>(mesh_.face_starts.back(), (block + 1) * corners_a_block);
    for (std::size_t corner = block * corners_a_block; corner < stop; ++corner) {
      const std::size_t place = place_of(corner);
      if (place - first < end - first && (are_all_triangles_ || faces_[corner] != no_index)) {
        visit(place, static_cast<std::uint32_t>(corner));
      }
    }
  }
}

void Fans::sort_corners() {
  const std::vector<PlaceRange> blocks = ranges_of_blocks();
  const std::size_t places = places_a_task(blocks);
  ends_.resize(count_);
  std::vector<std::uint32_t> task_starts(count_ / places + 1);
  parallel_for_runs(count_, places, [&](std::size_t first, std::size_t end) {
    for_each_corner(blocks, first, end, [&](std::size_t place, std::uint32_t) { ++ends_[place]; });
    std::uint32_t sum = 0;
    for (std::size_t place = first; place < end; ++place) sum += std::exchange(ends_[place], sum);
    task_starts[first / places] = sum;
  });
  std::uint32_t total = 0;
  for (std::uint32_t& start : task_starts) total += std::exchange(start, total);
  corners_.resize(total);
  parallel_for_runs(count_, places, [&](std::size_t first, std::size_t end) {
    const std::uint32_t start = task_starts[first / places];
    for (std::size_t place = first; place < end; ++place) ends_[place] += start;
    for_each_corner(blocks, first, end, [&](std::size_t place, std::uint32_t corner) {
      corners_[ends_[place]++] = corner;
    });
  });
}

}  // namespace spinney
