// The CUDA runtime, with errors as exceptions and resources that free themselves.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <memory>
#include <new>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

#include "common/cuda/status.hpp"

namespace neurowordle::cuda {

struct OutOfMemory : std::bad_alloc {
  const char* what() const noexcept override { return "the GPU is out of memory"; }
};

inline void check(cudaError_t error) {
  if (error == cudaSuccess) return;
  cudaGetLastError();  // or it would stay on record
  if (error == cudaErrorMemoryAllocation) throw OutOfMemory();
  throw Error(cudaGetErrorString(error));
}

struct Grid {
  dim3 blocks;
  int threads;
  size_t shared_bytes = 0;
};

// The first thing that a kernel does if it is started by Stream::launch_early. It waits until the
// kernel before has finished, and lets the one after take up places as they fall free.
__device__ inline void take_turn() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait;" ::: "memory");
  asm volatile("griddepcontrol.launch_dependents;");
#endif
}

// The architecture that the running kernels were compiled for: 90 for sm_90. It is older than the
// GPU's own if the driver has had to compile them from PTX.
int compiled_architecture();

int multiprocessor_count();

// Waits until another library has finished writing its array. Refuses one that isn't on our GPU.
void await_producer(const void* array);

class Stream {
 public:
  enum Priority { kHigh = -1, kLow = 0 };  // the runtime's numbers

  explicit Stream(Priority priority = kHigh) {
    check(cudaStreamCreateWithPriority(&stream_, cudaStreamNonBlocking, priority));
    check(cudaEventCreateWithFlags(&mark_, cudaEventDisableTiming));
  }
  ~Stream() {
    cudaEventDestroy(mark_);
    cudaStreamDestroy(stream_);
  }
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;

  operator cudaStream_t() const { return stream_; }
  void wait() const { check(cudaStreamSynchronize(stream_)); }

  // What is queued here from now on comes after all that is queued on the other.
  void follow(const Stream& other) const {
    check(cudaEventRecord(other.mark_, other));
    check(cudaStreamWaitEvent(stream_, other.mark_));
  }

  // Host memory is pageable, so the runtime has taken its copy by the time this returns.
  template <typename T>
  void upload(const T* host, size_t count, T* device) const {
    check(cudaMemcpyAsync(device, host, count * sizeof(T), cudaMemcpyHostToDevice, stream_));
  }

  template <typename T>
  void download(const T* device, size_t count, T* host) const {
    check(cudaMemcpyAsync(host, device, count * sizeof(T), cudaMemcpyDeviceToHost, stream_));
    wait();
  }

  template <typename... Parameters, typename... Arguments>
  void launch(void (*kernel)(Parameters...), Grid grid, Arguments... arguments) const {
    start(kernel, grid, false, arguments...);
  }

  // From sm_90 on, this closes the gap after the kernel before. The kernel must take_turn().
  template <typename... Parameters, typename... Arguments>
  void launch_early(void (*kernel)(Parameters...), Grid grid, Arguments... arguments) const {
    start(kernel, grid, takes_turns_, arguments...);
  }

 private:
  template <typename... Parameters, typename... Arguments>
  void start(void (*kernel)(Parameters...), Grid grid, bool early, Arguments... arguments) const {
    if (grid.shared_bytes > 0) {
      check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                 grid.shared_bytes));
    }
    cudaLaunchAttribute overlap{.id = cudaLaunchAttributeProgrammaticStreamSerialization};
    overlap.val.programmaticStreamSerializationAllowed = true;
    const cudaLaunchConfig_t launch{grid.blocks, dim3(grid.threads), grid.shared_bytes,
                                    stream_,     &overlap,           early};
    check(cudaLaunchKernelEx(&launch, kernel, arguments...));
  }

  cudaStream_t stream_;
  cudaEvent_t mark_;
  const bool takes_turns_ = compiled_architecture() >= 90;
};

// Device memory that only grows. Growing drops the contents.
template <typename T>
class DeviceBuffer {
 public:
  T* data() const { return values_.get(); }

  T* reserve(size_t count) {
    if (count > capacity_) {
      values_.reset();
      capacity_ = 0;
      T* values;
      check(cudaMalloc(&values, count * sizeof(T)));
      values_.reset(values);
      capacity_ = count;
    }
    return data();
  }

  T* assign(std::span<const T> host, const Stream& stream) {
    stream.upload(host.data(), host.size(), reserve(host.size()));
    return data();
  }

 private:
  struct Free {
    void operator()(T* values) const { cudaFree(values); }
  };

  std::unique_ptr<T, Free> values_;
  size_t capacity_ = 0;
};

// Sends several small arrays in one copy, since a copy costs more than its bytes.
class Parcel {
 public:
  // Returns where each array lies on the device, until the next call.
  template <typename... T>
  std::tuple<const T*...> send(const Stream& stream, std::span<const T>... arrays) {
    packed_.resize((chunks_of(arrays) + ...));
    uint4* device = sent_.reserve(packed_.size());
    size_t offset = 0;
    const auto pack = [&]<typename Value>(std::span<const Value> array) {
      std::ranges::copy(std::as_bytes(array),
                        reinterpret_cast<std::byte*>(packed_.data() + offset));
      return reinterpret_cast<const Value*>(device +
                                            std::exchange(offset, offset + chunks_of(array)));
    };
    const std::tuple<const T*...> places{pack(arrays)...};
    stream.upload(packed_.data(), packed_.size(), device);
    return places;
  }

 private:
  static size_t chunks_of(auto array) {
    return (array.size_bytes() + sizeof(uint4) - 1) / sizeof(uint4);
  }

  std::vector<uint4> packed_;
  DeviceBuffer<uint4> sent_;
};

}  // namespace neurowordle::cuda
