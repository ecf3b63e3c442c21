#version 460

#include "material.glsl"

layout(location = 0) out vec4 normal_and_depth;
layout(location = 1) out uint id;

void main() {
  Surface surface = begin_surface();
  apply_material(surface);
  normal_and_depth = vec4(mat3(pass.world_from_view) * surface.normal, -surface.position.z);
  id = id_and_dissolve.x;
}
