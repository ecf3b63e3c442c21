#pragma once

#include <initializer_list>
#include <string_view>

#include "command.hpp"

// Reads the values of options. Each function throws `UsageError` with what it expected.

namespace spinney::cli {

[[nodiscard]] int parse_count(std::string_view text, int least, int most);
[[nodiscard]] double parse_number(std::string_view text, double least, double most);
[[nodiscard]] Size parse_size(std::string_view text);
[[nodiscard]] DVec3 parse_point(std::string_view text);
[[nodiscard]] Orbit parse_orbit(std::string_view text);
[[nodiscard]] Angle parse_field_of_view(std::string_view text);
[[nodiscard]] float parse_exposure(std::string_view text);
[[nodiscard]] JobSun parse_sun(std::string_view text);
[[nodiscard]] Intrinsics parse_intrinsics(std::string_view text);
[[nodiscard]] OpenCvPose parse_pose(std::string_view text);
[[nodiscard]] Length parse_length(std::string_view text);
[[nodiscard]] OpenCvDistortion parse_distortion(std::string_view text, bool is_fisheye);
[[nodiscard]] std::vector<JobClass> parse_classes(std::string_view text);
[[nodiscard]] std::vector<JobKeypoint> parse_keypoints(std::string_view text);
[[nodiscard]] std::vector<JointValue> parse_joints(std::string_view text);
[[nodiscard]] std::vector<Package> parse_packages(std::string_view text);
[[nodiscard]] std::vector<Output> parse_outputs(std::string_view text);
[[nodiscard]] Background parse_background(std::string_view text);

/// For a plain count, which needs `--orbit` too, it sets `count` and gives none.
[[nodiscard]] std::vector<BatchView> parse_views(std::string_view text, int& count);
void parse_shard(std::string_view text, BatchJob& batch);

/// The place of `text` among the choices.
[[nodiscard]] std::size_t parse_choice(std::string_view text,
                                       std::initializer_list<std::string_view> choices);

}  // namespace spinney::cli
