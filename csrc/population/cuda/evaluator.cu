#include "population/cuda/evaluator.cuh"

#include "population/cuda/embedding.cuh"

namespace neurowordle::cuda {
namespace {

constexpr size_t kBudget = size_t{2} << 30;  // bytes
constexpr size_t kLargestGridHeight = 65535;

size_t bytes_per_genome(int games, int levels, int action_count, bool shares_tail, bool is_plain) {
  return Workspace::bytes_per_genome(games, levels, is_plain) +
         (shares_tail ? 0 : embedding_tiles(action_count) * sizeof(SharedTile));
}

int genomes_per_pass(int genomes, size_t bytes_each) {
  const int most = int(std::min(kBudget / bytes_each, kLargestGridHeight));
  return ceil_div(genomes, ceil_div(genomes, most));
}

}  // namespace

Evaluator::Evaluator(const PopulationSpec& spec, Slots genomes, int multiprocessors,
                     const Stream& stream)
    : spec_(spec),
      stream_(stream),
      forward_(genomes, spec.size, multiprocessors),
      scorer_(multiprocessors),
      forecast_(multiprocessors) {
  const Vocabulary& words = spec.vocabulary;
  Pass& pass = population_;
  std::vector<Guess> answers, actions;
  for (const Word& word : words.answers) answers.push_back({word, int16_t(words.action_of(word))});
  for (const Word& word : words.actions) actions.push_back({word, int16_t(actions.size())});
  const Half* tail;
  std::tie(pass.answers, pass.actions, action_words_, pass.filter.statements, tail) =
      vocabulary_.send(stream, std::span<const Guess>(answers), std::span<const Guess>(actions),
                       std::span(words.actions), std::span(words.statements),
                       std::span(spec.shared_tail));
  pass.genomes = genomes.genes;
  pass.slot_size = genomes.size;
  pass.answer_count = int(words.answers.size());
  if (spec.shares_tail()) {
    embed({action_words_, tail, spec.action_count()}, nullptr, 0, 1,
          embeddings_.reserve(embedding_tiles(spec.action_count())), stream);
    pass.embeddings = embeddings_.data();
  }
}

size_t Evaluator::workspace_bytes(int genomes, int games, int action_count, bool shares_tail) {
  // Trees and embeddings share the budget in one evaluation, but each keeps its room for the next.
  const size_t trees = Workspace::bytes_per_genome(games, kMaxTurns, false);
  const size_t embeddings =
      bytes_per_genome(games, kMaxTurns, action_count, shares_tail, false) - trees;
  return std::min(genomes * trees, kBudget) + std::min(genomes * embeddings, kBudget);
}

void Evaluator::evaluate(const Evaluation& request, const CourseTable& courses,
                         const Outputs& outputs) {
  const auto [results, games, by_turn] = outputs;
  const int total = int(results.size());
  const int share = genomes_per_pass(
      total, bytes_per_genome(request.games, courses.courses().levels(), request.action_count,
                              spec_.shares_tail(), request.is_plain()));
  if (request.shaping && !population_.opener_splits) {
    const int actions = spec_.action_count();
    split_by_openers(population_, actions, opener_splits_.reserve(actions), stream_);
    population_.opener_splits = opener_splits_.data();
  }
  for (int first = 0; first < total; first += share) {
    const int count = std::min(share, total - first);
    Pass pass = prepare(request, courses, first, count);
    workspace_.attach(pass, request, !games.empty());
    run(pass);
    if (first == 0 && request.meanwhile) request.meanwhile();
    if (pass.by_turn) stream_.download(pass.by_turn, count, &by_turn[first]);
    if (pass.records) {
      const size_t each = request.games;
      stream_.download(pass.records, count * each, &games[first * each]);
    }
    stream_.wait();
    std::copy_n(pass.final_results, count, &results[first]);
  }
  forecast_.learn(request, results);
}

// Sends down the request for `count` of its genomes.
Pass Evaluator::prepare(const Evaluation& request, const CourseTable& courses, int first,
                        int count) {
  // The genomes' answers lie in one range of the request's.
  std::vector<int32_t> firsts(count);
  const auto place = [&](int i) { return request.answers_of(first + i).data(); };
  const int32_t *lowest = place(0), *highest = lowest;
  for (int i = 0; i < count; ++i) {
    lowest = std::min(lowest, place(i));
    highest = std::max(highest, place(i));
  }
  for (int i = 0; i < count; ++i) firsts[i] = int32_t(place(i) - lowest);

  Pass pass = population_;
  pass.courses = courses.courses();
  std::tie(pass.slots, pass.game_answers, pass.first_answers, pass.courses.openers,
           pass.courses.starts) =
      request_.send(stream_, request.genomes.subspan(first, count),
                    std::span(lowest, highest + request.games), std::span(std::as_const(firsts)),
                    courses.openers(first, count), courses.starts(first, count));
  pass.genome_count = count;
  pass.game_count = request.games;
  pass.filter.action_count = request.action_count;
  pass.mask = request.mask;
  pass.shaping = request.shaping;
  pass.query_widths = forecast_.query_widths(request);

  if (!spec_.shares_tail()) {
    pass.embedding_stride = embedding_tiles(request.action_count);
    embed({action_words_, pass.genomes + kNetworkSize, request.action_count}, pass.slots,
          pass.slot_size, count, embeddings_.reserve(count * pass.embedding_stride), stream_);
    pass.embeddings = embeddings_.data();
  }
  return pass;
}

void Evaluator::run(const Pass& pass) const {
  plant(pass, stream_);
  for (int depth = 0; depth < pass.courses.levels(); ++depth) {
    forward_.run(pass, depth, stream_);
    // The empty board always gets a choice, since the result names it.
    if (depth == 0 || depth >= pass.courses.fewest_forced) scorer_.run(pass, depth, stream_);
    (courses_differ(pass, depth) ? follow_courses : advance)(pass, depth, stream_);
  }
  tally(pass, stream_);
}

}  // namespace neurowordle::cuda
