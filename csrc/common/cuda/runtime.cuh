// The CUDA runtime, with errors as exceptions and resources that free themselves.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <memory>
#include <new>
#include <span>
#include <tuple>
#include <type_traits>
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

// The first thing that a kernel does if it is started by Queue::launch_early. It waits until the
// kernel before has finished, and lets the one after take up places as they fall free, unless
// another stream could use them: there they would only wait.
__device__ inline void take_turn(bool is_alone) {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait;" ::: "memory");
  if (is_alone) asm volatile("griddepcontrol.launch_dependents;");
#endif
}

// Asks for the 32 bytes at an address, which will be read soon.
__device__ inline void prefetch(const void* address) {
  asm volatile("prefetch.global.L1 [%0];" ::"l"(address));
}

// The architecture that the running kernels were compiled for: 90 for sm_90. It is older than the
// GPU's own if the driver has had to compile them from PTX.
int compiled_architecture();
constexpr int kHopper = 90;

int multiprocessor_count();

// A __device__ constant, as the architecture that is running has it.
template <typename T>
T read_constant(const T& symbol) {
  T value;
  check(cudaMemcpyFromSymbol(&value, symbol, sizeof value));
  return value;
}

// Waits until another library has finished writing its array. Refuses one that isn't on our GPU.
void await_producer(const void* array);

// Lets a kernel have at least so much dynamic shared memory.
void allow_shared(const void* kernel, size_t bytes);

// A point in a stream's queue.
class Event {
 public:
  Event() { check(cudaEventCreateWithFlags(&event_, cudaEventDisableTiming)); }
  ~Event() { cudaEventDestroy(event_); }
  Event(const Event&) = delete;
  Event& operator=(const Event&) = delete;

  operator cudaEvent_t() const { return event_; }
  void record(cudaStream_t stream) const { check(cudaEventRecord(event_, stream)); }
  void wait() const { check(cudaEventSynchronize(event_)); }

 private:
  cudaEvent_t event_;
};

// Takes kernels that are to run one after another: a Stream, or a Chain of graph.cuh.
class Queue {
 public:
  template <typename... Parameters>
  void launch(void (*kernel)(Parameters...), Grid grid,
              const std::type_identity_t<Parameters>&... arguments) const {
    start(reinterpret_cast<const void*>(kernel), grid, false, {&arguments...});
  }

  // From sm_90 on, this closes the gap after the kernel before. The kernel must take_turn().
  template <typename... Parameters>
  void launch_early(void (*kernel)(Parameters...), Grid grid,
                    const std::type_identity_t<Parameters>&... arguments) const {
    start(reinterpret_cast<const void*>(kernel), grid, takes_turns_, {&arguments...});
  }

 protected:
  struct Launch {
    const void* kernel;
    Grid grid;
    bool is_early;
    void** arguments;
  };

  ~Queue() = default;

 private:
  virtual void add(const Launch& launch) const = 0;

  void start(const void* kernel, Grid grid, bool is_early,
             std::initializer_list<const void*> arguments) const {
    if (grid.shared_bytes > 0) allow_shared(kernel, grid.shared_bytes);
    add({kernel, grid, is_early, const_cast<void**>(arguments.begin())});
  }

  const bool takes_turns_ = compiled_architecture() >= kHopper;
};

class Stream final : public Queue {
 public:
  Stream() { check(cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking)); }
  ~Stream() { cudaStreamDestroy(stream_); }
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;

  operator cudaStream_t() const { return stream_; }
  void wait() const { check(cudaStreamSynchronize(stream_)); }

  // What is queued here from now on comes after all that is queued on the other.
  void follow(const Stream& other) const {
    other.mark_.record(other);
    follow(other.mark_);
  }
  void follow(const Event& event) const { check(cudaStreamWaitEvent(stream_, event)); }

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

 private:
  void add(const Launch& launch) const override {
    cudaLaunchAttribute overlap{.id = cudaLaunchAttributeProgrammaticStreamSerialization};
    overlap.val.programmaticStreamSerializationAllowed = true;
    const Grid& grid = launch.grid;
    const cudaLaunchConfig_t config{grid.blocks, dim3(grid.threads), grid.shared_bytes,
                                    stream_,     &overlap,           launch.is_early};
    check(cudaLaunchKernelExC(&config, launch.kernel, launch.arguments));
  }

  cudaStream_t stream_;
  Event mark_;
};

// Memory that only grows. Growing drops the contents.
template <typename T, bool IsOnHost>
class Buffer {
 public:
  T* data() const { return values_.get(); }

  T* reserve(size_t count) {
    if (count > capacity_) {
      values_.reset();
      capacity_ = 0;
      T* values;
      check(IsOnHost ? cudaMallocHost(&values, count * sizeof(T))
                     : cudaMalloc(&values, count * sizeof(T)));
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
    void operator()(T* values) const { IsOnHost ? cudaFreeHost(values) : cudaFree(values); }
  };

  std::unique_ptr<T, Free> values_;
  size_t capacity_ = 0;
};

template <typename T>
using DeviceBuffer = Buffer<T, false>;

// Host memory that kernels can write, which spares a small result the wait for a copy.
template <typename T>
using HostBuffer = Buffer<T, true>;

// Sends several small arrays in one copy, since a copy costs more than its bytes.
class Parcel {
 public:
  // Returns where each array lies on the device, until the next call.
  template <typename... T>
  std::tuple<const T*...> send(const Stream& stream, std::span<const T>... arrays) {
    packed_.resize((chunks_of(arrays) + ...));
    uint4* device = sent_.reserve((packed_.size() / kGrowth + 1) * kGrowth);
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
  // Arrays that vary a little keep their address, which a graph may hold.
  static constexpr size_t kGrowth = 4096;  // chunks

  static size_t chunks_of(auto array) {
    return (array.size_bytes() + sizeof(uint4) - 1) / sizeof(uint4);
  }

  std::vector<uint4> packed_;
  DeviceBuffer<uint4> sent_;
};

// A Parcel whose copy does not queue behind the stream's kernels, where it would hold up the next
// by several microseconds. Two buffers take turns, since those kernels may still read the last.
class ExpressParcel {
 public:
  template <typename... T>
  std::tuple<const T*...> send(const Stream& stream, std::span<const T>... arrays) {
    is_free_[turn_].record(stream);
    turn_ = 1 - turn_;
    copies_.follow(is_free_[turn_]);
    const auto places = parcels_[turn_].send(copies_, arrays...);
    stream.follow(copies_);
    return places;
  }

 private:
  Stream copies_;
  Parcel parcels_[2];
  Event is_free_[2];
  int turn_ = 0;
};

}  // namespace neurowordle::cuda
