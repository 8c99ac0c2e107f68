#include "population/population.hpp"

#include <algorithm>
#include <numeric>

#include "common/require.hpp"
#include "population/cpu/backend.hpp"
#include "population/cuda/backend.hpp"

namespace neurowordle {
namespace {

// With no early exit, these vectorise.
bool all_finite(std::span<const Half> values) {
  int faults = 0;
  for (const Half value : values) faults |= !is_finite(value);
  return faults == 0;
}

bool all_finite(std::span<const float> values) {
  int faults = 0;
  for (const float value : values) faults |= !std::isfinite(value);
  return faults == 0;
}

void add_up(GenomeResult& result, int games) {
  result.wins = games - result.histogram[kLostGame - 1];
  result.total_guesses = 0;
  for (int bar = 0; bar < kLostGame; ++bar)
    result.total_guesses += (bar + 1) * result.histogram[bar];
  result.boards = std::reduce(result.boards_by_turn, result.boards_by_turn + kMaxTurns);
}

GenomeResult forfeit(int games) {
  GenomeResult result{};
  result.histogram[kLostGame - 1] = games;
  result.opener = kNoAction;
  return result;
}

}  // namespace

Population::Population(PopulationSpec spec, const Device& device) : spec_(std::move(spec)) {
  require(spec_.size > 0, "a population needs at least one slot");
  require(
      !spec_.shares_tail() || spec_.shared_tail.size() == size_t(spec_.action_count()) * kTailSize,
      "the shared tail must have ", kTailSize, " values for each action");
  require(all_finite(spec_.shared_tail), "the shared tail has values that are not finite");
  backend_ = device.cuda ? cuda::make_backend(spec_)
                         : cpu::make_backend(spec_, device.threads, device.simd);
  finite_.assign(spec_.size, true);
}

void Population::write(std::span<const int32_t> slots, std::span<const Half> genomes) {
  const std::scoped_lock lock(mutex_);
  const size_t size = spec_.genome_size();
  check_slots(slots);
  require(genomes.size() == slots.size() * size, "each slot takes ", size, " values");
  drop_what_is_under_way();
  for (size_t i = 0; i < slots.size(); ++i) {
    backend_->write(slots[i], &genomes[i * size]);
    finite_[slots[i]] = all_finite(genomes.subspan(i * size, size));
  }
}

void Population::write(std::span<const int32_t> slots, const DeviceArray& genomes) {
  const std::scoped_lock lock(mutex_);
  check_distinct(slots);
  drop_what_is_under_way();
  if (slots.empty()) return;
  const std::vector<int32_t> faulty = backend_->write(slots, genomes);
  for (size_t i = 0; i < slots.size(); ++i) finite_[slots[i]] = !faulty[i];
}

void Population::read(std::span<const int32_t> slots, std::span<Half> genomes) {
  const std::scoped_lock lock(mutex_);
  const size_t size = spec_.genome_size();
  check_slots(slots);
  require(genomes.size() == slots.size() * size, "each slot gives ", size, " values");
  for (size_t i = 0; i < slots.size(); ++i) backend_->read(slots[i], &genomes[i * size]);
}

std::vector<uint8_t> Population::finite(std::span<const int32_t> slots) {
  const std::scoped_lock lock(mutex_);
  check_slots(slots);
  std::vector<uint8_t> flags;
  for (const int slot : slots) flags.push_back(finite_[slot]);
  return flags;
}

void Population::breed(const BreedingPlan& plan) {
  const std::scoped_lock lock(mutex_);
  check(plan);
  check_apart(plan.children, plan.parents);
  drop_what_is_under_way();
  if (plan.children.empty()) return;
  backend_->breed(plan);
  for (const int child : plan.children) finite_[child] = true;
}

std::vector<float> Population::combine(std::span<const int32_t> slots,
                                       std::span<const float> weights) {
  const std::scoped_lock lock(mutex_);
  check_sum(slots, weights);
  std::vector<float> sums(spec_.slot_size());
  backend_->combine(slots, weights, sums);
  sums.resize(spec_.genome_size());
  return sums;
}

void Population::write_moments(std::span<const Moments> moments) {
  const std::scoped_lock lock(mutex_);
  require(moments.size() == size_t(spec_.genome_size()), "AdamW needs moments for each of ",
          spec_.genome_size(), " genes");
  drop_what_is_under_way();
  backend_->write_moments(moments);
  has_moments_ = true;
}

std::vector<Moments> Population::read_moments() {
  const std::scoped_lock lock(mutex_);
  require(has_moments_, "AdamW has not been started");
  std::vector<Moments> moments(spec_.genome_size());
  backend_->read_moments(moments);
  return moments;
}

void Population::descend(int centre, std::span<const int32_t> slots, std::span<const float> weights,
                         const AdamWStep& step) {
  const std::scoped_lock lock(mutex_);
  require(has_moments_, "AdamW has not been started");
  check_slots({&centre, 1});
  check_sum(slots, weights);
  if (is_trial(slots, weights, step) && centre != trial_->centre) {
    backend_->adopt_step(trial_->centre, centre);
    trial_.reset();
  } else {
    drop_what_is_under_way();
    backend_->descend(centre, slots, weights, step);
  }
  finite_[centre] = true;
}

void Population::evaluate(const Evaluation& request, std::span<GenomeResult> results,
                          std::span<GameRecord> games, std::span<TurnFigures> by_turn) {
  const std::scoped_lock lock(mutex_);
  check(request);
  const size_t count = request.genomes.size();
  require(results.size() == count, "there must be room for each genome's result");
  require(games.empty() || games.size() == count * request.games,
          "there must be room for each game");
  require(by_turn.size() == (request.by_turn ? count : 0),
          "there must be room for each genome's figures by turn");
  const CourseTable courses(request, spec_.vocabulary);
  drop_what_is_under_way();
  if (count == 0) return;

  backend_->evaluate(request, courses, {results, games, by_turn});
  for (size_t i = 0; i < count; ++i) {
    complete(results[i], request.genomes[i], request.games);
    if (results[i].finite) continue;
    if (!games.empty()) std::fill_n(&games[i * request.games], request.games, GameRecord{});
    if (request.by_turn) by_turn[i] = {};
  }
}

void Population::start(const Evaluation& request) {
  const std::scoped_lock lock(mutex_);
  check(request);
  require(!request.genomes.empty() && !request.by_turn,
          "an evaluation that is started needs genomes, and has no figures by turn");
  require(started_.size() < kMostStarted, "two evaluations are under way: finish one first");
  const int tray = backend_->start(request, CourseTable(request, spec_.vocabulary));
  started_.push_back({{request.genomes.begin(), request.genomes.end()}, request.games, tray});
}

std::vector<GenomeResult> Population::finish() {
  const std::scoped_lock lock(mutex_);
  require(!started_.empty(), "no evaluation is under way");
  const Started& earliest = started_.front();
  std::vector<GenomeResult> results(earliest.genomes.size());
  backend_->finish(earliest.tray, results);
  for (size_t i = 0; i < results.size(); ++i) {
    complete(results[i], earliest.genomes[i], earliest.games);
  }
  started_.pop_front();
  return results;
}

void Population::breed_by_rank(const BreedingPlan& plan, const Grading& grading) {
  const std::scoped_lock lock(mutex_);
  const std::vector<int32_t>& genomes = check_ahead(plan, grading);
  for (const int rank : plan.parents) {
    require(rank >= 0 && rank < int(genomes.size()), "there is no rank ", rank, " among ",
            genomes.size(), " genomes");
  }
  trial_.reset();
  backend_->breed_by_rank(plan, grading, genomes);
  ranked_ = genomes.size();
  for (const int child : plan.children) finite_[child] = true;
}

void Population::breed_after_step(const BreedingPlan& plan, const Grading& grading,
                                  const AdamWStep& step) {
  const std::scoped_lock lock(mutex_);
  require(has_moments_, "AdamW has not been started");
  const std::vector<int32_t>& genomes = check_ahead(plan, grading);
  require(genomes.size() % 2 == 0, "a gradient needs genomes in pairs");
  const int centre = plan.parents[0];
  const auto holds_centre = [&](auto slots) { return size_t(std::ranges::count(slots, centre)); };
  check_slots({&centre, 1});
  require(holds_centre(plan.parents) == plan.parents.size() && !holds_centre(plan.children) &&
              !holds_centre(std::span(genomes)),
          "after a step, all children must have the same spare slot as their parent");
  backend_->breed_after_step(plan, grading, genomes, step);
  trial_ = {genomes, step, centre};
  finite_[centre] = true;
  for (const int child : plan.children) finite_[child] = true;
}

bool Population::is_ahead() {
  const std::scoped_lock lock(mutex_);
  return !started_.empty() && !trial_;
}

std::vector<int32_t> Population::ranking() {
  const std::scoped_lock lock(mutex_);
  std::vector<int32_t> slots(ranked_);
  if (!slots.empty()) backend_->read_ranking(slots);
  return slots;
}

void Population::drop_what_is_under_way() {
  started_.clear();
  trial_.reset();
}

bool Population::is_trial(std::span<const int32_t> slots, std::span<const float> weights,
                          const AdamWStep& step) {
  if (!trial_ || trial_->step != step || !std::ranges::equal(slots, trial_->genomes)) return false;
  std::vector<float> foreseen(slots.size());
  backend_->read_weights(foreseen);
  return std::ranges::equal(weights, foreseen);
}

const std::vector<int32_t>& Population::check_ahead(const BreedingPlan& plan,
                                                    const Grading& grading) const {
  require(!started_.empty(), "no evaluation is under way");
  const std::vector<int32_t>& genomes = started_.back().genomes;
  check(plan);
  check_apart(plan.children, genomes);
  require(!plan.children.empty(), "a plan that is queued ahead needs children");
  require(grading.islands > 0 && genomes.size() % grading.islands == 0, genomes.size(),
          " genomes don't make ", grading.islands, " equal islands");
  // With weights in this range no fitness is NaN, which would have no rank.
  const auto is_sound = [](double weight) { return std::abs(weight) <= 1e6; };
  require(is_sound(grading.shaping_weight) && is_sound(grading.opener_weight) &&
              std::ranges::all_of(grading.split_weights, is_sound),
          "the weights of the fitness must be from -1e6 to 1e6");
  return genomes;
}

// Fills in what a back end leaves to the host.
void Population::complete(GenomeResult& result, int slot, int games) const {
  if (!result.finite || !finite_[slot]) result = forfeit(games);
  add_up(result, games);
}

void Population::check_slots(std::span<const int32_t> slots) const {
  for (const int slot : slots) {
    require(slot >= 0 && slot < spec_.size, "slot ", slot, " is outside a population of ",
            spec_.size);
  }
}

void Population::check_distinct(std::span<const int32_t> slots) const {
  check_slots(slots);
  std::vector<uint8_t> is_taken(spec_.size);
  for (const int slot : slots) {
    require(!is_taken[slot], "slot ", slot, " is given two genomes");
    is_taken[slot] = true;
  }
}

void Population::check_finite(std::span<const int32_t> parents) const {
  check_slots(parents);
  for (const int parent : parents) {
    require(finite_[parent], "the parent in slot ", parent, " has weights that are not finite");
  }
}

void Population::check_sum(std::span<const int32_t> slots, std::span<const float> weights) const {
  require(!slots.empty() && weights.size() == slots.size(), "each genome needs a weight");
  require(all_finite(weights), "weights must be finite");
  check_finite(slots);
}

void Population::check(const BreedingPlan& plan) const {
  const size_t count = plan.children.size();
  require(plan.parents_per_child > 0, "a child needs at least one parent");
  require(plan.parents.size() == count * plan.parents_per_child,
          "each child needs a row of parents");
  require(plan.weights.size() == plan.parents.size(), "each parent needs a weight");
  require(plan.noise_streams.size() == count && plan.noise_scales.size() == count,
          "each child needs a noise stream and a noise scale");
  require(all_finite(plan.weights) && all_finite(plan.noise_scales) &&
              all_finite(plan.sigma.values) && all_finite(plan.decay.values),
          "weights, noise scales, sigma and decay must be finite");
  require(plan.tail_share >= 0 && plan.tail_share <= 1, "the tail's share must be from 0 to 1");
  require(plan.weight_share >= 0 && plan.weight_share <= 1, "weight_share must be from 0 to 1");
  check_distinct(plan.children);
}

void Population::check_apart(std::span<const int32_t> children,
                             std::span<const int32_t> parents) const {
  check_finite(parents);
  std::vector<uint8_t> is_child(spec_.size);
  for (const int child : children) is_child[child] = true;
  for (const int parent : parents) {
    require(!is_child[parent], "slot ", parent, " is both a parent and a child");
  }
}

void Population::check(const Evaluation& request) const {
  const size_t count = request.genomes.size();
  const int answer_count = int(spec_.vocabulary.answers.size());
  check_slots(request.genomes);
  require(request.games > 0 && request.games <= kMaxWords, "a genome plays from 1 to ", kMaxWords,
          " games, not ", request.games);
  if (request.first_answers.empty()) {
    require(request.shares_answers() || request.answers.size() == count * request.games,
            "answers must be one row for all genomes, or a row for each");
  } else {
    require(request.first_answers.size() == count, "each genome needs a first answer");
    for (const int first : request.first_answers) {
      require(first >= 0 && size_t(first) + request.games <= request.answers.size(),
              "the games from answer ", first, " on are not all in the list");
    }
  }
  for (const int answer : request.answers) {
    require(answer >= 0 && answer < answer_count, "answer ", answer, " is outside a list of ",
            answer_count);
  }
  require(request.action_count > 0 && request.action_count <= spec_.action_count(),
          "the action count must be from 1 to ", spec_.action_count(), ", not ",
          request.action_count);
}

}  // namespace neurowordle
