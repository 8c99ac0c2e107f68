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

// 13000 is "13.0".
std::string version_text(int version) {
  return std::to_string(version / 1000) + "." + std::to_string(version % 1000 / 10);
}

// Why the runtime could not count the GPUs, and what to do about it.
std::string driver_problem(cudaError_t error) {
  int driver = 0;
  cudaDriverGetVersion(&driver);
  if (driver == 0) return "there is no NVIDIA driver";
  if (error == cudaErrorInsufficientDriver) {
    return "the driver supports CUDA " + version_text(driver) + ", and this build needs " +
           version_text(CUDART_VERSION) +
           ". Update the driver, or install neurowordle again with an nvcc as old as the driver";
  }
  if (error == cudaErrorNoDevice)
    return "the driver offers no GPU to this process. See whether CUDA_VISIBLE_DEVICES hides it";
  return cudaGetErrorString(error) + std::string(". After a driver update, restart the machine");
}

// Why a GPU could not load this build's code, and what to do about it.
std::string start_problem(cudaError_t error) {
  if (error == cudaErrorNoKernelImageForDevice || error == cudaErrorInvalidDeviceFunction) {
    return "this build is for other GPUs. Install neurowordle again on this machine, or with "
           "CUDAARCHS=all";
  }
  if (error == cudaErrorUnsupportedPtxVersion) {
    return "this build is for other GPUs, and the driver is too old to adapt it. Install "
           "neurowordle again on this machine, or update the driver";
  }
  return cudaGetErrorString(error) + std::string(". See in nvidia-smi whether the GPU is in use");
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
  if (const cudaError_t error = cudaGetDeviceCount(&count)) return unusable(driver_problem(error));
  const cudaDeviceProp properties = device_properties();
  const std::string name = properties.name;
  if (10 * properties.major + properties.minor < kOldestArchitecture)
    return unusable("the " + name + " is older than sm_75. It takes a T4, an RTX 20 or newer");
  cudaFuncAttributes attributes;
  if (const cudaError_t error = cudaFuncGetAttributes(&attributes, probe_kernel)) {
    return unusable("the " + name + " can't be started: " + start_problem(error));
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
