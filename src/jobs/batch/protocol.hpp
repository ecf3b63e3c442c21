#pragma once

#include "core/system/child_process.hpp"
#include "formats/common/serialize.hpp"
#include "spinney/jobs/json.hpp"

// A batch is run by a fresh program, which starts no thread and so can fork for each model. It is
// handed the job, the paths of its inputs with a zero after each, and a pipe for lines of events.

namespace spinney {

inline constexpr std::string_view batch_word = "--serve-batch";

/// These leave the low numbers to files that a shell opened, which an input may name as /dev/fd/N.
enum BatchDescriptor : std::uint8_t { job_number = 240, paths_number, events_number };

struct BatchEvent {
  std::size_t done = 0;
  std::size_t count = 0;
  std::string failure{};  ///< Of a model, or with `error_kind` of the whole batch.
  std::optional<int> error_kind{};
  std::optional<std::size_t> skipped{};  ///< It is set in the last event of a batch that ran.
};

SPINNEY_FIELDS(BatchEvent, done, count, failure, error_kind, skipped)

/// The executable that is made from program/main.cpp.
[[nodiscard]] Bytes built_in_batch_program();

}  // namespace spinney
