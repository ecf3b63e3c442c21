#include <algorithm>

#include "formats/spny/container.hpp"
#include "fuzz/harness.hpp"
#include "spinney/core/error.hpp"

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  spinney::test::try_model(std::as_bytes(std::span(data, size)), "model.spny");
  return 0;
}

/// Mostly changes one section and makes the checksums right again, as a forger would.
std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t room,
                                    unsigned seed) {
  using namespace spinney;
  try {
    const spny::Container container({std::as_bytes(std::span(data, size)), nullptr});
    if (seed % 16 == 0 || container.count() < 2) return LLVMFuzzerMutate(data, size, room);
    std::vector<spny::Section> sections(container.count());
    for (std::size_t i = 0; i < sections.size(); ++i) sections[i] = container.section(i);

    Bytes& content = sections[seed % 2 == 0 ? 1 : seed / 16 % sections.size()].content;
    std::vector<std::uint8_t> changed(as_unsigned(content), as_unsigned(content) + content.size());
    changed.resize(content.size() + 8);
    const std::size_t most = seed % 16 == 1 || content.empty() ? changed.size() : content.size();
    content = std::as_bytes(
        std::span(changed.data(), LLVMFuzzerMutate(changed.data(), content.size(), most)));

    const spny::Layout layout(sections);
    std::string file;
    for (const Bytes piece : layout.pieces()) file += as_text(piece);
    if (file.size() > room) return size;
    std::ranges::copy(file, data);
    return file.size();
  } catch (const Error&) {
    return LLVMFuzzerMutate(data, size, room);
  }
}
