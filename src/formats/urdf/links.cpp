#include "formats/urdf/links.hpp"

#include <unordered_map>

#include "formats/common/text_lines.hpp"

namespace spinney::urdf {
namespace {

struct Link {
  Xml element;
  std::string_view name;
  Xml joint{};  ///< The one that it is the child of.
  std::vector<std::size_t> children{};
  std::size_t node = 0;  ///< 0 until it has one.
};

class LinkReader {
 public:
  explicit LinkReader(const Document& document) : document_(document) {}

  LinkTree run(Budget& budget, ModelData& model) {
    for (const Xml element : document_.robot().children("link")) {
      budget.spend_nodes(1);
      const std::string_view name = document_.text_of(element, "name");
      if (!numbers_.emplace(name, links_.size()).second) {
        document_.fail_at(element, "there are two links named {}", quoted_word(name));
      }
      links_.push_back({element, name});
    }
    if (links_.empty()) document_.fail_at(document_.robot(), "the robot has no links");
    for (const Xml joint : document_.robot().children("joint")) connect(joint);
    add_nodes(model);

    LinkTree tree;
    for (const Link& link : links_) {
      if (link.node == 0) {
        document_.fail_at(link.joint, "the joints above the link {} form a loop",
                          quoted_word(link.name));
      }
      tree.links.push_back({link.element, link.node});
    }
    for (const Xml joint : document_.robot().children("joint")) {
      tree.joints.push_back({joint, links_[link_of(joint, "child")].node});
    }
    return tree;
  }

 private:
  [[nodiscard]] std::size_t link_of(Xml joint, const char* role) const {
    const Xml element = document_.child_of(joint, role);
    const std::string_view name = document_.text_of(element, "link");
    const auto found = numbers_.find(name);
    if (found == numbers_.end()) {
      document_.fail_at(element, "there is no link named {}", quoted_word(name));
    }
    return found->second;
  }

  void connect(Xml joint) {
    const std::size_t child = link_of(joint, "child");
    if (!links_[child].joint.empty()) {
      document_.fail_at(joint, "the link {} is the child of two joints, but a robot must be a tree",
                        quoted_word(links_[child].name));
    }
    links_[child].joint = joint;
    links_[link_of(joint, "parent")].children.push_back(child);
  }

  /// Links in a loop, or under one, get none.
  void add_nodes(ModelData& model) {
    std::vector<std::pair<std::size_t, std::size_t>> stack;  // A link, and its parent's node.
    for (std::size_t i = 0; i < links_.size(); ++i) {
      if (!links_[i].joint.empty()) continue;
      if (!stack.empty()) {
        document_.fail_at(links_[i].element, "the links {} and {} are both roots: join them",
                          quoted_word(links_[stack[0].first].name), quoted_word(links_[i].name));
      }
      stack.emplace_back(i, 0);
    }
    while (!stack.empty()) {
      const auto [number, parent] = stack.back();
      stack.pop_back();
      Link& link = links_[number];
      link.node = model.nodes.size();
      model.nodes.push_back({std::string(link.name), document_.origin_of(link.joint), parent});
      for (std::size_t i = link.children.size(); i-- > 0;) {
        stack.emplace_back(link.children[i], link.node);
      }
    }
  }

  const Document& document_;
  std::vector<Link> links_;
  std::unordered_map<std::string_view, std::size_t> numbers_;
};

}  // namespace

LinkTree add_links(const Document& document, Budget& budget, ModelData& model) {
  return LinkReader(document).run(budget, model);
}

}  // namespace spinney::urdf
