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

/// Geometries and textures were checked when they were made.
template <class Asset>
void check_asset(const Asset& asset, std::string_view function) {
  if constexpr (std::is_same_v<Asset, Material>) {
    with_place(function, [&] { check_material(asset); });
  }
}

}  // namespace

template <class Asset>
Id<Asset> Store<Asset>::add(Asset asset) {
  check_asset(asset, "Store::add");
  if (free_indices_.empty()) {
    generations_.resize(assets_.size() + 1);
    assets_.emplace_back();
    free_indices_.push_back(static_cast<std::uint32_t>(assets_.size() - 1));
  }
  const std::uint32_t index = free_indices_.back();
  free_indices_.pop_back();
  assets_[index] = std::move(asset);
  generations_[index] = detail::Ids::new_generation();
  return detail::Ids::make<Id<Asset>>(index, generations_[index]);
}

template <class Asset>
const Asset& Store<Asset>::get(Id<Asset> id) const {
  const std::uint32_t index = detail::Ids::checked(id, generations_, "Store::get", noun<Asset>);
  if (const Asset* shared = find_shared(index)) return *shared;
  return *assets_[index];  // NOLINT(bugprone-unchecked-optional-access): its generation is alive.
}

template <class Asset>
void Store<Asset>::set(Id<Asset> id, Asset asset)
  requires(!std::same_as<Asset, Geometry>)
{
  const std::uint32_t index = detail::Ids::checked(id, generations_, "Store::set", noun<Asset>);
  check_asset(asset, "Store::set");
  if (Asset* shared = find_shared(index)) {
    *shared = std::move(asset);
  } else {
    assets_[index] = std::move(asset);
  }
}

template <class Asset>
void Store<Asset>::remove(Id<Asset> id) {
  const std::uint32_t index = detail::Ids::checked(id, generations_, "Store::remove", noun<Asset>);
  free_indices_.push_back(index);
  generations_[index] = 0;
  assets_[index].reset();
  if (index < shared_.size()) shared_[index].reset();
}

template <class Asset>
bool Store<Asset>::contains(Id<Asset> id) const {
  return detail::Ids::is_alive(id, generations_);
}

template class Store<Geometry>;
template class Store<Material>;
template class Store<Texture>;

}  // namespace spinney
