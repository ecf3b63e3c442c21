#include "spinney/assets/model.hpp"

#include <algorithm>

#include "assets/model_data.hpp"

namespace spinney {

Model ModelData::seal(ModelData data) {
  Model model;
  model.data_ = std::make_shared<const ModelData>(std::move(data));
  return model;
}

std::size_t Model::material_count() const { return data_->surfaces.size(); }
std::size_t Model::texture_count() const { return data_->textures.size(); }

std::size_t Model::light_count() const {
  return static_cast<std::size_t>(std::ranges::count_if(
      data_->nodes, [](const ModelData::Node& node) { return node.light.has_value(); }));
}

std::span<const NamedCamera> Model::cameras() const { return data_->cameras; }
std::span<const Clip> Model::clips() const { return data_->clips; }
std::span<const std::string> Model::scenes() const { return data_->scenes; }
std::span<const std::string> Model::variants() const { return data_->variants; }
std::span<const std::filesystem::path> Model::side_files() const { return data_->side_files; }
std::span<const std::string> Model::warnings() const { return data_->warning_lines; }
bool Model::is_from_cache() const { return data_->is_from_cache; }

}  // namespace spinney
