#include "spinney/scene/joints.hpp"

#include <map>

#include "assets/model_data.hpp"
#include "core/affine.hpp"
#include "core/fail.hpp"
#include "scene/scene_data.hpp"

namespace spinney {
namespace {

const Animator& robot_at(const SceneData& data, Entity root, std::string_view function) {
  const Animator* animator = data.animators.find(data.index_of(root, function));
  if (animator == nullptr) fail("{}: entity {} is not the root of a model", function, root.index());
  return *animator;
}

[[noreturn]] void refuse_joint_name(std::string_view name, std::span<const RobotJoint> joints) {
  std::string listed;
  for (const RobotJoint& joint : joints) {
    if (!joint.mimic) listed += fmt::format("{}\"{}\"", listed.empty() ? "" : ", ", joint.name);
  }
  fail("there is no joint \"{}\"; {}", name,
       listed.empty() ? "the model has none that move" : "those that can be set are " + listed);
}

/// The new value of each joint that moves.
std::map<std::size_t, double> joint_moves(std::span<const RobotJoint> joints,
                                          std::span<const JointValue> values) {
  std::map<std::string_view, std::size_t> numbers;
  for (std::size_t i = 0; i < joints.size(); ++i) numbers.emplace(joints[i].name, i);
  std::map<std::size_t, double> moves;
  for (const JointValue& given : values) {
    const auto found = numbers.find(given.name);
    if (found == numbers.end()) refuse_joint_name(given.name, joints);
    const RobotJoint& joint = joints[found->second];
    if (joint.mimic) {
      fail(R"(the joint "{}" mimics "{}", so set that instead)", joint.name,
           joints[joint.mimic->leader].name);
    }
    if (!std::isfinite(given.value)) {
      fail("the value of the joint \"{}\" is {}, but must be finite", joint.name, given.value);
    }
    moves[found->second] = joint.clamped(given.value);
  }
  for (std::size_t i = 0; i < joints.size(); ++i) {
    const std::optional<RobotJoint::Mimic>& mimic = joints[i].mimic;
    if (mimic && moves.contains(mimic->leader)) moves[i] = mimic->follow(moves[mimic->leader]);
  }
  for (const auto& [index, value] : moves) {
    if (!std::isfinite(value) || !is_finite(joints[index].transform_at(value).translation)) {
      fail("the joint \"{}\" would move too far to compute with", joints[index].name);
    }
  }
  return moves;
}

}  // namespace

std::vector<JointState> joints_of(const Scene& scene, Entity root) {
  const SceneData& data = SceneData::of(scene);
  const Animator& robot = robot_at(data, root, "joints_of");
  const std::vector<double>* values = data.joint_values.find(root.index());
  std::vector<JointState> states;
  if (values == nullptr) return states;
  for (const RobotJoint& joint : ModelData::of(robot.model()).joints) {
    states.push_back({joint.name, joint.type, robot.nodes()[joint.node], (*values)[states.size()],
                      joint.lower, joint.upper, joint.mimic.has_value()});
  }
  return states;
}

void set_joints(Scene& scene, Entity root, std::span<const JointValue> values) {
  SceneData& data = SceneData::of(scene);
  const Animator& robot = robot_at(data, root, "set_joints");
  const std::vector<RobotJoint>& joints = ModelData::of(robot.model()).joints;
  const std::map<std::size_t, double> moves = joint_moves(joints, values);
  std::vector<double>* held = data.joint_values.find(root.index());
  if (held == nullptr) return;
  for (const auto& [index, value] : moves) {
    (*held)[index] = value;
    const Entity link = robot.nodes()[joints[index].node];
    if (!scene.contains(link)) continue;
    Transform moved = joints[index].transform_at(value);
    moved.scale = scene.transform(link).scale;
    scene.set_transform(link, moved);
  }
}

}  // namespace spinney
