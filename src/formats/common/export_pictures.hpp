#pragma once

#include <map>
#include <string>
#include <vector>

#include "assets/model_data.hpp"

namespace spinney {

/// The pictures that a file needs, each once.
class Pictures {
 public:
  explicit Pictures(const ModelData& model) : model_(model) {}

  /// The number of the texture's picture, as it is.
  std::size_t number_of(std::size_t texture);
  /// For a format that knows a picture's colour space only by the slot that it is in.
  std::size_t number_of(std::size_t texture, MapSlot slot);

  [[nodiscard]] std::size_t texture_of(std::size_t number) const { return requests_[number].first; }

  /// A PNG file for each number.
  [[nodiscard]] std::vector<std::string> encode() const;

 private:
  using Request = std::pair<std::size_t, ColorSpace>;

  std::size_t number_of(const Request& request);

  const ModelData& model_;
  std::vector<Request> requests_;
  std::map<Request, std::size_t> numbers_;
};

[[nodiscard]] std::string to_data_uri(std::string_view png);

}  // namespace spinney
