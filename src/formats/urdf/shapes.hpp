#pragma once

#include <map>

#include "formats/common/read_request.hpp"
#include "formats/urdf/links.hpp"

namespace spinney::urdf {

/// A primitive or a mesh file, whose geometries and materials are in the robot's model.
struct Shape {
  /// One node's worth of it.
  struct Piece {
    DAffine shape_from_piece{1};
    std::size_t mesh = 0;  ///< Into `meshes`.
    std::optional<Instances> instances{};
    std::vector<float> morph_weights{};
  };

  /// Where a part has no surface, it wears the visual's material.
  std::vector<std::vector<ModelData::Part>> meshes{};
  std::vector<Piece> pieces{};
};

/// Makes each shape once, however many visuals have it.
class Shapes {
 public:
  struct Sized {
    const Shape* shape;  ///< It lives as long as the `Shapes`.
    DVec3 scale;
  };

  Shapes(const Document& document, const ReadRequest& request, Budget& budget, ModelData& model)
      : document_(document),
        request_(request),
        budget_(budget),
        texels_(request.options.limits),
        model_(model) {}

  /// For the child of a `geometry` element. Empty, with a warning, for an unknown kind.
  [[nodiscard]] std::optional<Sized> shape_of(Xml element);

 private:
  [[nodiscard]] const Shape* primitive(std::string_view kind, FunctionRef<Geometry()> make,
                                       const DAffine& shape_from_piece = DAffine(1));
  [[nodiscard]] const Shape* mesh_file(Xml element);
  [[nodiscard]] Shape adopt(ModelData mesh);
  [[nodiscard]] DVec3 measures_of(Xml element, const char* attribute, std::size_t count) const;
  void add_geometry(Geometry geometry);

  const Document& document_;
  const ReadRequest& request_;
  Budget& budget_;
  TexelBudget texels_;
  ModelData& model_;
  std::map<std::string_view, Shape> primitives_;
  std::map<std::string, Shape> files_;
};

}  // namespace spinney::urdf
