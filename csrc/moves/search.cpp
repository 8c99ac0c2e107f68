#include "moves/search.hpp"

#include <algorithm>

#include "common/parallel.hpp"
#include "common/require.hpp"

namespace neurowordle::moves {
namespace {

Spec checked(Spec spec) {
  require(spec.boards >= 1 && spec.boards <= kMostBoards, "a generation has 1 to ", kMostBoards,
          " boards, not ", spec.boards);
  require(spec.mutants > 0 && spec.mutants <= kMostMutants && spec.mutants % kMutantGroup == 0,
          "the mutants on a board must be a multiple of ", kMutantGroup, " up to ", kMostMutants,
          ", not ", spec.mutants);
  require(spec.tail.size() == spec.vocabulary.actions.size() * kTailSize, "the tail must have ",
          kTailSize, " values for each action");
  require(std::ranges::all_of(spec.tail, [](Half value) { return is_finite(value); }),
          "the tail has values that are not finite");
  return spec;
}

bool is_in_range(float value) { return std::abs(value) <= kLargestHalf; }

}  // namespace

Lists::Lists(const Spec& spec, int threads)
    : words(spec.vocabulary.actions),
      answer_statements(tabulate_statements(spec.vocabulary.answers)),
      opener_splits(words.size()) {
  parallel_for(int(words.size()), threads, [&](int action, int) {
    Split split;
    uint32_t seen[kPatternWords] = {};
    for (const Word& answer : spec.vocabulary.answers) {
      split.add(feedback(words[action], answer), seen);
    }
    opener_splits[action] = split;
  });
  words.insert(words.end(), spec.other_words.begin(), spec.other_words.end());
}

Search::Search(Spec spec, const Device& device)
    : spec_(checked(std::move(spec))),
      lists_(spec_, device.threads),
      backend_(device.cuda ? make_cuda_backend(spec_, lists_)
                           : make_cpu_backend(spec_, lists_, device.threads, device.simd)) {
  backend_->write({std::vector<float>(kNetworkSize), std::vector<float>(kNetworkSize)});
}

void Search::write(const State& state) {
  for (const std::vector<float>* values : {&state.centre, &state.momentum}) {
    require(values->size() == kNetworkSize && std::ranges::all_of(*values, is_in_range),
            "the centre and its momentum must each be ", kNetworkSize, " values in fp16's range");
  }
  const std::scoped_lock lock(mutex_);
  backend_->write(state);
}

State Search::read() {
  const std::scoped_lock lock(mutex_);
  return backend_->read();
}

std::vector<int32_t> Search::advance(std::span<const Game> games, const TrialSettings& trial,
                                     const StepSettings& step) {
  check(games);
  require(trial.temperature > 0, "the temperature must be above 0");
  const std::scoped_lock lock(mutex_);
  std::vector<int32_t> moves(games.size());
  backend_->try_moves(games, trial, moves);
  backend_->step(step);
  has_advanced_ = true;
  return moves;
}

std::vector<Outcome> Search::outcomes() {
  const std::scoped_lock lock(mutex_);
  require(has_advanced_, "no generation has been played");
  return backend_->outcomes();
}

void Search::check(std::span<const Game> games) const {
  require(games.size() == size_t(spec_.boards), "a generation has ", spec_.boards, " games, not ",
          games.size());
  const int answers = int(spec_.vocabulary.answers.size()), words = int(lists_.words.size());
  for (const Game& game : games) {
    require(game.answer >= 0 && game.answer < answers, "there is no answer ", game.answer);
    for (const int guess : game.guesses) {
      require(guess >= kNoAction && guess < words, "there is no word ", guess);
    }
  }
}

}  // namespace neurowordle::moves
