// Looks through glass into an earlier pass's radiance, as render/cpu/shade/transmission.cpp does. That radiance is
// exposed already, and its levels lie one after another.

layout(buffer_reference, std430, buffer_reference_align = 16) readonly buffer Texels { vec4 at[]; };

vec2 exit_place(Surface surface, float thickness) {
  const float ratio = material.ior > 0 ? 1 / material.ior : 0;
  const float cosine = saturate(dot(surface.normal, surface.to_eye));
  const float inner_cosine = sqrt(1 - ratio * ratio * (1 - cosine * cosine));
  const vec3 bent = surface.normal * (ratio * cosine - inner_cosine) - surface.to_eye * ratio;
  const vec3 exit = surface.position + bent * thickness;
  return pass.principal + pass.focal * vec2(exit.x, -exit.y) / (pass.depth.is_orthographic ? 1 : max(-exit.z, 1e-30));
}

vec4 bilinear(int first, ivec2 size, vec2 place) {
  place = clamp(place - 0.5, vec2(0), vec2(size - 1));
  const ivec2 low = ivec2(place), high = min(low + 1, size - 1);
  const int top = first + low.y * size.x, bottom = first + high.y * size.x;
  Texels behind = Texels(draw.behind);
  return mix(mix(behind.at[top + low.x], behind.at[top + high.x], fract(place.x)),
             mix(behind.at[bottom + low.x], behind.at[bottom + high.x], fract(place.x)), fract(place.y));
}

vec4 seen_through(vec2 place, float roughness) {
  const float bending = material.ior > 0 ? saturate(2 * material.ior - 2) : 1;
  const float detail = (roughness - min_roughness) / (1 - min_roughness) * bending * log2(pass.size.x);
  ivec2 size = ivec2(pass.size);
  int first = 0;
  for (int level = 1; level <= detail; ++level, size = (size + 1) / 2, place /= 2) first += size.x * size.y;
  const vec4 finer = bilinear(first, size, place);
  if (size == ivec2(1) || detail <= 0) return finer;
  return mix(finer, bilinear(first + size.x * size.y, (size + 1) / 2, place / 2), fract(detail));
}

/// Returns the share of a transparent background that shows through.
float add_transmitted_light(inout Surface surface, Bsdf bsdf) {
  const float thickness = MAP(thickness_slot).g * position_and_scale.w * material.thickness;
  const vec3 passing = transmit(bsdf) * exp2(material.absorption * thickness);
  const vec4 behind = seen_through(exit_place(surface, thickness), bsdf.factors.roughness);
  const float empty = saturate(1 - behind.a);
  const float least = min(-largest(-passing), 1);
  surface.radiance += (passing * behind.rgb + (passing - least) * empty) / max(pass.exposure, 1e-20);
  return least * empty;
}

/// A pixel can be no brighter than its alpha, so a highlight closes the glass.
void let_background_through(inout Surface surface, float openness) {
  const float alpha = max(max(1 - openness, saturate(largest(surface.radiance) * pass.exposure)), 1e-6);
  surface.radiance /= alpha;
  surface.alpha *= alpha;
}
