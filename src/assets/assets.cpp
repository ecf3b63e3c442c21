#include "spinney/assets/assets.hpp"

#include <type_traits>

#include "assets/checks.hpp"
#include "core/fail.hpp"
#include "core/ids.hpp"

namespace spinney {
namespace {

template <class Asset>
constexpr std::string_view noun{};
template <>
constexpr std::string_view noun<Geometry> = "geometry";
template <>
constexpr std::string_view noun<Material> = "material";
template <>
constexpr std::string_view noun<Texture> = "texture";

}  // namespace

template <class Asset>
Id<Asset> Store<Asset>::add(Asset asset) {
  if constexpr (std::is_same_v<Asset, Material>) {
    with_place("Store::add", [&] { check_material(asset); });
  }
  assets_.push_back(std::move(asset));
  generations_.resize(assets_.size(), detail::Ids::new_generation());
  return detail::Ids::make<Id<Asset>>(assets_.size() - 1, generations_.back());
}

template <class Asset>
const Asset& Store<Asset>::get(Id<Asset> id) const {
  return assets_[detail::Ids::checked(id, generations_, "Store::get", noun<Asset>)];
}

template <class Asset>
bool Store<Asset>::contains(Id<Asset> id) const {
  return detail::Ids::is_alive(id, generations_);
}

template class Store<Geometry>;
template class Store<Material>;
template class Store<Texture>;

}  // namespace spinney
