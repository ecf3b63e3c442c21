#include "render/build/deformer.hpp"

#include "core/parallel.hpp"

namespace spinney {

void Deformer::clear() {
  entries_.clear();
  joints_.clear();
  reserved_.clear();
  std::erase_if(stand_ins_, [](const auto& entry) { return entry.second.source_owner.expired(); });
}

std::uint32_t Deformer::add(const CookedGeometry& source, const Pose& pose) {
  entries_.push_back({&source, pose.weights, joints_.size(), pose.joints.size(),
                      pose.is_at_rest() ? &source : nullptr});
  joints_.insert(joints_.end(), pose.joints.begin(), pose.joints.end());
  return static_cast<std::uint32_t>(entries_.size() - 1);
}

const CookedGeometry* Deformer::reserve(std::uint32_t number) {
  Entry& entry = entries_[number];
  if (entry.posed == nullptr) {
    if (reserved_.size() == results_.size()) {
      results_.push_back(std::make_unique<DeformedGeometry>());
    }
    entry.source = stand_in_for(entry.source);
    entry.posed = &results_[reserved_.size()]->cooked();
    reserved_.push_back(number);
  }
  return entry.posed;
}

const CookedGeometry* Deformer::stand_in_for(const CookedGeometry* source) {
  if (!WeldedGeometry::suits(*source)) return source;
  auto found = stand_ins_.find(source->version);
  if (found == stand_ins_.end()) {
    found = stand_ins_.emplace(source->version, StandIn{source->owner, WeldedGeometry::of(*source)})
                .first;
  }
  return found->second.welded ? &found->second.welded->cooked() : source;
}

MeshletRange Deformer::posed_meshlets(const CookedGeometry& source, MeshletRange range) const {
  const auto found = stand_ins_.find(source.version);
  if (found == stand_ins_.end() || !found->second.welded) return range;
  return found->second.welded->meshlets_for(source, range);
}

void Deformer::run() {
  parallel_for(reserved_.size(), [&](std::size_t i) {
    const Entry& entry = entries_[reserved_[i]];
    results_[i]->deform(*entry.source, {entry.weights, std::span(joints_).subspan(
                                                           entry.first_joint, entry.joint_count)});
  });
}

}  // namespace spinney
