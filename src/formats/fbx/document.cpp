#include "formats/fbx/document.hpp"

#include <algorithm>

#include "core/load_guard.hpp"
#include "formats/common/data_uri.hpp"
#include "formats/common/encoding.hpp"
#include "formats/common/text_lines.hpp"
#include "formats/fbx/syntax.hpp"

namespace spinney::fbx {
namespace {

void check_version(int version) {
  if (version >= 6100) return;
  fail("this is FBX {}.{}, and versions older than 6.1 are not read: save it again in a newer one",
       version / 1000, version / 100 % 10);
}

/// From a first line such as "; FBX 7.4.0 project file".
std::optional<int> version_in_comment(std::string_view text) {
  text = without_blanks_around(text.substr(0, 64));
  if (take_word(text) != ";" || take_word(text) != "FBX" || text.size() < 3) return std::nullopt;
  const std::optional<double> number = to_double(text.substr(0, 3));
  return number && *number < 10 ? std::optional<int>(std::lround(*number * 1000)) : std::nullopt;
}

}  // namespace

const Record& Record::operator[](std::string_view child) const {
  static const Record none;
  const auto found = std::ranges::find(children, child, &Record::name);
  return found != children.end() ? *found : none;
}

void check_depth(int depth, int nesting) {
  if (depth >= nesting) {
    fail(ErrorKind::limit, "its records are nested past the limit of {} (`limits.nesting`)",
         nesting);
  }
  claim_memory(2 * sizeof(Record));
}

Document::Document(Bytes file, int nesting)
    : file_(as_text(file)), is_binary_(file_.starts_with("Kaydara")) {
  if (is_binary_) {
    if (file.size() < binary::header_size) fail("the file is truncated at byte {}", file.size());
    if (!file_.starts_with(binary::signature)) {
      fail("its header is damaged, as it is when a binary file is saved or sent as text");
    }
    is_big_endian_ = file_[22] != 0;
    version_ = read_unaligned<std::int32_t>(&file[23], is_big_endian_);
    check_version(version_);
    root_ = binary::parse(file_, version_, is_big_endian_, nesting);
    return;
  }
  file_ = to_utf8(file_, storage_);
  constexpr int usual_version = 7400;
  version_ = version_in_comment(file_).value_or(usual_version);
  // An old file may not parse, and one that does has the last word on its version.
  try {
    root_ = text::parse(file_, nesting);
  } catch (const Error&) {
    check_version(version_);
    throw;
  }
  if (const Record& stated = root_["FBXHeaderExtension"]["FBXVersion"]) {
    version_ = static_cast<int>(value_of(stated).integer);
  }
  check_version(version_);
  if (!root_["Connections"] && !root_["Objects"]["Model"].name.empty()) {
    fail("{}: the file is truncated: it has no Connections", line_of(&file_.back(), file_));
  }
}

std::vector<Value> Document::values_of(const Record& record, std::size_t most) const {
  std::vector<Value> values;
  try {
    for (std::string_view rest = record.values; values.size() < most;) {
      const std::optional<Value> value =
          is_binary_ ? binary::take_value(rest, is_big_endian_) : text::take_value(rest);
      if (!value) break;
      values.push_back(*value);
    }
  } catch (const Error& error) {
    fail_at(record, error.what());
  }
  return values;
}

Value Document::value_of(const Record& record) const {
  const std::vector<Value> values = values_of(record, 1);
  return values.empty() ? Value() : values[0];
}

std::vector<double> Document::numbers_of(const Record& record) const {
  try {
    return is_binary_ ? binary::read_numbers(record.values, is_big_endian_)
                      : text::read_numbers(record.values);
  } catch (const Error& error) {
    fail_at(record, error.what());
  }
}

std::size_t Document::count_of(const Record& record) const {
  try {
    return is_binary_ ? binary::count_numbers(record.values, is_big_endian_)
                      : static_cast<std::size_t>(std::ranges::count(record.values, ',')) + 1;
  } catch (const Error& error) {
    fail_at(record, error.what());
  }
}

/// It may be cut into several strings. In text, each is Base64 on its own.
std::string Document::content_of(const Record& record) const {
  std::string content;
  for (const Value& value : values_of(record, SIZE_MAX)) {
    content += is_binary_ ? value.text : base64_decoded(value.text, "an embedded picture");
  }
  return content;
}

void Document::fail_at(const Record& record, std::string_view cause) const {
  const char* place = record ? record.name.data() : file_.data();
  fail("{}: {}: {}",
       is_binary_ ? fmt::format("byte {}", place - file_.data()) : line_of(place, file_),
       repair_utf8(record.name), cause);
}

}  // namespace spinney::fbx
