#include "population/cpu/backend.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>

#include "common/parallel.hpp"
#include "common/require.hpp"
#include "common/simd.hpp"
#include "population/cpu/breed.hpp"
#include "population/cpu/tree.hpp"

namespace neurowordle::cpu {
namespace {

// One thread plays or breeds a whole genome, so results can't depend on the number of threads.
class CpuBackend final : public Backend {
 public:
  CpuBackend(const PopulationSpec& spec, int threads, const Kernels& kernels)
      : spec_(spec), kernels_(kernels), genomes_(spec.size * spec.slot_size()), workers_(threads) {
    if (spec.shares_tail()) {
      shared_embedding_.assign(
          {spec.vocabulary.actions.data(), spec.shared_tail.data(), spec.action_count()}, kernels);
    }
  }

  void write(int slot, const Half* genome) override {
    std::copy_n(genome, spec_.genome_size(), genome_in(slot));
  }

  void read(int slot, Half* genome) override {
    std::copy_n(genome_in(slot), spec_.genome_size(), genome);
  }

  std::vector<int32_t> write(std::span<const int32_t>, const DeviceArray&) override {
    refuse("the array is on a GPU, but the population is on the CPU");
  }

  void breed(const BreedingPlan& plan) override {
    const std::vector<int32_t> litters = plan.litters();
    parallel_for(int(litters.size()) - 1, int(workers_.size()), [&](int litter, int) {
      breed_litter(kernels_, plan, litters[litter], litters[litter + 1], genomes_.data(),
                   spec_.slot_size());
    });
  }

  void combine(std::span<const int32_t> slots, std::span<const float> weights,
               std::span<float> sums) override {
    const int size = int(sums.size());
    parallel_for(ceil_div(size, kMaxMutation), int(workers_.size()), [&](int piece, int) {
      const int first = piece * kMaxMutation;
      std::vector<const Half*> rows;
      for (const int slot : slots) rows.push_back(genome_in(slot) + first);
      kernels_.blend(rows.data(), weights.data(), int(rows.size()),
                     std::min(kMaxMutation, size - first), &sums[first]);
    });
  }

  void write_moments(std::span<const Moments> moments) override {
    moments_.assign(moments.begin(), moments.end());
  }

  void read_moments(std::span<Moments> moments) override {
    std::ranges::copy(moments_, moments.begin());
  }

  void descend(int centre, std::span<const int32_t> slots, std::span<const float> weights,
               const AdamWStep& step) override {
    take_step(centre, slots, weights, step, moments_);
  }

  void evaluate(const Evaluation& request, const CourseTable& courses,
                const Outputs& outputs) override {
    const std::span results = outputs.results;
    const std::span games = outputs.games;
    parallel_for(int(results.size()), int(workers_.size()), [&](int index, int thread) {
      std::unique_ptr<Worker>& worker = workers_[thread];
      if (!worker) worker = std::make_unique<Worker>(kernels_, spec_.vocabulary);
      const Half* genome = genome_in(request.genomes[index]);
      if (!spec_.shares_tail()) {
        worker->embedding.assign(
            {spec_.vocabulary.actions.data(), genome + kNetworkSize, request.action_count},
            kernels_);
      }
      results[index] = worker->tree.play({
          .genome = genome,
          .embedding = spec_.shares_tail() ? &shared_embedding_ : &worker->embedding,
          .answers = request.answers_of(index),
          .courses = courses.courses(),
          .index = index,
          .action_count = request.action_count,
          .mask = request.mask,
          .shaping = request.shaping,
          .records = games.empty() ? nullptr : &games[size_t(index) * request.games],
          .by_turn = request.by_turn ? &outputs.by_turn[index] : nullptr,
      });
    });
  }

  int start(const Evaluation& request, const CourseTable& courses) override {
    const int tray = (latest_tray_ + 1) % kMostStarted;
    trays_[tray].resize(request.genomes.size());
    evaluate(request, courses, {trays_[tray], {}, {}});
    return latest_tray_ = tray;
  }

  void finish(int tray, std::span<GenomeResult> results) override {
    std::ranges::copy(trays_[tray], results.begin());
  }

  void breed_by_rank(const BreedingPlan& plan, const Grading& grading,
                     std::span<const int32_t> genomes) override {
    const int island_size = int(genomes.size()) / grading.islands;
    ranking_.resize(genomes.size());
    std::iota(ranking_.begin(), ranking_.end(), 0);
    std::ranges::sort(ranking_, {}, [&](int genome) {
      const double fitness = grading.fitness(trays_[latest_tray_][genome]);
      return std::tuple(genome / island_size, fitness, genome);
    });
    for (int32_t& genome : ranking_) genome = genomes[genome];

    std::vector<int32_t> parents;
    for (const int rank : plan.parents) parents.push_back(ranking_[rank]);
    BreedingPlan by_slot = plan;
    by_slot.parents = parents;
    breed(by_slot);
  }

  void read_ranking(std::span<int32_t> slots) override {
    std::ranges::copy(ranking_, slots.begin());
  }

  void breed_after_step(const BreedingPlan& plan, const Grading& grading,
                        std::span<const int32_t> genomes, const AdamWStep& step) override {
    const std::vector<GenomeResult>& results = trays_[latest_tray_];
    const auto slope = [&](size_t genome) {
      return grading.fitness(results[genome]) - grading.fitness(results[genome ^ 1]);
    };
    double squares = 0;
    for (size_t genome = 0; genome < genomes.size(); ++genome) {
      squares += slope(genome) * slope(genome);
    }
    weights_.resize(genomes.size());
    for (size_t genome = 0; genome < genomes.size(); ++genome) {
      weights_[genome] = weight_in_gradient(slope(genome), squares / double(genomes.size()));
    }
    trial_moments_.resize(moments_.size());
    take_step(plan.parents[0], genomes, weights_, step, trial_moments_);
    breed(plan);
  }

  void read_weights(std::span<float> weights) override {
    std::ranges::copy(weights_, weights.begin());
  }

  void adopt_step(int trial_centre, int centre) override {
    std::swap(moments_, trial_moments_);
    write(centre, genome_in(trial_centre));
  }

 private:
  struct Worker {
    Worker(const Kernels& kernels, const Vocabulary& vocabulary) : tree(kernels, vocabulary) {}
    GameTree tree;
    PackedEmbedding embedding;
  };

  Half* genome_in(int slot) { return &genomes_[slot * spec_.slot_size()]; }

  void take_step(int centre, std::span<const int32_t> slots, std::span<const float> weights,
                 const AdamWStep& step, std::span<Moments> moved) {
    std::vector<float> gradient(spec_.slot_size());
    combine(slots, weights, gradient);
    Half* genes = genome_in(centre);
    for (int gene = 0; gene < int(moments_.size()); ++gene) {
      moved[gene] = step(moments_[gene], gradient[gene], gene);
      genes[gene] = to_half(moved[gene].centre);
    }
  }

  const PopulationSpec& spec_;
  const Kernels& kernels_;
  AlignedVector<Half> genomes_;
  std::vector<Moments> moments_, trial_moments_;
  PackedEmbedding shared_embedding_;
  std::vector<std::unique_ptr<Worker>> workers_;
  std::vector<GenomeResult> trays_[kMostStarted];
  int latest_tray_ = 0;
  std::vector<int32_t> ranking_;
  std::vector<float> weights_;
};

}  // namespace

size_t workspace_bytes(int action_count, int games) {
  const size_t per_action = (kPolicySize + kPolicyPairs + kBatch + 1) * sizeof(float);
  const size_t per_game =
      2 * (Trunk0::kOutputs * sizeof(float) + 2 * sizeof(Position)) + sizeof(Course);
  return sizeof(GameTree) + round_up(action_count, kActionBlock) * per_action + games * per_game;
}

std::unique_ptr<Backend> make_backend(const PopulationSpec& spec, int threads,
                                      const std::string& simd) {
  require(threads > 0, "there must be at least one thread");
  return std::make_unique<CpuBackend>(spec, threads, NW_KERNELS_OF_LEVEL(simd));
}

}  // namespace neurowordle::cpu
