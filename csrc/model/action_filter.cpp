#include "model/action_filter.hpp"

namespace neurowordle {

std::vector<ActionBits> tabulate_statements(std::span<const Word> actions) {
  const int action_count = int(actions.size());
  std::vector<ActionBits> table(ceil_div(action_count, kActionBlock) * statement::kCount);
  for (int action = 0; action < action_count; ++action) {
    ActionBits* sets = &table[action / kActionBlock * statement::kCount];
    const auto record = [&](int positive, bool holds) {
      ActionBits& set = sets[holds ? positive : statement::negated(positive)];
      set.words[action % kActionBlock / 32] |= 1u << action % 32;
    };
    for (Letter letter = 0; letter < kAlphabetSize; ++letter) {
      const int count = count_letter(actions[action], letter);
      for (int i = 0; i < kWordLength; ++i) {
        record(statement::is_at(letter, i), actions[action][i] == letter);
        record(statement::exceeds(letter, i), count > i);
      }
    }
  }
  return table;
}

}  // namespace neurowordle
