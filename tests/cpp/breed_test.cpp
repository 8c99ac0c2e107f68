// Tuned breeding, on the device that the command line names, against the plan's definition.
#include <algorithm>

#include "support/fixtures.hpp"
#include "support/harness.hpp"

using namespace neurowordle;
using namespace neurowordle::test;

namespace {

constexpr int kActions = 33;  // so that the tail ends in the middle of a vector
constexpr int kParents = 5;
constexpr int kChildren = 4;

// A gene is rounded to fp16 once. The fast logarithm and sines are off by this share of sigma at
// most.
constexpr double kRoundingTolerance = 0x1p-11 * 1.01;
constexpr double kNoiseTolerance = 1e-3;

struct Nursery {
  Nursery() {
    for (int slot = 0; slot < kParents; ++slot)
      population.write(indices(1, slot), random_genome(kActions, slot));
  }

  std::vector<Half> read(int slot) {
    std::vector<Half> genome(population.spec().genome_size());
    population.read(indices(1, slot), genome);
    return genome;
  }

  std::vector<Word> actions = sample(bundled_words("answers-original"), kActions, 1);
  Population population{{Vocabulary(actions, actions), {}, kParents + 2 * kChildren}, device()};
  std::vector<int32_t> children = indices(kChildren, kParents);
  std::vector<int32_t> parents = {0, 1, 2, 4, 4, 3, 4, 4, 3, 2, 0, 0};
  std::vector<float> weights = {0.5, 0.25, 0.25, 1, -1, 1, 1, -1, 1, 1, 0, 0};
  std::vector<uint32_t> streams = {7, 4'000'000'000, 4'000'000'000, 0};
  std::vector<float> scales = {0.5, 1, -1, 0};
  BreedingPlan plan{{.parents_per_child = 3,
                     .sigma = {{0.1f, 0.2f, 0.3f, 0.4f, 0.5f, 0.6f}},
                     .decay = {{0, 0.1f, 0.2f, 0.3f, 0.4f, 0.5f}},
                     .seed = 0x123456789abcdef,
                     .generation = 1ull << 40},
                    children,
                    parents,
                    weights,
                    streams,
                    scales};
};

bool same(const std::vector<Half>& a, const std::vector<Half>& b) {
  return std::ranges::equal(a, b, {}, &Half::bits, &Half::bits);
}

void check_every_gene(Crossover crossover, float tail_share, float weight_share = 1) {
  Nursery nursery;
  BreedingPlan& plan = nursery.plan;
  plan.crossover = crossover;
  plan.tail_share = tail_share;
  plan.weight_share = weight_share;
  nursery.population.breed(plan);
  std::vector<std::vector<Half>> parents;
  for (int slot = 0; slot < kParents; ++slot) {
    parents.push_back(nursery.read(slot));
    CHECK(same(parents.back(), random_genome(kActions, slot)));
  }

  for (int child = 0; child < kChildren; ++child) {
    const std::vector<Half> genome = nursery.read(plan.children[child]);
    const NoiseStream noise{plan.seed, plan.generation, plan.noise_streams[child]};
    const Heredity heredity(noise);
    for (int gene = 0; gene < int(genome.size()); ++gene) {
      double blend = 0;
      for (int entry = 3 * child; entry < 3 * child + 3; ++entry) {
        const bool is_donor = entry % 3 == heredity.donor(gene, crossover, 3);
        const double weight = crossover == Crossover::kBlend ? plan.weights[entry] : is_donor;
        blend += weight * to_float(parents[plan.parents[entry]][gene]);
      }
      const double sigma = heredity.mutates(gene, tail_share, weight_share) *
                           plan.noise_scales[child] * plan.sigma[segment_of(gene)];
      const double expected =
          (1 - plan.decay[segment_of(gene)]) * blend + sigma * noise.normal(gene);
      CHECK_NEAR(to_float(genome[gene]), expected,
                 kRoundingTolerance * std::max(std::abs(expected), 0x1p-14) +
                     kNoiseTolerance * std::abs(sigma));
    }
  }
}

}  // namespace

TEST(every_gene_follows_the_plan) {
  check_every_gene(Crossover::kBlend, 1);
  check_every_gene(Crossover::kBlend, 0.3f);
  check_every_gene(Crossover::kPerWeight, 1);
  check_every_gene(Crossover::kBlend, 0.5f, 0.2f);
  check_every_gene(Crossover::kPerNeuron, 0.5f);
  check_every_gene(Crossover::kPerLayer, 0);
  check_every_gene(Crossover::kRare, 1);
}

TEST(a_weighted_sum_is_not_rounded_to_halves) {
  Nursery nursery;
  std::vector<std::vector<Half>> genomes;
  for (int slot = 0; slot < kParents; ++slot) genomes.push_back(nursery.read(slot));
  for (const int count : {1, 15, 16, 17, 70}) {
    std::vector<int32_t> slots;
    std::vector<float> weights;
    for (int i = 0; i < count; ++i) {
      slots.push_back(i % kParents);
      weights.push_back(std::cos(float(i + 1)));
    }
    const std::vector<float> sums = nursery.population.combine(slots, weights);
    CHECK_EQUAL(sums.size(), genomes[0].size());
    for (size_t gene = 0; gene < sums.size(); ++gene) {
      double expected = 0;
      for (int i = 0; i < count; ++i) expected += weights[i] * to_float(genomes[slots[i]][gene]);
      CHECK_NEAR(sums[gene], expected, 1e-5);
    }
  }
}

TEST(a_child_is_the_same_when_it_is_bred_alone) {
  Nursery nursery;
  nursery.population.breed(nursery.plan);
  for (int child = 0; child < kChildren; ++child) {
    const std::vector<int32_t> slot = {kParents + kChildren + child};
    BreedingPlan part = nursery.plan;
    part.children = slot;
    part.parents = part.parents.subspan(3 * child, 3);
    part.weights = part.weights.subspan(3 * child, 3);
    part.noise_streams = part.noise_streams.subspan(child, 1);
    part.noise_scales = part.noise_scales.subspan(child, 1);
    nursery.population.breed(part);
    CHECK(same(nursery.read(slot[0]), nursery.read(kParents + child)));
  }
}

// A decay this small would vanish if it were applied to a stored weight.
TEST(decay_comes_before_the_rounding) {
  Nursery nursery;
  nursery.population.write(indices(1), std::vector(nursery.read(0).size(), to_half(1.5f)));
  std::ranges::fill(nursery.parents, 0);
  std::ranges::fill(nursery.plan.sigma, 0.002f);
  std::ranges::fill(nursery.plan.decay, 5e-5f);
  nursery.population.breed(nursery.plan);
  double sum = 0;
  const std::vector<Half> child = nursery.read(kParents);
  for (const Half gene : child) sum += to_float(gene);
  CHECK_NEAR(sum / child.size(), 1.5 * (1 - 5e-5), 1.5e-5);
}

TEST(genes_saturate_and_never_become_infinite) {
  Nursery nursery;
  std::ranges::fill(nursery.plan.sigma, 1e30f);
  nursery.population.breed(nursery.plan);
  for (const Half gene : nursery.read(kParents))
    CHECK_EQUAL(std::abs(to_float(gene)), kLargestHalf);
}

TEST(bad_plans_are_refused) {
  const auto with = [](const auto& change) {
    Nursery nursery;
    change(nursery);
    nursery.population.breed(nursery.plan);
  };
  CHECK_REFUSED(with([](Nursery& n) { n.children[0] = 4; }), "both a parent and a child");
  CHECK_REFUSED(with([](Nursery& n) { n.children[0] = n.children[1]; }), "two genomes");
  CHECK_REFUSED(with([](Nursery& n) { n.parents[0] = -1; }), "slot -1");
  CHECK_REFUSED(with([](Nursery& n) { n.plan.parents_per_child = 2; }), "row of parents");
  CHECK_REFUSED(with([](Nursery& n) { n.plan.sigma[2] = NAN; }), "must be finite");
  CHECK_REFUSED(with([](Nursery& n) {
                  n.population.write(indices(1), std::vector(n.read(0).size(), to_half(NAN)));
                }),
                "not finite");
}
