find_package(benchmark 1.7 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(spinney_bench ${sources})
spinney_configure(spinney_bench)
target_link_libraries(spinney_bench PRIVATE assimp::assimp spinney::spinney benchmark::benchmark_main)
