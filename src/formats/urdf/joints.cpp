#include "formats/urdf/joints.hpp"

#include <unordered_map>

#include "core/affine.hpp"
#include "formats/common/text_lines.hpp"

namespace spinney::urdf {
namespace {

class JointReader {
 public:
  JointReader(const Document& document, ModelData& model) : document_(document), model_(model) {}

  void run(std::span<const Placed> all) {
    for (const Placed& placed : all) add(placed);
    for (std::size_t i = 0; i < elements_.size(); ++i) read_mimic(i);
    fold_chains();
    for (RobotJoint& joint : model_.joints) {
      joint.value = joint.mimic ? joint.mimic->follow(model_.joints[joint.mimic->leader].clamped(0))
                                : joint.clamped(0);
      model_.nodes[joint.node].transform = joint.transform_at(joint.value);
    }
  }

 private:
  void add(const Placed& placed) {
    const Xml element = placed.element;
    const std::string_view name = document_.text_of(element, "name");
    const std::optional<JointType> type = type_of(element);
    if (!numbers_.emplace(name, type ? std::optional(elements_.size()) : std::nullopt).second) {
      document_.fail_at(element, "there are two joints named {}", quoted_word(name));
    }
    if (!type) return;
    claim_memory(sizeof(RobotJoint));
    RobotJoint joint = {std::string(name), *type, placed.node, model_.nodes[placed.node].transform};
    joint.axis = direction_or_zero(document_.vector_or(element.child("axis"), "xyz", joint.axis));
    if (joint.axis == DVec3(0)) {
      document_.fail_at(element.child("axis"), "the axis of the joint {} has no direction",
                        quoted_word(name));
    }
    if (joint.type != JointType::continuous) read_limits(element.child("limit"), joint);
    model_.joints.push_back(std::move(joint));
    elements_.push_back(element);
  }

  /// Empty for one that stays at its origin.
  [[nodiscard]] std::optional<JointType> type_of(Xml element) const {
    const std::string_view word = document_.text_of(element, "type");
    using enum JointType;
    for (const JointType type : {revolute, continuous, prismatic}) {
      if (word == name_of(type)) return type;
    }
    if (word != "fixed" && word != "floating" && word != "planar") {
      document_.fail_at(element,
                        "a joint's type is {}, but must be revolute, continuous, prismatic, fixed, "
                        "floating or planar",
                        quoted_word(word));
    }
    return std::nullopt;
  }

  void read_limits(Xml limit, RobotJoint& joint) {
    const std::optional<double> lower = document_.number_of(limit, "lower");
    const std::optional<double> upper = document_.number_of(limit, "upper");
    if (!lower && !upper) return;
    if (lower.value_or(0) > upper.value_or(0)) {
      model_.warnings.push_back(fmt::format(
          "the joint \"{}\" has its lower limit above its upper one, so both are ignored",
          joint.name));
      return;
    }
    joint.lower = lower.value_or(0);
    joint.upper = upper.value_or(0);
  }

  void read_mimic(std::size_t index) {
    const Xml mimic = elements_[index].child("mimic");
    if (mimic.empty()) return;
    RobotJoint& joint = model_.joints[index];
    const std::string_view name = document_.text_of(mimic, "joint");
    const auto found = numbers_.find(name);
    const ModelData::OptionalIndex leader = found != numbers_.end() ? found->second : std::nullopt;
    if (!leader) {
      // Robots that are cut down from larger ones often have these.
      model_.warnings.push_back(fmt::format(
          R"(the joint "{}" mimics "{}", which is no movable joint, so it moves on its own)",
          joint.name, name));
      return;
    }
    joint.mimic = RobotJoint::Mimic{*leader, document_.number_of(mimic, "multiplier").value_or(1),
                                    document_.number_of(mimic, "offset").value_or(0)};
  }

  /// Makes each mimic joint follow the head of its chain. Each is climbed past only once.
  void fold_chains() {
    std::vector<RobotJoint>& joints = model_.joints;
    std::vector<RobotJoint::Mimic*> chain;
    for (std::size_t first = 0; first < joints.size(); ++first) {
      for (std::size_t at = first; mimic_of(at) != nullptr; at = chain.back()->leader) {
        chain.push_back(mimic_of(at));
        if (chain.size() > joints.size()) {
          document_.fail_at(elements_[at], "the joint {} mimics itself, through a loop",
                            quoted_word(joints[at].name));
        }
      }
      for (; !chain.empty(); chain.pop_back()) {
        RobotJoint::Mimic& own = *chain.back();
        if (const RobotJoint::Mimic* above = mimic_of(own.leader)) {
          own = {above->leader, own.multiplier * above->multiplier, own.follow(above->offset)};
        }
      }
    }
  }

  [[nodiscard]] RobotJoint::Mimic* mimic_of(std::size_t index) const {
    std::optional<RobotJoint::Mimic>& mimic = model_.joints[index].mimic;
    return mimic ? &*mimic : nullptr;
  }

  const Document& document_;
  ModelData& model_;
  std::vector<Xml> elements_;  ///< In step with the model's joints.
  std::unordered_map<std::string_view, ModelData::OptionalIndex> numbers_;
};

}  // namespace

void add_joints(const Document& document, std::span<const Placed> joints, ModelData& model) {
  JointReader(document, model).run(joints);
}

}  // namespace spinney::urdf
