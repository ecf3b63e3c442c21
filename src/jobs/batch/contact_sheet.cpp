#include <algorithm>
#include <array>

#include "core/percent_encoding.hpp"
#include "core/system/write_files.hpp"
#include "formats/common/encoding.hpp"
#include "jobs/batch/tasks.hpp"

namespace spinney {
namespace {

constexpr std::string_view page_start = R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Contact sheet</title>
<style>
  :root { color-scheme: light dark; font: 14px/1.4 system-ui, sans-serif; }
  body { margin: 24px; }
  h1 { font-size: 20px; }
  li { color: #d33; overflow-wrap: anywhere; }
  main { display: flex; flex-wrap: wrap; gap: 16px; }
  figure { margin: 0; max-width: 100%; }
  figure div { display: flex; flex-wrap: wrap; gap: 2px; }
  img, video { display: block; width: 180px; height: 180px; object-fit: contain; background: #8882; }
  figcaption { contain: inline-size; margin-top: 4px; overflow-wrap: anywhere; }
</style>
)";

/// For the text or a quoted attribute of the page.
std::string to_html(std::string_view text) {
  std::string html;
  for (const char letter : one_line(repair_utf8(text))) {
    const bool is_markup = std::string_view("<>&\"'").find(letter) != std::string_view::npos;
    html += is_markup ? fmt::format("&#{};", int{letter}) : std::string(1, letter);
  }
  return html;
}

}  // namespace

void write_contact_sheet(std::span<const Task> tasks, const BatchJob& batch) {
  const auto drawn = std::ranges::count(tasks, true, &Task::is_done);
  std::string page =
      fmt::format("{}<h1>{} of {} models drawn</h1>\n<ul>\n", page_start, drawn, tasks.size());
  for (const Task& task : tasks) {
    if (!task.is_done) page += fmt::format("<li>{}</li>\n", to_html(task.error));
  }
  page += "</ul>\n<main>\n";
  for (const Task& task : tasks) {
    if (!task.is_done) continue;
    page += "<figure><div>";
    for (const std::string& picture : pictures_of(task, batch)) {
      const std::string address = percent_encoded(picture);
      page +=
          is_video(picture)
              ? fmt::format(R"(<video src="{}" title="{}" preload="none" controls loop></video>)",
                            address, to_html(picture))
              : fmt::format(R"(<a href="{0}"><img src="{0}" alt="{1}" loading="lazy"></a>)",
                            address, to_html(picture));
    }
    page += fmt::format("</div><figcaption>{}</figcaption></figure>\n", to_html(task.name));
  }
  page += "</main>\n</html>\n";
  write_files(std::array{FileToWrite{shard_file(batch, "index", ".html"), as_bytes(page)}});
}

}  // namespace spinney
