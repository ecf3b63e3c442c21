#include "support/testing.hpp"

#include <fmt/core.h>

#include <cstdlib>
#include <fstream>

#include "core/srgb.hpp"

namespace spinney::test {
namespace {

int difference(Pixel a, Pixel b) {
  return std::max({std::abs(a.red - b.red), std::abs(a.green - b.green), std::abs(a.blue - b.blue),
                   std::abs(a.alpha - b.alpha)});
}

}  // namespace

testing::AssertionResult contains(std::string_view text, std::string_view part) {
  if (text.find(part) != std::string_view::npos) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "\"" << text << "\" lacks \"" << part << "\"";
}

std::optional<ErrorKind> kind_thrown_by(FunctionRef<void()> work) {
  try {
    work();
    return std::nullopt;
  } catch (const Error& error) {
    return error.kind();
  }
}

testing::AssertionResult fails_with(FunctionRef<void()> work, std::string_view part) {
  try {
    work();
  } catch (const Error& error) {
    if (contains(error.what(), "\n")) {
      return testing::AssertionFailure() << "several lines: " << error.what();
    }
    return contains(error.what(), part);
  }
  return testing::AssertionFailure() << "nothing was thrown, where \"" << part << "\" was due";
}

testing::AssertionResult is_near(const DVec3& actual, const DVec3& expected, double tolerance) {
  if (glm::distance(actual, expected) <= tolerance) return testing::AssertionSuccess();
  return testing::AssertionFailure()
         << fmt::format("({}, {}, {}) is not ({}, {}, {})", actual.x, actual.y, actual.z,
                        expected.x, expected.y, expected.z);
}

int largest_difference(const Image& first, const Image& second) {
  if (first.size != second.size) return 256;
  int largest = 0;
  for (std::size_t i = 0; i < first.pixels.size(); ++i) {
    if (first.pixels[i] != second.pixels[i]) {
      largest = std::max(largest, difference(first.pixels[i], second.pixels[i]));
    }
  }
  return largest;
}

testing::AssertionResult is_near(Pixel actual, Pixel expected, int tolerance) {
  if (difference(actual, expected) <= tolerance) return testing::AssertionSuccess();
  const auto text = [](Pixel pixel) {
    return fmt::format("({}, {}, {}, {})", pixel.red, pixel.green, pixel.blue, pixel.alpha);
  };
  return testing::AssertionFailure() << text(actual) << " is not " << text(expected);
}

int count_differing(const Image& first, const Image& second, int tolerance) {
  int count = 0;
  for (std::size_t i = 0; i < first.pixels.size(); ++i) {
    count += int{!is_near(first.pixels[i], second.pixels.at(i), tolerance)};
  }
  return count;
}

Pixel shown(const Vec3& linear) {
  return {srgb_level(linear.r), srgb_level(linear.g), srgb_level(linear.b), 255};
}

ScratchFolder::ScratchFolder() {
  std::string name = (std::filesystem::temp_directory_path() / "spinney-test-XXXXXX").string();
  if (::mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot make " + name);
  path_ = name;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::filesystem::path ScratchFolder::write(std::string_view name, std::string_view content) const {
  std::filesystem::path file = path_ / name;
  std::filesystem::create_directories(file.parent_path());
  std::ofstream(file, std::ios::binary) << content;
  return file;
}

std::string ScratchFolder::read(std::string_view name) const {
  std::ifstream file(path_ / name, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

std::size_t ScratchFolder::entry_count() const {
  return static_cast<std::size_t>(std::distance(std::filesystem::directory_iterator(path_), {}));
}

Image Random::image(Size size) {
  Image picture{size, std::vector<Pixel>(size.area())};
  for (Pixel& pixel : picture.pixels) {
    pixel = std::bit_cast<Pixel>(static_cast<std::uint32_t>(engine_()));
  }
  return picture;
}

}  // namespace spinney::test
