#pragma once

#include "assets/model_data.hpp"
#include "geometry/deform.hpp"

namespace spinney {

/// The vertices of a plain model (see plain_model.hpp) where they are without animation.
class RestPose {
 public:
  /// What one node draws with one material.
  struct Piece {
    const ModelData::Node* node;
    const CookedGeometry* geometry;
    std::span<const std::uint32_t> indices;
    ModelData::OptionalIndex surface;
  };

  /// `model` must outlive it. Throws if the pieces have more indices than one geometry can.
  explicit RestPose(const ModelData& model);

  [[nodiscard]] std::span<const Piece> pieces() const { return pieces_; }

  /// What positions are relative to. Floats could not hold map coordinates, so those stay here.
  [[nodiscard]] const DVec3& origin() const { return origin_; }

  /// From the piece's units to the model's.
  [[nodiscard]] double scale_of(const Piece& piece);

  /// Appends every instance of it, with vertices in the order that the faces use them. A second UV
  /// set is always made, from the first if need be. `after_each` may take `data` away.
  void add_piece(const Piece& piece, GeometryData& data, FunctionRef<void()> after_each = [] {});

 private:
  void list_pieces(const ModelData::Node& node, const ModelData::Part& part);
  [[nodiscard]] const DAffine& world_of(const ModelData::Node& node) const;
  /// Fills `joints_`, and returns the matrix from their space to the world's.
  DAffine pose(const Piece& piece);
  void add_copy(const CookedGeometry& from, std::span<const std::uint32_t> indices,
                const DAffine& matrix, const Color& tint, GeometryData& data);

  const ModelData& model_;
  std::vector<DAffine> world_;
  DVec3 origin_{0};
  std::vector<Piece> pieces_;
  std::size_t index_count_ = 0;
  std::vector<glm::mat4> joints_;
  LastPose last_pose_;
  std::vector<std::uint32_t> numbers_;
};

}  // namespace spinney
