#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace spinney::test {

using NamedTexts = std::vector<std::pair<std::string, std::string>>;

[[nodiscard]] std::string zip_of(const NamedTexts& files, bool deflates = true);

/// A 3MF package whose model has this content, and these attributes.
[[nodiscard]] std::string package_3mf(std::string_view content, std::string_view attributes = "",
                                      NamedTexts more_parts = {});

/// A text FBX file in metres. `connections` is a list such as "2>0 1>2 5>2:Lcl Translation;", in
/// which a property's name ends at a semicolon.
[[nodiscard]] std::string fbx_text(std::string_view objects, std::string_view connections,
                                   std::string_view creator = "");

struct BinaryFbx {
  int version = 7400;
  bool is_big_endian = false;
  bool deflates = true;
};

/// The same records in the other form.
[[nodiscard]] std::string to_binary_fbx(std::string_view text, const BinaryFbx& form = {});

/// Small files that use most of what each reader knows. Each name is a folder for the format, and a
/// file name.
[[nodiscard]] NamedTexts sample_meshes();

}  // namespace spinney::test
