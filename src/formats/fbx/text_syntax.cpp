// A record is "Name: value, value", and perhaps its children in braces. Values may run over lines,
// so they end only at a brace or at the next name.

#include <algorithm>
#include <charconv>

#include "core/load_guard.hpp"
#include "core/parallel.hpp"
#include "formats/common/text_lines.hpp"
#include "formats/fbx/syntax.hpp"

namespace spinney::fbx::text {
namespace {

bool ends_word(char letter) {
  return is_blank(letter) || letter == ',' || letter == ':' || letter == '{' || letter == '}' ||
         letter == '"' || letter == ';';
}

/// Takes a word, a string with its quotation marks, or one mark, past blanks, commas and comments.
std::string_view take_token(std::string_view& rest) {
  std::size_t start = 0;
  while (start < rest.size() &&
         (is_blank(rest[start]) || rest[start] == ',' || rest[start] == ';')) {
    start =
        rest[start] == ';' ? std::min(rest.find_first_of("\r\n", start), rest.size()) : start + 1;
  }
  std::size_t end = std::min(start + 1, rest.size());
  if (start < end && rest[start] == '"') {
    end = std::min(rest.find('"', end), rest.size() - 1) + 1;
  } else if (start < end && !ends_word(rest[start])) {
    while (end < rest.size() && !ends_word(rest[end])) ++end;
  }
  const std::string_view token = rest.substr(start, end - start);
  rest.remove_prefix(end);
  return token;
}

class TreeParser {
 public:
  TreeParser(std::string_view file, int nesting) : file_(file), rest_(file), nesting_(nesting) {
    advance();
  }

  void parse_children(Record& parent, int depth) {
    while (!token_.empty() && token_ != "}") {
      if (!is_at_name()) refuse(quoted_word(token_) + " is not the name of a record");
      check_depth(depth, nesting_);
      parse_record(parent.children.emplace_back(Record{token_}), depth);
    }
    if (token_.empty() && depth > 0) refuse("the file is truncated: a brace is not closed");
    if (!token_.empty() && depth == 0) refuse("this brace closes nothing");
    advance();
  }

 private:
  void advance() { token_ = take_token(rest_); }
  [[nodiscard]] bool is_at_name() const { return rest_.starts_with(':') && !ends_word(token_[0]); }

  [[noreturn]] void refuse(std::string_view cause) const {
    fail("{}: {}", line_of(token_.begin(), file_), cause);
  }

  void parse_record(Record& record, int depth) {
    rest_.remove_prefix(1);
    const char* start = rest_.data();
    advance();
    const bool is_array = token_.starts_with('*');
    while (!token_.empty() && token_ != "{" && token_ != "}" && !is_at_name()) advance();
    record.values = {start, token_.begin()};
    if (token_ != "{") return;
    advance();
    parse_children(record, depth + 1);
    if (is_array) record.values = record["a"].values;
  }

  std::string_view file_;
  std::string_view rest_;
  std::string_view token_;
  int nesting_;
};

double number_in(std::string_view token) {
  if (token.size() == 1 && token[0] > '9') return token[0];
  const std::optional<double> number = take_number(token);
  if (!number) fail("{} is not a number", quoted_word(token));
  return *number;
}

}  // namespace

Record parse(std::string_view file, int nesting) {
  Record root;
  TreeParser(file, nesting).parse_children(root, 0);
  return root;
}

std::optional<Value> take_value(std::string_view& values) {
  std::string_view token = take_token(values);
  if (token.empty()) return std::nullopt;
  if (token.starts_with('"')) return Value{.text = token.substr(1, token.size() - 2)};
  Value value = {.text = token};
  std::from_chars(token.data(), token.data() + token.size(), value.integer);
  value.number = take_number(token).value_or(value.text[0]);
  return value;
}

std::vector<double> read_numbers(std::string_view values) {
  constexpr std::size_t block_size = 1 << 18;
  const bool has_comments = values.find(';') != std::string_view::npos;
  std::vector<std::string_view> blocks;
  for (; !values.empty(); values.remove_prefix(blocks.back().size())) {
    blocks.push_back(values.substr(0, has_comments ? values.size() : values.find(',', block_size)));
  }
  std::vector<std::vector<double>> parts(blocks.size());
  parallel_for(blocks.size(), [&](std::size_t i) {
    for (std::string_view token; !(token = take_token(blocks[i])).empty();) {
      parts[i].push_back(number_in(token));
    }
  });
  std::size_t count = 0;
  for (const std::vector<double>& part : parts) count += part.size();
  claim_memory(static_cast<double>(count * sizeof(double)));
  std::vector<double> numbers;
  numbers.reserve(count);
  for (const std::vector<double>& part : parts) {
    numbers.insert(numbers.end(), part.begin(), part.end());
  }
  return numbers;
}

}  // namespace spinney::fbx::text
