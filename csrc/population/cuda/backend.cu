#include "population/cuda/backend.hpp"

#include "common/require.hpp"
#include "population/cuda/breed.cuh"
#include "population/cuda/evaluator.cuh"
#include "population/cuda/exchange.cuh"

namespace neurowordle::cuda {
namespace {

constexpr int kOldestArchitecture = 8;

// Has attributes only on a GPU that this build has code for.
__global__ void probe_kernel() {}

cudaDeviceProp device_properties() {
  int device;
  cudaDeviceProp properties;
  check(cudaGetDevice(&device));
  check(cudaGetDeviceProperties(&properties, device));
  return properties;
}

class CudaBackend final : public Backend {
 public:
  explicit CudaBackend(const PopulationSpec& spec)
      : genome_size_(spec.genome_size()),
        genomes_{memory_.reserve(spec.size * spec.slot_size()), spec.slot_size()},
        evaluator_(spec, genomes_, device_properties().multiProcessorCount, stream_) {
    check(cudaMemsetAsync(genomes_.genes, 0, spec.size * spec.slot_size() * sizeof(Half), stream_));
  }

  void write(int slot, const Half* genome) override {
    stream_.upload(genome, genome_size_, genome_in(slot));
    stream_.wait();
  }

  std::vector<int32_t> write(std::span<const int32_t> slots, const DeviceArray& array) override {
    await_producer(array.values);
    std::vector<int32_t> faulty(slots.size());
    copy_in(array, genome_size_, std::get<0>(parcel_.send(stream_, slots)), int(slots.size()),
            genomes_, faulty_.reserve(slots.size()), stream_);
    stream_.download(faulty_.data(), faulty.size(), faulty.data());
    return faulty;
  }

  void read(int slot, Half* genome) override {
    stream_.download(genome_in(slot), genome_size_, genome);
  }

  void breed(const BreedingPlan& plan) override { cuda::breed(plan, genomes_, parcel_, stream_); }

  void combine(std::span<const int32_t> slots, std::span<const float> weights,
               std::span<float> sums) override {
    const auto [sent_slots, sent_weights] = parcel_.send(stream_, slots, weights);
    cuda::combine(genomes_, sent_slots, sent_weights, int(slots.size()), sums_.reserve(sums.size()),
                  stream_);
    stream_.download(sums_.data(), sums.size(), sums.data());
  }

  void evaluate(const Evaluation& request, std::span<const Guess> openers,
                std::span<GenomeResult> results, std::span<GameRecord> games) override {
    evaluator_.evaluate(request, openers, results, games);
  }

 private:
  Half* genome_in(int slot) const { return genomes_.genes + slot * genomes_.size; }

  const int genome_size_;
  Stream stream_;
  DeviceBuffer<Half> memory_;
  const Slots genomes_;
  Evaluator evaluator_;
  Parcel parcel_;
  DeviceBuffer<int32_t> faulty_;
  DeviceBuffer<float> sums_;
};

}  // namespace

int compiled_architecture() {
  cudaFuncAttributes attributes;
  check(cudaFuncGetAttributes(&attributes, probe_kernel));
  return attributes.ptxVersion;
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
  if (properties.major < kOldestArchitecture)
    return unusable("the " + name + " is older than sm_80");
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

size_t workspace_bytes(int genomes, int games, int action_count, bool shares_tail) {
  return Evaluator::workspace_bytes(genomes, games, action_count, shares_tail);
}

std::unique_ptr<Backend> make_backend(const PopulationSpec& spec) {
  const Status gpu = status();
  require(gpu.usable(), "no GPU can be used: ", gpu.problem);
  return std::make_unique<CudaBackend>(spec);
}

}  // namespace neurowordle::cuda
