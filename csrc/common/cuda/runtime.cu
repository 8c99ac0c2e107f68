#include "common/cuda/runtime.cuh"

#include <map>
#include <mutex>

namespace neurowordle::cuda {
namespace {

constexpr int kOldestArchitecture = 75;

// Has attributes only on a GPU that this build has code for.
__global__ void probe_kernel() {}

cudaDeviceProp device_properties() {
  int device;
  cudaDeviceProp properties;
  check(cudaGetDevice(&device));
  check(cudaGetDeviceProperties(&properties, device));
  return properties;
}

}  // namespace

int multiprocessor_count() { return device_properties().multiProcessorCount; }

int compiled_architecture() {
  cudaFuncAttributes attributes;
  check(cudaFuncGetAttributes(&attributes, probe_kernel));
  return attributes.ptxVersion;
}

void allow_shared(const void* kernel, size_t bytes) {
  // Asking the driver anew would add half to the cost of a launch.
  static std::mutex mutex;
  static std::map<std::pair<int, const void*>, size_t> allowed;
  int device;
  check(cudaGetDevice(&device));
  const std::scoped_lock lock(mutex);
  size_t& most = allowed[{device, kernel}];
  if (bytes <= most) return;
  check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, int(bytes)));
  most = bytes;
}

Status status() {
  const auto unusable = [](const std::string& problem) {
    cudaGetLastError();
    return Status{"", problem};
  };
  int count = 0;
  if (const cudaError_t error = cudaGetDeviceCount(&count)) {
    int driver = 0;
    cudaDriverGetVersion(&driver);
    return unusable(driver == 0 ? "there is no NVIDIA driver" : cudaGetErrorString(error));
  }
  const cudaDeviceProp properties = device_properties();
  const std::string name = properties.name;
  if (10 * properties.major + properties.minor < kOldestArchitecture)
    return unusable("the " + name + " is older than sm_75");
  cudaFuncAttributes attributes;
  if (const cudaError_t error = cudaFuncGetAttributes(&attributes, probe_kernel)) {
    return unusable("the " + name + " can't be started: " + cudaGetErrorString(error));
  }
  return {name, ""};
}

size_t free_bytes() {
  size_t free, total;
  check(cudaMemGetInfo(&free, &total));
  return free;
}

void await_producer(const void* array) {
  int device;
  cudaPointerAttributes attributes;
  check(cudaGetDevice(&device));
  check(cudaPointerGetAttributes(&attributes, array));
  require(attributes.type != cudaMemoryTypeUnregistered && attributes.device == device,
          "the array is not on the population's GPU");
  check(cudaDeviceSynchronize());  // the array's stream is unknown
}

}  // namespace neurowordle::cuda
