#include "formats/common/number_table.hpp"

#include <algorithm>

#include "core/load_guard.hpp"
#include "core/parallel.hpp"
#include "formats/common/text_lines.hpp"

namespace spinney {
namespace {

struct NumberBlock {
  std::vector<double> numbers;
  std::vector<std::uint32_t> row_sizes;
  std::string bad_word;
  const char* bad_line = nullptr;
};

NumberBlock parse_numbers(std::string_view text) {
  NumberBlock block;
  TextLines lines(text);
  for (std::string_view line = lines.next(); !line.empty(); line = lines.next()) {
    std::uint32_t size = 0;
    for (; !line.empty() && line[0] != '#'; ++size) {
      const std::optional<double> number = take_number(line);
      if (!number) break;
      block.numbers.push_back(*number);
    }
    if (size > 0) block.row_sizes.push_back(size);
    if (line.empty() || line[0] == '#') continue;
    block.bad_word = quoted_word(take_word(line));
    block.bad_line = lines.start();
    break;
  }
  claim_memory(static_cast<double>(block.numbers.size() + block.row_sizes.size()) * 8);
  return block;
}

}  // namespace

NumberTable::NumberTable(std::string_view body, std::string_view text) : body_(body), text_(text) {
  const std::vector<std::string_view> texts = split_into_blocks(body);
  std::vector<NumberBlock> blocks(texts.size());
  parallel_for(blocks.size(), [&](std::size_t i) { blocks[i] = parse_numbers(texts[i]); });
  std::size_t count = 0;
  for (const NumberBlock& block : blocks) count += block.numbers.size();
  numbers_.reserve(count);
  for (NumberBlock& block : blocks) {
    numbers_.insert(numbers_.end(), block.numbers.begin(), block.numbers.end());
    block.numbers = std::vector<double>();
    for (const std::size_t size : block.row_sizes) row_starts_.push_back(row_starts_.back() + size);
    bad_word_ = block.bad_word;
    bad_line_ = block.bad_line;
    if (bad_line_ != nullptr) break;
  }
}

std::string NumberTable::line_of_number(std::size_t index) const {
  auto rows = std::ranges::upper_bound(row_starts_, index) - row_starts_.begin();
  TextLines lines(body_);
  while (rows > 0 && !lines.rest().empty()) rows -= lines.next().starts_with('#') ? 0 : 1;
  return line_of(lines.start(), text_);
}

void NumberTable::blame_bad_word() const {
  if (bad_line_ != nullptr) fail("{}: {} is not a number", line_of(bad_line_, text_), bad_word_);
}

}  // namespace spinney
