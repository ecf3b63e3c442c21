#version 460

// Only for casters that are masked or dissolve. The others have no fragment shader.

#include "material.glsl"

void main() {
  Surface surface = begin_surface();
  dissolve();
  apply_material(surface);
}
