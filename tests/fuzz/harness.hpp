#pragma once

#include <cstdint>
#include <string>

#include "core/bytes.hpp"

// The names are libFuzzer's.
// NOLINTBEGIN(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size);
extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size,
                                               std::size_t room, unsigned seed);
extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t room);
// NOLINTEND(readability-identifier-naming)

namespace spinney::test {

/// Loads, poses, draws and exports a model. An error from loading must name the file; anything
/// else that goes wrong ends the process.
void try_model(Bytes bytes, const std::string& name);

/// Most changes to the bytes of text only break its syntax. So this often swaps a number, a string
/// or a member's name for another, and returns the new size.
[[nodiscard]] std::size_t mutate_text(std::uint8_t* data, std::size_t size, std::size_t room,
                                      unsigned seed);

}  // namespace spinney::test
