// The only code that links OpenEXR. image/exr_bridge.hpp says why.

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfIO.h>
#include <ImfInputFile.h>
#include <ImfOutputFile.h>
#include <ImfRgbaFile.h>

#include <IexBaseExc.h>
#include <algorithm>
#include <vector>

#include "image/exr_bridge.hpp"

namespace spinney {
namespace {

constexpr int no_threads = 0;

class SourceStream final : public Imf::IStream {
 public:
  explicit SourceStream(const ExrSource& source)
      : Imf::IStream(""), file_(as_text(source.file)), headers_(as_text(source.headers)) {}

  bool read(char* target, int count) override {
    const auto length = static_cast<std::size_t>(count);
    if (position_ > file_.size() || length > file_.size() - position_) {
      throw Iex::InputExc("it is truncated");
    }
    file_.copy(target, length, position_);
    if (position_ < headers_.size()) headers_.copy(target, length, position_);
    position_ += length;
    return position_ < file_.size();
  }
  std::uint64_t tellg() override { return position_; }
  void seekg(std::uint64_t position) override { position_ = position; }

 private:
  std::string_view file_;
  std::string_view headers_;
  std::uint64_t position_ = 0;
};

Imath::Box2i band_of(const Imath::Box2i& window, int top, int count) {
  return {{window.min.x, window.min.y + top}, {window.max.x, window.min.y + top + count - 1}};
}

class ChannelReader final : public ExrReader {
 public:
  explicit ChannelReader(const ExrSource& source)
      : names_(source.channels), stream_(source), file_(stream_, no_threads) {}

  void read_rows(int top, int count, float* pixels) override {
    const Imath::Box2i band = band_of(file_.header().dataWindow(), top, count);
    Imf::FrameBuffer slices;
    for (std::size_t i = 0; i < names_.size(); ++i) {
      if (names_[i].empty()) continue;
      slices.insert(names_[i], Imf::Slice::Make(Imf::FLOAT, pixels + i, band, 4 * sizeof(float)));
    }
    file_.setFrameBuffer(slices);
    file_.readPixels(band.min.y, band.max.y);
  }

 private:
  std::array<std::string, 4> names_;
  SourceStream stream_;
  Imf::InputFile file_;
};

/// Luminance and chroma are written only as halves, so nothing is lost on this way.
class ChromaReader final : public ExrReader {
 public:
  explicit ChromaReader(const ExrSource& source) : stream_(source), file_(stream_, no_threads) {}

  void read_rows(int top, int count, float* pixels) override {
    const Imath::Box2i band = band_of(file_.dataWindow(), top, count);
    const std::size_t width = static_cast<std::size_t>(band.size().x) + 1;
    std::vector<Imf::Rgba> halves(width * static_cast<std::size_t>(count));
    file_.setFrameBuffer(Imf::ComputeBasePointer(halves.data(), band), 1, width);
    file_.readPixels(band.min.y, band.max.y);
    for (const Imf::Rgba& pixel : halves) {
      for (const float value : {pixel.r, pixel.g, pixel.b, pixel.a}) *pixels++ = value;
    }
  }

 private:
  SourceStream stream_;
  Imf::RgbaInputFile file_;
};

class SinkStream final : public Imf::OStream {
 public:
  explicit SinkStream(std::vector<std::byte>& file) : Imf::OStream(""), file_(file) {}

  void write(const char* source, int count) override {
    const Bytes bytes = as_bytes({source, static_cast<std::size_t>(count)});
    file_.resize(std::max(file_.size(), position_ + bytes.size()));
    std::ranges::copy(bytes, file_.data() + position_);
    position_ += bytes.size();
  }
  std::uint64_t tellp() override { return position_; }
  void seekp(std::uint64_t position) override { position_ = position; }

 private:
  std::vector<std::byte>& file_;
  std::size_t position_ = 0;
};

}  // namespace

void spinney_write_exr(const ExrPicture& picture, std::vector<std::byte>& file) {
  constexpr std::size_t value_size = 4;
  const Imf::PixelType type = picture.holds_integers ? Imf::UINT : Imf::FLOAT;
  Imf::Header header(picture.width, picture.height);
  Imf::FrameBuffer slices;
  for (std::size_t i = 0; i < picture.channels.size(); ++i) {
    const std::string name(1, picture.channels[i]);
    header.channels().insert(name, Imf::Channel(type));
    slices.insert(name, Imf::Slice::Make(type, &picture.pixels[i * value_size], header.dataWindow(),
                                         picture.channels.size() * value_size));
  }
  SinkStream stream(file);
  Imf::OutputFile output(stream, header, no_threads);
  output.setFrameBuffer(slices);
  output.writePixels(picture.height);
}

ExrReader* spinney_open_exr(const ExrSource& source) {
  if (source.has_chroma) return new ChromaReader(source);
  return new ChannelReader(source);
}

}  // namespace spinney
