#include "fuzz/harness.hpp"

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  spinney::test::try_model(std::as_bytes(std::span(data, size)), "model.gltf");
  return 0;
}

std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t room,
                                    unsigned seed) {
  return spinney::test::mutate_text(data, size, room, seed);
}
