#include "population/cuda/backend.hpp"

#include "population/cuda/breed.cuh"
#include "population/cuda/evaluator.cuh"
#include "population/cuda/exchange.cuh"

namespace neurowordle::cuda {
namespace {

class CudaBackend final : public Backend {
 public:
  explicit CudaBackend(const PopulationSpec& spec)
      : genome_size_(spec.genome_size()),
        genomes_{memory_.reserve(spec.size * spec.slot_size()), spec.slot_size()},
        evaluator_(spec, genomes_, multiprocessor_count(), stream_) {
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
    stream_.download(add_up(slots, weights), sums.size(), sums.data());
  }

  void write_moments(std::span<const Moments> moments) override {
    moments_.assign(moments, stream_);
  }

  void read_moments(std::span<Moments> moments) override {
    stream_.download(moments_.data(), moments.size(), moments.data());
  }

  void descend(int centre, std::span<const int32_t> slots, std::span<const float> weights,
               const AdamWStep& step) override {
    cuda::descend(step, add_up(slots, weights), genome_size_, moments_.data(), genome_in(centre),
                  stream_);
  }

  void evaluate(const Evaluation& request, const CourseTable& courses,
                const Outputs& outputs) override {
    evaluator_.evaluate(request, courses, outputs);
  }

 private:
  Half* genome_in(int slot) const { return genomes_.genes + slot * genomes_.size; }

  const float* add_up(std::span<const int32_t> slots, std::span<const float> weights) {
    const auto [sent_slots, sent_weights] = parcel_.send(stream_, slots, weights);
    cuda::combine(genomes_, sent_slots, sent_weights, int(slots.size()),
                  sums_.reserve(genomes_.size), stream_);
    return sums_.data();
  }

  const int genome_size_;
  Stream stream_;
  DeviceBuffer<Half> memory_;
  const Slots genomes_;
  Evaluator evaluator_;
  Parcel parcel_;
  DeviceBuffer<int32_t> faulty_;
  DeviceBuffer<float> sums_;
  DeviceBuffer<Moments> moments_;
};

}  // namespace

size_t workspace_bytes(int genomes, int games, int action_count, bool shares_tail) {
  return Evaluator::workspace_bytes(genomes, games, action_count, shares_tail);
}

std::unique_ptr<Backend> make_backend(const PopulationSpec& spec) {
  require_gpu();
  return std::make_unique<CudaBackend>(spec);
}

}  // namespace neurowordle::cuda
