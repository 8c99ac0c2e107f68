#pragma once

#include <unordered_map>
#include <vector>

#include "model/action_filter.hpp"

namespace neurowordle {

// The answers and actions of a population, and the tables that follow from them.
class Vocabulary {
 public:
  Vocabulary(std::vector<Word> answer_words, std::vector<Word> action_words);

  // The word's index among the actions, or kOutsideAction.
  int action_of(const Word& word) const;

  std::vector<Word> answers;
  std::vector<Word> actions;
  std::vector<int32_t> answer_actions;  // action_of each answer
  std::vector<ActionBits> statements;   // for ActionFilter

 private:
  std::unordered_map<uint32_t, int> action_by_code_;
};

}  // namespace neurowordle
