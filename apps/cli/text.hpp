#pragma once

#include <span>
#include <spinney/spinney.hpp>
#include <string>
#include <string_view>

namespace spinney::cli {

/// A JSON string. Bytes that are not UTF-8 become U+FFFD.
[[nodiscard]] std::string to_json(std::string_view text);
/// For a path that must stay itself: such a byte becomes U+DC00 plus its value, as in Python (PEP
/// 383).
[[nodiscard]] std::string path_to_json(std::string_view path);
[[nodiscard]] std::string to_json(const DVec3& vector);

[[nodiscard]] std::string to_json(std::span<const std::string> texts);

/// For the text or a quoted attribute of a web page.
[[nodiscard]] std::string to_html(std::string_view text);

[[nodiscard]] std::string joined(std::span<const std::string> parts,
                                 std::string_view separator = ", ");

/// Throws if standard output does not take all of it.
void print(std::string_view text);

/// One line on standard error.
void complain(std::string_view message);

}  // namespace spinney::cli
