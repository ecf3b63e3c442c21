// For the format whose files end in SPINNEY_ENDING.

#include "fuzz/harness.hpp"
#include "support/mesh_files.hpp"

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string name = "model." SPINNEY_ENDING;
  std::string file(reinterpret_cast<const char*>(data), size);
  // Hardly any change to a part keeps its checksum, so a model's XML is also packed here.
  if (const std::size_t start = file.find("<model");
      name.ends_with("3mf") && size % 4 != 0 && start < size) {
    file = spinney::test::zip_of(
        {{"3D/3dmodel.model", file.substr(start, file.rfind("</model>") + 8 - start)}}, false);
  }
  spinney::test::try_model(spinney::as_bytes(file), name);
  return 0;
}

std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t room,
                                    unsigned seed) {
  return spinney::test::mutate_text(data, size, room, seed);
}
