#include "population/cuda/backend.hpp"

#include "population/cuda/breed.cuh"
#include "population/cuda/evaluator.cuh"
#include "population/cuda/exchange.cuh"
#include "population/cuda/grader.cuh"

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

  // A kernel that is still queued may write to the host's buffers.
  ~CudaBackend() override { cudaStreamSynchronize(stream_); }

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

  void breed(const BreedingPlan& plan) override {
    cuda::breed(send(plan, plans_, stream_), genomes_, stream_);
  }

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
    cuda::descend(step, add_up(slots, weights), genome_size_, moments_.data(), moments_.data(),
                  genome_in(centre), stream_);
  }

  void evaluate(const Evaluation& request, const CourseTable& courses,
                const Outputs& outputs) override {
    evaluator_.finish(evaluator_.start(request, courses, outputs), outputs.results);
  }

  int start(const Evaluation& request, const CourseTable& courses) override {
    return evaluator_.start(request, courses, {});
  }

  void finish(int tray, std::span<GenomeResult> results) override {
    evaluator_.finish(tray, results);
  }

  void breed_by_rank(const BreedingPlan& plan, const Grading& grading,
                     std::span<const int32_t> genomes) override {
    SentPlan sent = send(plan, plans_, stream_);
    sent.parents = grader_.rank(grading, evaluator_.results(), genomes, sent.parents,
                                int(plan.parents.size()), stream_);
    cuda::breed(sent, genomes_, stream_);
  }

  void read_ranking(std::span<int32_t> slots) override { grader_.read_ranking(slots); }

  void breed_after_step(const BreedingPlan& plan, const Grading& grading,
                        std::span<const int32_t> genomes, const AdamWStep& step) override {
    const SentPlan sent = send(plan, plans_, stream_);
    const auto [slots, weights] = grader_.weigh(grading, evaluator_.results(), genomes, stream_);
    cuda::descend(step, add_up(slots, weights, int(genomes.size())), genome_size_, moments_.data(),
                  trial_moments_.reserve(genome_size_), genome_in(plan.parents[0]), stream_);
    cuda::breed(sent, genomes_, stream_);
  }

  void read_weights(std::span<float> weights) override { grader_.read_weights(weights); }

  void adopt_step(int trial_centre, int centre) override {
    std::swap(moments_, trial_moments_);
    check(cudaMemcpyAsync(genome_in(centre), genome_in(trial_centre), genome_size_ * sizeof(Half),
                          cudaMemcpyDeviceToDevice, stream_));
  }

 private:
  Half* genome_in(int slot) const { return genomes_.genes + slot * genomes_.size; }

  const float* add_up(std::span<const int32_t> slots, std::span<const float> weights) {
    const auto [sent_slots, sent_weights] = parcel_.send(stream_, slots, weights);
    return add_up(sent_slots, sent_weights, int(slots.size()));
  }

  // The same, from arrays on the device.
  const float* add_up(const int32_t* slots, const float* weights, int count) {
    cuda::combine(genomes_, slots, weights, count, sums_.reserve(genomes_.size), stream_);
    return sums_.data();
  }

  const int genome_size_;
  Stream stream_;
  DeviceBuffer<Half> memory_;
  const Slots genomes_;
  Evaluator evaluator_;
  Grader grader_;
  ExpressParcel plans_;
  Parcel parcel_;
  DeviceBuffer<int32_t> faulty_;
  DeviceBuffer<float> sums_;
  DeviceBuffer<Moments> moments_, trial_moments_;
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
