#include "render/build/deformer.hpp"

#include "core/parallel.hpp"

namespace spinney {

void Deformer::clear() {
  entries_.clear();
  joints_.clear();
  reserved_.clear();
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
    entry.posed = &results_[reserved_.size()]->cooked();
    reserved_.push_back(number);
  }
  return entry.posed;
}

void Deformer::run() {
  parallel_for(reserved_.size(), [&](std::size_t i) {
    const Entry& entry = entries_[reserved_[i]];
    results_[i]->deform(*entry.source, {entry.weights, std::span(joints_).subspan(
                                                           entry.first_joint, entry.joint_count)});
  });
}

}  // namespace spinney
