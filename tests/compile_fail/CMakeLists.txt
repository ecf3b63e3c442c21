# Each test compiles one statement twice: RIGHT must compile and WRONG must not, so a failure cannot
# come from anything but their difference.
function(does_not_compile name right wrong)
  add_test(NAME DoesNotCompile.${name} COMMAND ${CMAKE_COMMAND}
    -DCOMPILER=${CMAKE_CXX_COMPILER}
    -DROOT=${PROJECT_SOURCE_DIR}
    "-DGLM=$<TARGET_PROPERTY:glm::glm,INTERFACE_INCLUDE_DIRECTORIES>"
    "-DRIGHT=${right}"
    "-DWRONG=${wrong}"
    -P ${CMAKE_CURRENT_SOURCE_DIR}/compare.cmake)
endfunction()

does_not_compile(AnIntegerForAnId "assets.geometries.get(geometry)" "assets.geometries.get(0)")
does_not_compile(AnIdMadeFromAnInteger "GeometryId{}" "GeometryId{0u}")
does_not_compile(AnIdOfAnotherStore "assets.materials.get(material)" "assets.materials.get(geometry)")
does_not_compile(AMeshWithItsIdsSwapped
  "scene.add_mesh({geometry, material, node})" "scene.add_mesh({material, geometry, node})")
does_not_compile(AnAssetIdForAnEntity "scene.parent(node)" "scene.parent(geometry)")
does_not_compile(ABareNumberForALength "make_box(1.0_m)" "make_box(1.0)")
does_not_compile(ABareNumberForALengthField "SphereShape{.radius = 2_m}" "SphereShape{.radius = 2}")
does_not_compile(AnAngleForALength "make_sphere(2_m)" "make_sphere(2_deg)")
does_not_compile(ABareNumberForAnAngle "Orbit{.azimuth = 30_deg}" "Orbit{.azimuth = 30}")
does_not_compile(FractionsForAnSrgbColor "srgb(255, 128, 0)" "srgb(1.0, 0.5, 0)")
