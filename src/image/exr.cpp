// Chooses the channels of an OpenEXR file that make its picture, and has the library read and write
// them.

#include <algorithm>
#include <memory>
#include <new>
#include <set>

#include "core/system/child_process.hpp"
#include "core/system/shared_library.hpp"
#include "image/chunk_limit.hpp"
#include "image/codecs.hpp"
#include "image/exr_bridge.hpp"
#include "image/exr_chunks.hpp"
#include "image/float_texels.hpp"

namespace spinney {

Bytes built_in_exr_bridge();

namespace {

struct ExrLibrary {
  SharedLibrary openexr{SPINNEY_OPENEXR_SONAME, "EXR pictures"};
  /// The file stays open, since the loader would take another of the same name for this one.
  std::string path = fmt::format("/proc/self/fd/{}", make_memory_file(built_in_exr_bridge()));
  SharedLibrary bridge{path.c_str(), "EXR pictures"};
  Symbol<decltype(spinney_open_exr)> open{bridge, "spinney_open_exr"};
  Symbol<decltype(spinney_write_exr)> write{bridge, "spinney_write_exr"};
};

const ExrLibrary& exr_library() {
  static const ExrLibrary library;
  return library;
}

/// The prefixes of the channels' names, the most likely picture first.
std::vector<std::string> exr_layers(const std::set<std::string>& names) {
  std::vector<std::string> layers = {""};
  std::vector<std::string> others;
  for (const std::string& name : names) {
    const std::string layer = name.substr(0, name.rfind('.') + 1);
    // That is Blender's name for the finished picture.
    (layer.ends_with("Combined.") ? layers : others).push_back(layer);
  }
  layers.insert(layers.end(), others.begin(), others.end());
  return layers;
}

/// Grey is read into red alone.
void choose_exr_channels(const std::vector<ExrChannel>& channels, ExrSource& source) {
  std::set<std::string> names;
  for (const ExrChannel& channel : channels) names.insert(channel.name);
  for (const std::string& layer : exr_layers(names)) {
    const auto find = [&](std::initializer_list<const char*> spellings) {
      for (const char* spelling : spellings) {
        if (names.contains(layer + spelling)) return layer + spelling;
      }
      return std::string();
    };
    const std::string alpha = find({"A", "a", "alpha"});
    source.channels = {find({"R", "r", "red"}), find({"G", "g", "green"}), find({"B", "b", "blue"}),
                       alpha};
    const auto& [red, green, blue, unused] = source.channels;
    if (names.size() > 1 && !(red.empty() && green.empty() && blue.empty())) return;
    source.channels = {find({"X"}), find({"Y"}), find({"Z"}), alpha};
    if (!red.empty() && !green.empty()) return;
    source.channels = {find({"Y", "y"}), "", "", alpha};
    if (!red.empty()) {
      source.has_chroma = layer.empty() && !find({"RY", "BY"}).empty();
      return;
    }
  }
  source.channels = {channels.front().name};
}

/// The library's messages repeat the file's name, which is empty, before the cause.
std::string_view exr_cause(std::string_view message) {
  constexpr std::string_view name = "\"\". ";
  const std::size_t place = message.rfind(name);
  return place == std::string_view::npos ? message : message.substr(place + name.size());
}

template <class Work>
void with_exr_errors(const Work& work) {
  try {
    work();
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const std::exception& error) {
    fail("{}", exr_cause(error.what()));
  }
}

/// `convert` takes a colour, which OpenEXR has multiplied by alpha, and the alpha.
template <class Value>
Raster<Value> read_exr_pixels(Bytes bytes, int longest_side, Value (*convert)(const Vec4&)) {
  constexpr int band_rows = 16;
  const ExrHeader header = read_exr_header(bytes, longest_side);
  const Size size = header.size;
  check_chunk(header.buffer_bytes, size, sizeof(Value));
  check_exr_chunks(bytes, header);
  ExrSource source{bytes, header.checked_bytes, {}};
  choose_exr_channels(header.channels, source);
  const bool is_grey =
      !source.has_chroma && source.channels[1].empty() && source.channels[2].empty();

  const ExrLibrary& library = exr_library();
  std::unique_ptr<ExrReader> reader;
  with_exr_errors([&] { reader.reset(library.open.call(source)); });
  // It grows with what is read, so a file that only claims to be large costs little.
  Raster<Value> image(size, {});
  image.pixels.reserve(size.area());
  std::vector<Vec4> band;
  for (int top = 0; top < size.height; top += band_rows) {
    cancellation_point();
    const int count = std::min(band_rows, size.height - top);
    band.resize(size.index(0, count), Vec4(0, 0, 0, 1));
    with_exr_errors([&] { reader->read_rows(top, count, &band[0].r); });
    for (const Vec4& texel : band) {
      image.pixels.push_back(convert(is_grey ? Vec4(Vec3(texel.r), texel.a) : texel));
    }
  }
  return image;
}

template <class Value>
Raster<Value> read_exr(Bytes bytes, int longest_side, Value (*convert)(const Vec4&)) {
  return with_place("the EXR picture cannot be read",
                    [&] { return read_exr_pixels(bytes, longest_side, convert); });
}

Pixel to_straight_srgb(const Vec4& texel) { return srgb_pixel(with_straight_alpha(texel)); }

}  // namespace

HdrImage decode_exr(Bytes bytes, int longest_side) {
  return read_exr(bytes, longest_side, without_alpha);
}

std::vector<std::byte> encode_exr(Size size, Bytes pixels, std::string_view channels,
                                  bool holds_integers) {
  const ExrLibrary& library = exr_library();
  std::vector<std::byte> file;
  with_exr_errors([&] {
    library.write.call({size.width, size.height, pixels, channels, holds_integers}, file);
  });
  return file;
}

Image decode_exr_as_srgb(Bytes bytes, int longest_side) {
  return read_exr(bytes, longest_side, to_straight_srgb);
}

}  // namespace spinney
