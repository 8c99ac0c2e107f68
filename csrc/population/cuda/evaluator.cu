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

// Waits for a pass's records and figures, if it has any. Its genomes start at `first`.
void collect(const Pass& pass, const Stream& stream, size_t first, const Outputs& outputs) {
  const size_t count = pass.genome_count, games = pass.game_count;
  if (pass.by_turn) stream.download(pass.by_turn, count, &outputs.by_turn[first]);
  if (pass.records) stream.download(pass.records, count * games, &outputs.games[first * games]);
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
  // So do a small batch's trunk sums, which are at most two fifths of its trees.
  const size_t sums = Workspace::bytes_of_trunk_sums(games);
  return std::min(genomes * trees, kBudget) + std::min(genomes * embeddings, kBudget) +
         std::min(genomes * sums, kBudget * 2 / 5);
}

int Evaluator::start(const Evaluation& request, const CourseTable& courses,
                     const Outputs& outputs) {
  const int tray = (latest_tray_ + 1) % kMostStarted;
  if (request.shaping && !population_.opener_splits) {
    const int actions = spec_.action_count();
    split_by_openers(population_, actions, opener_splits_.reserve(actions), stream_);
    population_.opener_splits = opener_splits_.data();
  }
  const int total = int(request.genomes.size()), levels = courses.courses().levels();
  results_.reserve(total);
  trays_[tray].results.reserve(total);
  trays_[tray].shaped_games = request.shaping ? request.games : 0;
  const size_t bytes_each = bytes_per_genome(request.games, levels, request.action_count,
                                             spec_.shares_tail(), request.is_plain());
  const int share = genomes_at_once(total, bytes_each);
  for (int first = 0; first < total; first += share) {
    const int count = std::min(share, total - first);
    const int lanes = lanes_for(count, bytes_each);
    Pass whole = send(request, courses, first, count);
    whole.results = results_.data() + first;
    whole.results_on_host = trays_[tray].results.data() + first;
    whole.is_alone = lanes == 1;
    whole.is_in_crowd = lanes == kMostLanes;
    std::vector<Pass> passes;
    for (int i = 0; i < lanes; ++i) {
      const int start = i * count / lanes, end = (i + 1) * count / lanes;
      passes.push_back(part_of(whole, start, end - start));
    }
    workspace_.attach(passes, request, !outputs.games.empty());
    // Launched one by one, a crowd's kernels would take the host longer than they take the GPU.
    const auto build = [&](cudaGraph_t graph) { add_to_graph(passes, graph); };
    if (!whole.is_in_crowd || !graphs_.try_launch(passes, stream_, build)) add_to_streams(passes);
    if (first == 0 && request.meanwhile) request.meanwhile();
    for (const Pass& pass : passes) collect(pass, stream_, pass.results - results_.data(), outputs);
  }
  trays_[tray].is_full.record(stream_);
  return latest_tray_ = tray;
}

void Evaluator::finish(int tray, std::span<GenomeResult> results) {
  const Tray& waiting = trays_[tray];
  waiting.is_full.wait();
  std::copy_n(waiting.results.data(), results.size(), results.data());
  if (waiting.shaped_games > 0) forecast_.learn(waiting.shaped_games, results);
}

// While one lane's kernel waits for memory, another's can compute. But each lane needs enough work
// to keep its part of the GPU busy.
int Evaluator::lanes_for(int genomes, size_t bytes_each) const {
  if (genomes >= std::max(kFewestToSplit * multiprocessors_, kMostLanes)) return kMostLanes;
  return genomes * bytes_each > kBudget / 2 ? std::min(genomes, 2) : 1;
}

// Sends down the request for `count` of its genomes.
Pass Evaluator::send(const Evaluation& request, const CourseTable& courses, int first, int count) {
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
  // The answers come last: their number may vary, and what follows them would move.
  std::tie(pass.slots, pass.first_answers, pass.courses.openers, pass.courses.starts,
           pass.game_answers) =
      request_.send(stream_, request.genomes.subspan(first, count),
                    std::span(std::as_const(firsts)), courses.openers(first, count),
                    courses.starts(first, count), std::span(lowest, highest + request.games));
  pass.game_count = request.games;
  pass.filter.action_count = request.action_count;
  pass.mask = request.mask;
  pass.shaping = request.shaping;
  pass.query_widths = forecast_.query_widths(request);
  if (!spec_.shares_tail()) {
    pass.embedding_stride = embedding_tiles(request.action_count);
    pass.embeddings = own_embeddings_.reserve(count * pass.embedding_stride);
  }
  return pass;
}

Pass Evaluator::part_of(Pass pass, int first, int count) {
  pass.genome_count = count;
  pass.slots += first;
  pass.first_answers += first;
  pass.courses = pass.courses.from(first);
  pass.results += first;
  pass.results_on_host += first;
  pass.embeddings += first * pass.embedding_stride;
  return pass;
}

void Evaluator::add_to_streams(std::span<const Pass> passes) const {
  const std::span others = std::span(side_streams_).first(passes.size() - 1);
  std::vector<const Queue*> queues = {&stream_};
  for (const Stream& other : others) {
    other.follow(stream_);
    queues.push_back(&other);
  }
  add_to_queues(passes, queues);
  for (const Stream& other : others) stream_.follow(other);
}

void Evaluator::add_to_graph(std::span<const Pass> passes, cudaGraph_t graph) const {
  const std::vector<Chain> chains(passes.size(), Chain(graph));
  std::vector<const Queue*> queues;
  for (const Chain& chain : chains) queues.push_back(&chain);
  add_to_queues(passes, queues);
}

// The passes take turns, a level at a time, so that no stream waits long for its first kernels.
void Evaluator::add_to_queues(std::span<const Pass> passes,
                              std::span<const Queue* const> queues) const {
  const int count = int(passes.size());
  for (int i = 0; i < count; ++i) {
    const Pass& pass = passes[i];
    if (!spec_.shares_tail()) {
      embed({action_words_, pass.genomes + kNetworkSize, pass.filter.action_count}, pass.slots,
            pass.slot_size, pass.genome_count, pass.embeddings, *queues[i]);
    }
    plant(pass, *queues[i]);
    add_level(pass, 0, *queues[i]);
  }
  for (int depth = 1; depth < passes[0].courses.levels(); ++depth) {
    for (int i = 0; i < count; ++i) add_level(passes[i], depth, *queues[i]);
  }
  for (int i = 0; i < count; ++i) tally(passes[i], *queues[i]);
}

void Evaluator::add_level(const Pass& pass, int depth, const Queue& queue) const {
  forward_.run(pass, depth, queue);
  // The empty board always gets a choice, since the result names it.
  if (depth == 0 || depth >= pass.courses.fewest_forced) scorer_.run(pass, depth, queue);
  if (courses_differ(pass, depth)) {
    follow_courses(pass, depth, queue);
  } else if (pass.game_count <= kMostGamesInSmallTree) {
    advance_small(pass, depth, queue);
  } else {
    advance(pass, depth, queue);
  }
}

}  // namespace neurowordle::cuda
