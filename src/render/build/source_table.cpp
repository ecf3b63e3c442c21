#include "render/build/source_table.hpp"

#include <algorithm>

#include "core/fail.hpp"

namespace spinney {

void SourceTable::clear() {
  sources_.clear();
  next_ = 1;
}

std::uint32_t SourceTable::add(std::uint32_t node, const Identity& identity, std::uint64_t count) {
  if (next_ + count > UINT32_MAX) {
    fail(ErrorKind::limit, "the scene has too many instances of too many geometries to label");
  }
  sources_.push_back({static_cast<std::uint32_t>(next_), node, identity});
  next_ += count;
  return sources_.back().first_number;
}

std::uint32_t SourceTable::add(MeshId mesh, std::uint32_t node, const Identity& identity,
                               const MeshPart& part) {
  // The groups of a geometry come one after another.
  if (sources_.empty() || sources_.back().mesh != mesh || sources_.back().block != part.block) {
    add(node, identity, part.block != nullptr ? part.block->matrices.size() : 1);
    Source& source = sources_.back();
    source.mesh = mesh;
    source.block = part.block;
    source.joints.assign(part.pose.joints.begin(), part.pose.joints.end());
    source.pose = MeshPose::of(part);
    source.pose.pose.joints = source.joints;
  }
  return sources_.back().first_number;
}

const Source& SourceTable::find(std::uint32_t number) const {
  return *std::prev(std::ranges::upper_bound(sources_, number, {}, &Source::first_number));
}

}  // namespace spinney
