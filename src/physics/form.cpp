#include "physics/form.hpp"

#include "core/fail.hpp"
#include "physics/decomposition.hpp"
#include "physics/leaves.hpp"

namespace spinney::physics {

Form form_of(std::vector<Face> faces, BodyShape shape) {
  if (shape > BodyShape::compound) {
    fail("shape is {}, which is no BodyShape", static_cast<int>(shape));
  }
  std::erase_if(faces, [](const Face& face) { return area_vector(face) == DVec3(0); });
  if (faces.empty()) fail("it has no triangles of any size");
  Form form = {shape, box_of(faces)};
  if (!(glm::length(form.box.size()) < 1e30)) fail("it is too large");
  form.mass.center = form.box.center();
  if (shape < BodyShape::convex_hull) return form;

  std::vector<Piece> pieces = pieces_of(faces);
  form.mass = mass_properties_of(pieces);
  remove_yielding_leaves(pieces, form.mass.center);
  if (shape == BodyShape::convex_hull) {
    faces.clear();
    for (const Piece& piece : pieces) {
      faces.insert(faces.end(), piece.faces.begin(), piece.faces.end());
    }
    form.hulls = {hull_of(faces, max_hull_points)};
  } else if (shape == BodyShape::compound) {
    form.hulls = convex_decomposition(std::move(pieces));
  } else {
    form.faces = std::move(faces);
  }
  return form;
}

}  // namespace spinney::physics
