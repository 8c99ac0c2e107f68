#include "support/fixtures.hpp"

#include <algorithm>
#include <cmath>
#include <fstream>
#include <numeric>
#include <random>

namespace neurowordle::test {

std::vector<Word> bundled_words(const std::string& name) {
  std::ifstream file(NEUROWORDLE_DATA "/" + name + ".txt");
  std::vector<Word> all;
  for (std::string text; file >> text;) all.push_back(parse_word(text));
  return all;
}

std::vector<Word> words(std::initializer_list<const char*> texts) {
  std::vector<Word> all;
  for (const char* text : texts) all.push_back(parse_word(text));
  return all;
}

std::vector<std::string> texts(const std::vector<Word>& words) {
  std::vector<std::string> all;
  for (const Word& word : words) all.push_back(format_word(word));
  return all;
}

std::vector<Word> sample(std::vector<Word> words, int count, unsigned seed) {
  std::shuffle(words.begin(), words.end(), std::mt19937(seed));
  words.resize(count);
  return words;
}

std::vector<Word> words_over(int letters) {
  std::vector<Word> all(letters * letters * letters * letters * letters);
  for (int index = 0; index < int(all.size()); ++index) {
    int digits = index;
    for (Letter& letter : all[index]) {
      letter = Letter(digits % letters);
      digits /= letters;
    }
  }
  return all;
}

std::vector<int32_t> indices(int count, int first) {
  std::vector<int32_t> all(count);
  std::iota(all.begin(), all.end(), first);
  return all;
}

Board board_after(const char* answer, std::initializer_list<const char*> guesses) {
  WordleGrid grid(parse_word(answer));
  for (const Word& guess : words(guesses)) grid.play(guess);
  return grid;
}

// Marsaglia's polar method. What std::normal_distribution draws differs between standard libraries.
static std::vector<float> normal_values(int count, unsigned seed) {
  std::mt19937 random(seed);
  const auto uniform = [&] { return float(random()) * 0x1p-31f - 1; };
  std::vector<float> values;
  while (int(values.size()) < count) {
    const float x = uniform(), y = uniform(), square = x * x + y * y;
    if (square > 1 || square == 0) continue;
    const float scale = std::sqrt(-2 * std::log(square) / square);
    values.insert(values.end(), {y * scale, x * scale});
  }
  return values;
}

std::vector<Half> random_genome(int action_count, unsigned seed) {
  constexpr float kScales[kSegmentCount] = {0.45f, 0.125f, 0.125f, 0.09f, 0.125f, 0.5f};
  std::vector<Half> genome(kNetworkSize + action_count * kTailSize);
  const std::vector<float> normal = normal_values(int(genome.size()), seed);
  for (int gene = 0; gene < int(genome.size()); ++gene) {
    genome[gene] = to_half(kScales[segment_of(gene)] * normal[gene]);
  }
  return genome;
}

std::vector<Half> letter_loving_genome(int action_count) {
  std::vector<Half> genome(kNetworkSize + action_count * kTailSize);
  const auto set = [&](int gene, float value) { genome[gene] = to_half(value); };
  // Hidden unit (position, letter) fires if the letter is there and its tile is not grey. There are
  // 128 units, so the last position goes without Y and Z.
  for (int unit = 0; unit < Encoder0::kOutputs; ++unit) {
    const int position = unit / kAlphabetSize;
    set(Encoder0::row(unit) + unit, 1);
    set(Encoder0::row(kLetterFeatures + kTileColours * position + int(Tile::kGrey)) + unit, -1);
    set(Encoder1::row(unit) + unit % kAlphabetSize, 1);
  }
  for (int letter = 0; letter < kAlphabetSize; ++letter) {
    for (int slot = 0; slot < kTurnSlots; ++slot) {
      set(Trunk0::row(first_input_of_slot(slot) + letter) + letter, 1);
    }
    set(Trunk1::row(letter) + letter, 1);
    set(Trunk2::row(letter) + letter, 1);
  }
  set(Trunk0::row(kVirginInput) + ('c' - 'a'), 1);
  return genome;
}

}  // namespace neurowordle::test
