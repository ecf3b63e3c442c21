# The versions are Debian 12's. scripts/packages.txt names the packages.

find_package(fmt 9 REQUIRED)
find_package(glm 0.9.9 REQUIRED)
find_package(libavif REQUIRED)
find_package(meshoptimizer REQUIRED)
find_package(simdjson 3 REQUIRED)
find_package(TBB 2021 REQUIRED)
find_package(tinyexr REQUIRED)

find_package(PkgConfig REQUIRED)
pkg_check_modules(deflate REQUIRED IMPORTED_TARGET libdeflate>=1.14)
pkg_check_modules(highway REQUIRED IMPORTED_TARGET libhwy>=1.0.3)
pkg_check_modules(spng REQUIRED IMPORTED_TARGET spng>=0.7)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)
pkg_check_modules(turbojpeg REQUIRED IMPORTED_TARGET libturbojpeg>=2.1)
pkg_check_modules(utf8proc REQUIRED IMPORTED_TARGET libutf8proc>=2.5)
pkg_check_modules(webp REQUIRED IMPORTED_TARGET libwebp>=1.2)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd>=1.5)
