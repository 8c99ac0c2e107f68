#include "population/cuda/evaluator.cuh"

#include "population/cuda/embedding.cuh"

namespace neurowordle::cuda {
namespace {

constexpr size_t kBudget = size_t{2} << 30;  // bytes
constexpr size_t kLargestGridHeight = 65535;
constexpr int kFewestToSplit = 3;  // genomes for each multiprocessor

size_t bytes_per_genome(int games, int levels, int action_count, bool shares_tail, bool is_plain) {
  return Workspace::bytes_per_genome(games, levels, is_plain) +
         (shares_tail ? 0 : embedding_tiles(action_count) * sizeof(SharedTile));
}

int genomes_at_once(int genomes, size_t bytes_each) {
  const int most = int(std::min(kBudget / bytes_each, kLargestGridHeight));
  return ceil_div(genomes, ceil_div(genomes, most));
}

// Waits for a pass, whose genomes start at `first` among the outputs.
void collect(const Pass& pass, const Stream& stream, size_t first, const Outputs& outputs) {
  const size_t count = pass.genome_count, games = pass.game_count;
  if (pass.by_turn) stream.download(pass.by_turn, count, &outputs.by_turn[first]);
  if (pass.records) stream.download(pass.records, count * games, &outputs.games[first * games]);
  stream.wait();
  std::copy_n(pass.final_results, count, &outputs.results[first]);
}

}  // namespace

Evaluator::Evaluator(const PopulationSpec& spec, Slots genomes, int multiprocessors,
                     const Stream& stream)
    : spec_(spec),
      multiprocessors_(multiprocessors),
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
          shared_embedding_.reserve(embedding_tiles(spec.action_count())), stream);
    pass.embeddings = shared_embedding_.data();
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
  if (request.shaping && !population_.opener_splits) {
    const int actions = spec_.action_count();
    split_by_openers(population_, actions, opener_splits_.reserve(actions), stream_);
    population_.opener_splits = opener_splits_.data();
  }
  const int total = int(outputs.results.size()), levels = courses.courses().levels();
  const size_t bytes_each = bytes_per_genome(request.games, levels, request.action_count,
                                             spec_.shares_tail(), request.is_plain());
  const int share = genomes_at_once(total, bytes_each);
  for (int first = 0; first < total; first += share) {
    const int count = std::min(share, total - first);
    // Few genomes would not repay twice the launches. No lane may grow past half of the budget.
    const bool is_split = count >= kFewestToSplit * multiprocessors_ ||
                          (count > 1 && count * bytes_each > kBudget / 2);
    const std::span lanes(lanes_, is_split ? 2 : 1);
    if (is_split) second_stream_.follow(stream_);
    const int each = ceil_div(count, int(lanes.size()));
    for (int i = 0; Lane& lane : lanes) {
      prepare(lane, request, courses, first + i * each, std::min(each, count - i * each));
      lane.pass.is_alone = !is_split;
      lane.workspace.attach(lane.pass, request, !outputs.games.empty());
      plant(lane.pass, lane.stream);
      queue_level(lane, 0);
      ++i;
    }
    for (int depth = 1; depth < levels; ++depth) {
      for (const Lane& lane : lanes) queue_level(lane, depth);
    }
    for (const Lane& lane : lanes) tally(lane.pass, lane.stream);
    if (first == 0 && request.meanwhile) request.meanwhile();
    for (int i = 0; const Lane& lane : lanes)
      collect(lane.pass, lane.stream, first + i++ * each, outputs);
  }
  forecast_.learn(request, outputs.results);
}

// Sends down the request for `count` of its genomes.
void Evaluator::prepare(Lane& lane, const Evaluation& request, const CourseTable& courses,
                        int first, int count) const {
  // The genomes' answers lie in one range of the request's.
  std::vector<int32_t> firsts(count);
  const auto place = [&](int i) { return request.answers_of(first + i).data(); };
  const int32_t *lowest = place(0), *highest = lowest;
  for (int i = 0; i < count; ++i) {
    lowest = std::min(lowest, place(i));
    highest = std::max(highest, place(i));
  }
  for (int i = 0; i < count; ++i) firsts[i] = int32_t(place(i) - lowest);

  Pass& pass = lane.pass = population_;
  pass.courses = courses.courses();
  std::tie(pass.slots, pass.game_answers, pass.first_answers, pass.courses.openers,
           pass.courses.starts) =
      lane.request.send(lane.stream, request.genomes.subspan(first, count),
                        std::span(lowest, highest + request.games),
                        std::span(std::as_const(firsts)), courses.openers(first, count),
                        courses.starts(first, count));
  pass.genome_count = count;
  pass.game_count = request.games;
  pass.filter.action_count = request.action_count;
  pass.mask = request.mask;
  pass.shaping = request.shaping;
  pass.query_widths = forecast_.query_widths(request);

  if (!spec_.shares_tail()) {
    pass.embedding_stride = embedding_tiles(request.action_count);
    embed({action_words_, pass.genomes + kNetworkSize, request.action_count}, pass.slots,
          pass.slot_size, count, lane.embeddings.reserve(count * pass.embedding_stride),
          lane.stream);
    pass.embeddings = lane.embeddings.data();
  }
}

void Evaluator::queue_level(const Lane& lane, int depth) const {
  const Pass& pass = lane.pass;
  forward_.run(pass, depth, lane.stream);
  // The empty board always gets a choice, since the result names it.
  if (depth == 0 || depth >= pass.courses.fewest_forced) scorer_.run(pass, depth, lane.stream);
  (courses_differ(pass, depth) ? follow_courses : advance)(pass, depth, lane.stream);
}

}  // namespace neurowordle::cuda
