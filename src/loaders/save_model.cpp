#include "spinney/loaders/save_model.hpp"

#include "assets/checks.hpp"
#include "core/fail.hpp"
#include "core/text.hpp"
#include "core/write_pieces.hpp"
#include "loaders/spny.hpp"

namespace spinney {

void save_model(const std::filesystem::path& path, const Model& model) {
  if (to_lower(path.extension().string()) != ".spny") {
    fail("{}: a model's name must end in .spny", path.string());
  }
  ModelData data = ModelData::of(model);
  with_place(path.string(), [&] { check_model(data); });  // Or it could not be read again.
  data.scenes.clear();
  data.variants.clear();
  spny::write_model(std::move(data), {},
                    [&](std::span<const Bytes> pieces) { write_pieces(path, pieces); });
}

}  // namespace spinney
