#pragma once

#include <spinney/spinney.hpp>

// Results as text for people.

namespace spinney::cli {

[[nodiscard]] std::string to_table(const SubjectInfo& info);
[[nodiscard]] std::string to_table(const BenchResult& result);
[[nodiscard]] std::string to_table(const CacheInfo& info);
[[nodiscard]] std::string to_table(std::span<const VulkanDevice> devices);

}  // namespace spinney::cli
