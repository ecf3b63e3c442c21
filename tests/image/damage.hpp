#pragma once

#include "core/bytes.hpp"
#include "support/testing.hpp"

namespace spinney::test {

[[nodiscard]] inline testing::AssertionResult refuses_every_truncation(Bytes file) {
  for (auto end = file.begin(); end != file.end(); ++end) {
    // A copy, so that a sanitizer sees a read past its end.
    const std::vector<std::byte> part(file.begin(), end);
    if (!fails_with([&] { static_cast<void>(decode_image(part)); }, "")) {
      return testing::AssertionFailure() << part.size() << " of " << file.size() << " bytes";
    }
  }
  return testing::AssertionSuccess();
}

/// For a file whose end the picture does not depend on.
[[nodiscard]] inline testing::AssertionResult refuses_every_truncation_that_matters(Bytes file) {
  const Image whole = decode_image(file);
  for (auto end = file.begin(); end != file.end(); ++end) {
    const std::vector<std::byte> part(file.begin(), end);
    if (!fails_with([&] { static_cast<void>(decode_image(part)); }, "") &&
        decode_image(part) != whole) {
      return testing::AssertionFailure() << part.size() << " of " << file.size() << " bytes";
    }
  }
  return testing::AssertionSuccess();
}

/// That with a few bytes changed the file gives a whole picture or an `Error`, and each at times.
[[nodiscard]] inline testing::AssertionResult survives_damage(Bytes file, int rounds = 300) {
  Random random(1);
  int refused = 0;
  for (int round = 0; round < rounds; ++round) {
    std::vector<std::byte> damaged(file.begin(), file.end());
    for (int i = 0; i <= round % 3; ++i) {
      damaged[static_cast<std::size_t>(random.below(static_cast<int>(file.size())))] ^=
          static_cast<std::byte>(1 + random.below(255));
    }
    try {
      const Image image = decode_image(damaged);
      if (image.pixels.size() != image.size.area()) {
        return testing::AssertionFailure() << "pixels are missing in round " << round;
      }
    } catch (const Error&) {
      ++refused;
    }
  }
  return testing::AssertionResult(refused > 0 && refused < rounds) << refused << " were refused";
}

}  // namespace spinney::test
