#include "spinney/image/video_encoder.hpp"

#include <sys/socket.h>

#include <array>
#include <optional>

#include "core/fail.hpp"
#include "core/limits.hpp"
#include "core/system/child_process.hpp"
#include "core/system/read_file.hpp"
#include "image/animation.hpp"
#include "image/codecs.hpp"

namespace spinney {
namespace {

/// It reads descriptor 3 and writes 4. The count of threads is fixed, since the bytes depend on it.
std::vector<std::string> ffmpeg_arguments(Size size, double frames_per_second) {
  const std::string filters =
      "pad=ceil(iw/2)*2:ceil(ih/2)*2:color=white,scale=out_color_matrix=bt709,format=yuv420p";
  const std::vector<std::pair<std::string, std::string>> options = {
      {"-loglevel", "error"},
      {"-f", "rawvideo"},
      {"-pixel_format", "rgb0"},
      {"-video_size", fmt::format("{}x{}", size.width, size.height)},
      {"-framerate", fmt::format("{}", frames_per_second)},
      {"-i", "pipe:3"},
      {"-vf", filters},
      {"-colorspace", "bt709"},
      {"-color_primaries", "bt709"},
      {"-color_trc", "iec61966-2-1"},
      {"-crf", "18"},
      {"-threads", "4"},
      {"-movflags", "+faststart"},
      {"-f", "mp4"},
      {"-y", "/proc/self/fd/4"}};
  std::vector<std::string> arguments = {"-nostdin"};
  for (const auto& [name, value] : options) arguments.insert(arguments.end(), {name, value});
  return arguments;
}

SharedBytes content_of(const Descriptor& memory_file) {
  return read_file(fmt::format("/proc/self/fd/{}", memory_file.number()));
}

}  // namespace

struct VideoEncoder::Process {
  Size size;
  Descriptor messages{make_memory_file({})};
  Descriptor film{make_memory_file({})};
  Descriptor frames{-1};  ///< A socket, since writing to a broken pipe would raise SIGPIPE.
  std::optional<ChildProcess> ffmpeg{};
  std::size_t frame_count = 0;

  /// Lets it end, and throws its first message unless it has succeeded.
  void end() {
    frames.close();
    if (ffmpeg && ffmpeg->wait() == 0) return;
    const SharedBytes said = content_of(messages);
    const std::string_view text = as_text(said.bytes);
    fail(ErrorKind::system, "ffmpeg failed: {}", text.substr(0, text.find('\n')));
  }
};

VideoEncoder::VideoEncoder(Size size, double frames_per_second)
    : process_(std::make_unique<Process>()) {
  with_place("VideoEncoder", [&] {
    process_->size = limits::checked_picture_size(size.width, size.height);
    check_frame_rate(frames_per_second);
  });
  std::array<int, 2> ends = {-1, -1};
  check_call(::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) == 0);
  process_->frames.reset(ends[0]);
  const Descriptor its_end(ends[1]);
  process_->ffmpeg.emplace(
      "MP4 encoder", "ffmpeg", Bytes(), ffmpeg_arguments(size, frames_per_second),
      std::vector{process_->messages.number(), its_end.number(), process_->film.number()},
      STDERR_FILENO);
}

VideoEncoder::VideoEncoder(VideoEncoder&& other) noexcept = default;
VideoEncoder& VideoEncoder::operator=(VideoEncoder&& other) noexcept = default;
VideoEncoder::~VideoEncoder() = default;

void VideoEncoder::add(const Image& frame) {
  if (!process_->frames.is_open()) fail("VideoEncoder::add: the film has ended");
  with_place("VideoEncoder::add",
             [&] { check_next_frame(frame, process_->size, process_->frame_count); });
  const Image opaque = over_white(frame);
  for (Bytes rest = std::as_bytes(std::span(opaque.pixels)); !rest.empty();) {
    const ssize_t count = ::send(process_->frames.number(), rest.data(), rest.size(), MSG_NOSIGNAL);
    if (count < 0 && errno != EINTR) {
      process_->end();
      fail(ErrorKind::system, "ffmpeg ended before the film did");
    }
    if (count > 0) rest = rest.subspan(static_cast<std::size_t>(count));
  }
  ++process_->frame_count;
}

std::vector<std::byte> VideoEncoder::finish() {
  if (!process_->frames.is_open() || process_->frame_count == 0) {
    fail("VideoEncoder::finish: there are no frames");
  }
  process_->end();
  const SharedBytes file = content_of(process_->film);
  return {file.bytes.begin(), file.bytes.end()};
}

}  // namespace spinney
