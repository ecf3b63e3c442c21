// Calls into each of the optional libraries.

#include <spinney/physics/physics.hpp>
#include <spinney/spinney.hpp>
#include <spinney/vulkan/vulkan.hpp>
#include <spinney/window/presenter.hpp>

int main() {
  spinney::Scene scene;
  const spinney::Physics physics(scene);
  if (spinney::list_vulkan_devices().empty()) return 1;
  try {
    const spinney::Presenter presenter(nullptr);
    return 1;
  } catch (const spinney::Error&) {
    return 0;
  }
}
