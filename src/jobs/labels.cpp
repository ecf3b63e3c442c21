// Finds the nodes that a job's classes and keypoints name.

#include <fnmatch.h>

#include "jobs/steps.hpp"

namespace spinney {
namespace {

/// A name may itself hold brackets or stars, so it also matches as it stands.
std::vector<Entity> nodes_matching(const Scene& scene, const std::string& pattern) {
  std::vector<Entity> nodes = scene.nodes();
  std::erase_if(nodes, [&](Entity node) {
    const std::string name(scene.name(node));
    return name.empty() ||
           (name != pattern && ::fnmatch(pattern.c_str(), name.c_str(), FNM_CASEFOLD) != 0);
  });
  return nodes;
}

}  // namespace

void give_classes(const RenderJob& job, Subject& subject) {
  for (const auto& [pattern, label] : job.labels.classes) {
    for (const Entity node : pattern.empty() ? std::vector{subject.instance.root}
                                             : nodes_matching(subject.scene, pattern)) {
      subject.scene.set_label(node, label);
    }
  }
}

std::vector<Keypoint> keypoints_for(const RenderJob& job, const Subject& subject) {
  std::vector<Keypoint> keypoints;
  for (const auto& [pattern, position] : job.labels.keypoints) {
    for (const Entity node :
         pattern.empty() ? std::vector{Entity()} : nodes_matching(subject.scene, pattern)) {
      keypoints.push_back({node, position, job.labels.keypoint_radius});
    }
  }
  return keypoints;
}

void warn_of_patterns(const RenderJob& job, const Subject& subject,
                      std::vector<std::string>& warnings) {
  const auto check = [&](std::string_view option, const std::string& pattern) {
    if (pattern.empty() || !nodes_matching(subject.scene, pattern).empty()) return;
    warnings.push_back(one_line(
        fmt::format("{}: {}: no node is named like \"{}\"", subject_name(job), option, pattern)));
  };
  for (const JobClass& given : job.labels.classes) check("`labels.classes`", given.pattern);
  for (const JobKeypoint& given : job.labels.keypoints) check("`labels.keypoints`", given.pattern);
}

}  // namespace spinney
