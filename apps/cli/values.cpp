#include "values.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <limits>
#include <vector>

namespace spinney::cli {
namespace {

[[noreturn]] void refuse(std::string_view text, std::string_view expected) {
  throw UsageError(fmt::format("expected {}, but got \"{}\"", expected, text));
}

/// Empty unless all of the text is one number.
template <class Number, class... Format>
std::optional<Number> to_number(std::string_view text, Format... format) {
  Number number{};
  const auto [stop, error] =
      std::from_chars(text.data(), text.data() + text.size(), number, format...);
  const bool is_whole = error == std::errc() && stop == text.data() + text.size();
  return is_whole ? std::optional(number) : std::nullopt;
}

/// Numbers between commas or spaces, with the brackets that pasting from Python brings along. They
/// are finite, also as floats.
std::vector<double> parse_numbers(std::string_view text, std::initializer_list<std::size_t> counts,
                                  std::string_view expected) {
  std::vector<double> numbers;
  constexpr std::string_view separators = ", \t\n[]()";
  for (std::size_t start = text.find_first_not_of(separators); start != std::string_view::npos;) {
    const std::size_t end = text.find_first_of(separators, start);
    const std::string_view part = text.substr(start, end - start);
    const std::optional<double> number = to_number<double>(part.substr(part[0] == '+' ? 1 : 0));
    if (!number || !(std::abs(*number) <= std::numeric_limits<float>::max())) {
      refuse(text, expected);
    }
    numbers.push_back(*number);
    start = text.find_first_not_of(separators, end);
  }
  if (std::ranges::find(counts, numbers.size()) == counts.end()) refuse(text, expected);
  return numbers;
}

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t\n"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t\n") + 1);
}

/// Without the spaces round each, and without empty ones.
std::vector<std::string_view> items_of(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> items;
  for (std::size_t start = 0; start < text.size();) {
    const std::string_view item = text.substr(start, text.find_first_of(separators, start) - start);
    start += item.size() + 1;
    if (!trimmed(item).empty()) items.push_back(trimmed(item));
  }
  return items;
}

}  // namespace

int parse_count(std::string_view text, int least, int most) {
  const std::optional<int> count = to_number<int>(text);
  if (!count || *count < least || *count > most) {
    refuse(text, fmt::format("a whole number from {} to {}", least, most));
  }
  return *count;
}

double parse_number(std::string_view text, double least, double most) {
  const std::string expected = fmt::format("a number from {} to {}", least, most);
  const double number = parse_numbers(text, {1}, expected)[0];
  if (number < least || number > most) refuse(text, expected);
  return number;
}

Size parse_size(std::string_view text) {
  const std::size_t cross = text.find_first_of("xX");
  const std::string_view second = cross == std::string_view::npos ? "" : text.substr(cross + 1);
  const Size size = {to_number<int>(text.substr(0, cross)).value_or(0),
                     to_number<int>(second).value_or(0)};
  if (std::min(size.width, size.height) < 1 ||
      std::max(size.width, size.height) > limits::picture_side) {
    refuse(text, fmt::format("WIDTHxHEIGHT, each from 1 to {}", limits::picture_side));
  }
  return size;
}

DVec3 parse_point(std::string_view text) {
  const std::vector<double> numbers = parse_numbers(text, {3}, "X,Y,Z");
  return {numbers[0], numbers[1], numbers[2]};
}

Orbit parse_orbit(std::string_view text) {
  const std::vector<double> numbers = parse_numbers(text, {2}, "AZIMUTH,ELEVATION in degrees");
  return {degrees(numbers[0]), degrees(numbers[1])};
}

std::vector<BatchView> parse_views(std::string_view text, int& count) {
  constexpr std::array<glm::ivec2, 6> sides = {
      {{0, 0}, {180, 0}, {-90, 0}, {90, 0}, {0, 90}, {0, -90}}};
  std::vector<BatchView> views;
  count = to_number<int>(text) ? parse_count(text, 1, 10'000) : 0;
  const bool has_names = text[0] >= 'a' && text[0] <= 'z';
  if (count > 0) return views;
  for (const std::string_view part : items_of(text, has_names ? ",;" : ";")) {
    if (!has_names) {
      const Orbit orbit = parse_orbit(part);
      views.push_back({std::to_string(views.size()), orbit.azimuth, orbit.elevation});
    } else if (std::ranges::find(views, part, &BatchView::name) == views.end()) {
      const glm::ivec2 side =
          sides[parse_choice(part, {"front", "back", "left", "right", "top", "bottom"})];
      views.push_back({std::string(part), degrees(side.x), degrees(side.y)});
    }
  }
  return views;
}

void parse_shard(std::string_view text, BatchJob& batch) {
  const std::size_t slash = std::min(text.find('/'), text.size() - 1);
  const int number = to_number<int>(text.substr(0, slash)).value_or(-1);
  const int count = to_number<int>(text.substr(slash + 1)).value_or(0);
  if (count < 1 || number < 0 || number > count) {
    refuse(text, "I/N, where I is from 1 to N, or from 0 to N - 1");
  }
  batch.shard = number == 0 ? count - 1 : number - 1;
  batch.shard_count = count;
}

Angle parse_field_of_view(std::string_view text) {
  constexpr std::string_view expected = "degrees between 0 and 180";
  const double value = parse_numbers(text, {1}, expected)[0];
  if (value <= 0 || value >= 180) refuse(text, expected);
  return degrees(value);
}

float parse_exposure(std::string_view text) {
  constexpr std::string_view expected = "a factor that is not negative";
  const double value = parse_numbers(text, {1}, expected)[0];
  if (value < 0) refuse(text, expected);
  return static_cast<float>(value);
}

JobSun parse_sun(std::string_view text) {
  constexpr std::string_view expected = "AZIMUTH,ELEVATION,LUX, with LUX not negative";
  const std::vector<double> numbers = parse_numbers(text, {3}, expected);
  if (numbers[2] < 0) refuse(text, expected);
  return {degrees(numbers[0]), degrees(numbers[1]), static_cast<float>(numbers[2])};
}

Intrinsics parse_intrinsics(std::string_view text) {
  constexpr std::string_view expected =
      "FX,FY,CX,CY, or the 9 numbers of a camera matrix without skew, with FX and FY above 0";
  const std::vector<double> k = parse_numbers(text, {4, 9}, expected);
  const bool is_matrix = k.size() == 9;
  const Intrinsics intrinsics =
      is_matrix ? Intrinsics{k[0], k[4], k[2], k[5]} : Intrinsics{k[0], k[1], k[2], k[3]};
  if (is_matrix && (k[1] != 0 || k[3] != 0 || k[6] != 0 || k[7] != 0 || k[8] != 1)) {
    refuse(text, expected);
  }
  if (intrinsics.fx <= 0 || intrinsics.fy <= 0) refuse(text, expected);
  return intrinsics;
}

OpenCvPose parse_pose(std::string_view text) {
  constexpr std::string_view expected =
      "the 12 or 16 numbers of [R|t] row by row, with R a rotation, or the 6 of rvec and tvec";
  const std::vector<double> numbers = parse_numbers(text, {6, 12, 16}, expected);
  OpenCvPose pose;
  if (numbers.size() == 6) {
    const DVec3 turn(numbers[0], numbers[1], numbers[2]);
    if (glm::length(turn) > 0) {
      pose.rotation = glm::mat3_cast(glm::angleAxis(glm::length(turn), glm::normalize(turn)));
    }
    pose.translation = {numbers[3], numbers[4], numbers[5]};
    return pose;
  }
  if (numbers.size() == 16 &&
      glm::dvec4(numbers[12], numbers[13], numbers[14], numbers[15]) != glm::dvec4(0, 0, 0, 1)) {
    refuse(text, expected);
  }
  auto next = numbers.begin();
  for (int row = 0; row < 3; ++row) {
    for (int column = 0; column < 3; ++column) pose.rotation[column][row] = *next++;
    pose.translation[row] = *next++;
  }
  try {
    static_cast<void>(from_opencv({1, 1, 0, 0}, pose));
  } catch (const Error&) {
    refuse(text, expected);
  }
  return pose;
}

Length parse_length(std::string_view text) {
  constexpr std::string_view expected = "metres, above 0";
  const double value = parse_numbers(text, {1}, expected)[0];
  if (value <= 0) refuse(text, expected);
  return meters(value);
}

OpenCvDistortion parse_distortion(std::string_view text, bool is_fisheye) {
  if (is_fisheye) return {parse_numbers(text, {4}, "K1,K2,K3,K4"), true};
  return {parse_numbers(text, {1, 2, 4, 5, 6, 7, 8, 12, 14},
                        "K1,K2,P1,P2, and perhaps K3 to K6, in OpenCV's order")};
}

std::vector<JointValue> parse_joints(std::string_view text) {
  constexpr std::string_view expected = "NAME=VALUE, in radians or metres";
  std::vector<JointValue> joints;
  for (const std::string_view item : items_of(text, ",;\n")) {
    const std::size_t sign = item.rfind('=');
    if (sign == 0 || sign == std::string_view::npos) refuse(item, expected);
    joints.push_back({std::string(trimmed(item.substr(0, sign))),
                      parse_numbers(item.substr(sign + 1), {1}, expected)[0]});
  }
  return joints;
}

std::vector<Package> parse_packages(std::string_view text) {
  std::vector<Package> packages;
  for (const std::string_view item : items_of(text, ",\n")) {
    const std::size_t sign = item.find('=');
    const std::string_view name = trimmed(item.substr(0, sign));
    if (sign >= item.size() - 1 || name.empty() || name.find_first_of("/\\") != std::string::npos) {
      refuse(item, "NAME=DIR");
    }
    packages.push_back({std::string(name), trimmed(item.substr(sign + 1))});
  }
  return packages;
}

std::vector<JobClass> parse_classes(std::string_view text) {
  std::vector<JobClass> classes;
  for (const std::string_view item : items_of(text, ",;\n")) {
    const std::size_t sign = item.rfind('=');
    const std::optional<std::uint32_t> label =
        to_number<std::uint32_t>(trimmed(item.substr(sign + 1)));
    if (!label) refuse(item, "NAME=N or N, where N is a whole number that is not negative");
    classes.push_back(
        {std::string(sign == std::string_view::npos ? "" : trimmed(item.substr(0, sign))), *label});
  }
  return classes;
}

std::vector<JobKeypoint> parse_keypoints(std::string_view text) {
  std::vector<JobKeypoint> keypoints;
  for (const std::string_view item : items_of(text, ";\n")) {
    if (const std::size_t sign = item.rfind('@');
        sign != std::string_view::npos && item.find(',', sign) != std::string_view::npos) {
      keypoints.push_back(
          {std::string(trimmed(item.substr(0, sign))), parse_point(item.substr(sign + 1))});
    } else if (item.find_first_not_of("0123456789+-.eE, ()[]") == std::string_view::npos &&
               item.find(',') != std::string_view::npos) {
      keypoints.push_back({"", parse_point(item)});
    } else {
      for (const std::string_view name : items_of(item, ",")) {
        keypoints.push_back({std::string(name)});
      }
    }
  }
  return keypoints;
}

std::vector<Output> parse_outputs(std::string_view text) {
  if (text == "all") return {all_outputs.begin(), all_outputs.end()};
  std::vector<Output> outputs;
  for (const std::string_view item : items_of(text, ",; ")) {
    std::string name(item);
    std::ranges::replace(name, '-', '_');
    const std::optional<Output> output = output_named(name);
    if (!output) {
      std::string listed = "all";
      for (const Output known : all_outputs) (listed += ", ") += name_of(known);
      refuse(item, "one of " + listed);
    }
    outputs.push_back(*output);
  }
  return outputs;
}

Background parse_background(std::string_view text) {
  if (text == "transparent") return TransparentBackground{};
  if (text == "environment") return EnvironmentBackground{};
  // A shell takes an unquoted # for a comment, so it may be left out.
  const std::string_view digits = text.starts_with('#') ? text.substr(1) : text;
  const std::optional<std::uint32_t> value = to_number<std::uint32_t>(digits, 16);
  if (!value || digits.size() != 6) {
    refuse(text, "transparent, environment, '#rrggbb' or a photograph's file");
  }
  return srgb(static_cast<std::uint8_t>(*value >> 16), static_cast<std::uint8_t>(*value >> 8),
              static_cast<std::uint8_t>(*value));
}

std::size_t parse_choice(std::string_view text, std::initializer_list<std::string_view> choices) {
  const auto* found = std::ranges::find(choices, text);
  if (found != choices.end()) return static_cast<std::size_t>(found - choices.begin());
  std::string listed;
  for (const std::string_view& choice : choices) {
    if (!listed.empty()) listed += &choice + 1 == choices.end() ? " or " : ", ";
    listed += choice;
  }
  refuse(text, listed);
}

}  // namespace spinney::cli
