#include "support/harness.hpp"

#include <algorithm>
#include <cstdlib>
#include <iostream>

#include "common/cuda/status.hpp"
#include "common/simd.hpp"

namespace neurowordle::test {
namespace {

constexpr int kSkipped = 77;

std::vector<std::pair<std::string, void (*)()>>& tests() {
  static std::vector<std::pair<std::string, void (*)()>> all;
  return all;
}

Device chosen_device{.threads = 2};

// Returns an exit status if the tests can't run on this device, and 0 if they can.
int choose_device(const std::string& name) {
  if (name != "cuda") {
    chosen_device.simd = name;
    if (std::ranges::count(simd_levels(), name) > 0) return 0;
    std::cout << "skipped: this processor has no " << name << "\n";
    return kSkipped;
  }
  chosen_device.cuda = true;
  const cuda::Status gpu = cuda::status();
  if (gpu.usable()) return 0;
  const char* demand = std::getenv("NEUROWORDLE_REQUIRE_GPU");
  const bool demanded = demand && std::string(demand) == "1";
  std::cout << (demanded ? "a GPU is demanded, but " : "skipped: ") << gpu.problem << "\n";
  return demanded ? EXIT_FAILURE : kSkipped;
}

int run(const std::vector<std::string>& names) {
  int passed = 0, failed = 0;
  for (const auto& [name, body] : tests()) {
    if (!names.empty() && std::ranges::count(names, name) == 0) continue;
    try {
      body();
      std::cout << "ok    " << name << std::endl;
      ++passed;
    } catch (const std::exception& error) {
      std::cout << "FAIL  " << name << ": " << error.what() << std::endl;
      ++failed;
    }
  }
  return passed > 0 && failed == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

}  // namespace

bool add_test(const char* name, void (*body)()) {
  tests().emplace_back(name, body);
  return true;
}

const Device& device() { return chosen_device; }

}  // namespace neurowordle::test

int main(int count, char** arguments) {
  using namespace neurowordle::test;
  if (count == 1) return run({});
  if (const int status = choose_device(arguments[1])) return status;
  return run({arguments + 2, arguments + count});
}
