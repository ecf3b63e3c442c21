#include "frame/deformer.hpp"

#include "core/parallel.hpp"

namespace spinney {

void Deformer::clear() {
  entries_.clear();
  reserved_.clear();
}

std::uint32_t Deformer::add(const CookedGeometry& source, const Pose& pose) {
  entries_.push_back({&source, pose, pose.is_at_rest() ? &source : nullptr});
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
    results_[i]->deform(*entry.source, entry.pose);
  });
}

}  // namespace spinney
