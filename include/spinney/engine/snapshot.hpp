#pragma once

#include <memory>

namespace spinney {

namespace detail {
struct SnapshotData;
}

/// A scene and a camera at one moment, for optical flow to lead to: the place and pose of
/// everything, and what the camera saw. It never changes, and its copies share their memory.
class Snapshot {
 private:
  friend struct detail::SnapshotData;
  explicit Snapshot(std::shared_ptr<const detail::SnapshotData> data) : data_(std::move(data)) {}

  std::shared_ptr<const detail::SnapshotData> data_;
};

}  // namespace spinney
