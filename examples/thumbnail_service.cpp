// Draws strangers' models from memory, on several threads. The files that are named on the command
// line stand in for uploads, and each gets NAME.png in the working folder.

#include <atomic>
#include <cstdio>
#include <fstream>
#include <iterator>
#include <spinney/spinney.hpp>
#include <thread>

using namespace spinney;

namespace {

/// Returns a PNG, or throws. All that it takes is freed when it returns.
std::vector<std::byte> make_thumbnail(Engine& engine, const ModelBytes& upload) {
  const LoadOptions strict = {.threads = 1,

                              .limits = {.vertices = 2'000'000,
                                         .instances = 10'000,
                                         .picture_side = 4096,
                                         .texels = 1 << 26,
                                         .time = 10_s,
                                         .memory_bytes = 1 << 30}};
  Assets assets;
  Scene scene;
  instantiate(scene, assets, load_model(upload, strict), {.lights = false, .fog = false});
  if (triangle_count(scene, assets) > 20'000'000) throw Error(upload.name + ": it is too large");
  return encode_image(engine.render(scene, assets, {.size = {256, 256}}), ImageFormat::png);
}

void serve(Engine& engine, const std::filesystem::path& path) {
  std::ifstream request(path, std::ios::binary);
  const std::string body(std::istreambuf_iterator<char>(request), {});
  const std::string name = path.filename();
  const std::vector<std::byte> png = make_thumbnail(engine, {std::as_bytes(std::span(body)), name});
  std::ofstream reply(name + ".png", std::ios::binary);
  reply.write(reinterpret_cast<const char*>(png.data()), std::ssize(png));
  if (!reply.flush()) throw Error(name + ".png: it cannot be written");
}

}  // namespace

int main(int count, char** arguments) {
  std::atomic<int> next = 1;
  std::atomic<bool> has_failed = false;
  const auto work = [&] {
    Engine engine({.threads = 1});
    for (int upload = next++; upload < count; upload = next++) {
      try {
        serve(engine, arguments[upload]);
      } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        has_failed = true;
      }
    }
  };
  std::vector<std::thread> workers(4);
  for (std::thread& worker : workers) worker = std::thread(work);
  for (std::thread& worker : workers) worker.join();
  return has_failed ? 1 : 0;
}
