#pragma once

#include "core/function_ref.hpp"
#include "render/cpu/setup.hpp"

namespace spinney::cpu {

/// Turns a transformed meshlet's primitives into triangles on the screen: it clips them, drops
/// those that face the wrong way, and gives lines and points their width.
class Assembler {
 public:
  using Output = FunctionRef<void(const ScreenTriangle&)>;

  /// `in_view` may be null if no vertex needs clipping.
  Assembler(const Setup& setup, const Object& object, const ScreenVertices& on_screen,
            const ViewVertices* in_view)
      : lens_(setup.projection),
        program_(setup.program_of(object.draw)),
        facing_(setup.facing(object)),
        on_screen_(on_screen),
        in_view_(in_view) {}

  [[nodiscard]] Facing facing() const { return facing_; }

  template <class Callable>
  void assemble(const MeshletTriangle& corners, const Callable& draw) const {
    const ScreenVertex& a = on_screen_[corners[0]];
    const ScreenVertex& b = on_screen_[corners[1]];
    const ScreenVertex& c = on_screen_[corners[2]];
    if (program_.stroke_radius != 0) {
      stroke(corners, draw);
    } else if ((a.is_inside & b.is_inside & c.is_inside) == 0) {
      clip(corners, draw);
    } else if (const std::optional<ScreenTriangle> triangle =
                   ScreenTriangle::from(a, b, c, facing_)) {
      draw(*triangle);
    }
  }

 private:
  void clip(const MeshletTriangle& corners, Output draw) const;
  void stroke(const MeshletTriangle& corners, Output draw) const;
  void stroke_line(std::size_t from, std::size_t to, Output draw) const;

  const Projection& lens_;
  const Program& program_;
  Facing facing_;
  const ScreenVertices& on_screen_;
  const ViewVertices* in_view_;
};

}  // namespace spinney::cpu
