# Compiles the Vulkan renderer's GLSL into its library. The order is that of `Shader`, and a word
# after a colon is a macro to define.
function(spinney_add_shaders target)
  set(folder ${PROJECT_SOURCE_DIR}/src/render/vulkan/shaders)
  set(arrays "")
  set(names "")
  foreach(entry IN ITEMS triangle.vert stroke.vert whole_view.vert color.frag color.frag:DISSOLVES
      color.frag:TERRAIN surfaces.frag surfaces.frag:TERRAIN shadow.frag shadow.frag:DISSOLVES
      background.frag load_depth.frag resolve.comp resolve.comp:MULTISAMPLED blur.comp)
    string(MAKE_C_IDENTIFIER ${entry} name)
    string(REPLACE ":" ";-D" arguments ${entry})
    list(POP_FRONT arguments file)
    add_custom_command(OUTPUT ${name}.inc
      COMMAND ${SPINNEY_GLSLC} --target-env=vulkan1.2 -Werror -mfmt=c ${arguments} ${folder}/${file}
        -I ${PROJECT_SOURCE_DIR}/src -MD -MF ${name}.d -o ${name}.inc
      DEPENDS ${folder}/${file}
      DEPFILE ${name}.d
      COMMENT "Compiling the shader ${entry}"
      VERBATIM)
    target_sources(${target} PRIVATE ${name}.inc)
    string(APPEND arrays "const std::uint32_t ${name}[] =\n#include \"${name}.inc\"\n;\n")
    string(APPEND names "${name}, ")
  endforeach()
  file(CONFIGURE OUTPUT shaders.cpp CONTENT [[
#include "render/vulkan/shaders.hpp"
namespace spinney::vulkan {
@arrays@
std::span<const std::uint32_t> code_of(Shader shader) {
  static const std::span<const std::uint32_t> all[] = {@names@};
  return all[static_cast<int>(shader)];
}
}
]] @ONLY)
  target_sources(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/shaders.cpp)
  set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/shaders.cpp PROPERTIES
    SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()
