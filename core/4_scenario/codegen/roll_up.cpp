#include "core/4_scenario/codegen/roll_up.h"

#include <algorithm>
#include <span>

namespace streamscope::codegen {
namespace {

/// A pattern is guessed from this many rounds. Longer cycles become a loop within a loop.
constexpr std::size_t kRoundsToGuessFrom = 66;
constexpr std::size_t kLongestBody = 256;
/// Statements that are alike but follow no pattern make each search slow. After this many
/// comparisons beyond a few for each statement, the rest stays as it is.
constexpr std::size_t kPatience = 20'000'000;

/// How a number changes from round to round.
struct Pattern {
  std::int64_t base = 0;
  Number::Term term;

  [[nodiscard]] std::int64_t at(std::size_t round) const {
    const auto counter = static_cast<std::int64_t>(round);
    return base +
           term.factor * (term.modulus == 0 ? counter : (counter + term.phase) % term.modulus);
  }
};

std::size_t roundsMatched(const Pattern& pattern, std::span<const std::int64_t> values) {
  std::size_t round = 0;
  while (round < values.size() && pattern.at(round) == values[round]) {
    ++round;
  }
  return round;
}

/// There are at least two values.
Pattern guess(std::span<const std::int64_t> values) {
  Pattern best{values[0], {.factor = values[1] - values[0]}};
  // If it wraps, that is either right after the first round or where the even steps end.
  for (const std::size_t wrap : {roundsMatched(best, values), std::size_t{1}}) {
    const std::size_t pair = wrap == 1 ? 1 : 0;
    const std::int64_t factor =
        wrap < values.size() && values.size() > 2 ? values[pair + 1] - values[pair] : 0;
    const std::int64_t modulus = factor == 0 ? 0 : (values[wrap - 1] - values[wrap]) / factor + 1;
    const Pattern cycle{values[std::min(wrap, values.size() - 1)],
                        {0, factor, modulus, modulus - static_cast<std::int64_t>(wrap)}};
    if (modulus > 1 && cycle.term.phase >= 0 &&
        roundsMatched(cycle, values) > roundsMatched(best, values)) {
      best = cycle;
    }
  }
  return best;
}

/// Statements taken as rounds of a loop, with `period` of them in its body.
class Rounds {
 public:
  Rounds(std::span<const Code> statements, std::size_t period)
      : statements_(statements), period_(period) {
    while (alike_ < kRoundsToGuessFrom && hasShape(alike_)) {
      ++alike_;
    }
    if (alike_ < 2) {
      return;
    }
    guessPatterns(alike_);
    while (hasShape(count_) && fitsPatterns(count_)) {
      ++count_;
    }
  }

  /// Any two rounds fit a pattern, so two count only if their numbers suggest a loop.
  [[nodiscard]] bool makeALoop() const {
    const auto isNatural = [](const Pattern& pattern) {
      return pattern.term.factor == 0 || pattern.base == 0;
    };
    return count_ > 2 || (count_ == 2 && period_ > 1 && std::ranges::all_of(patterns_, isNatural));
  }
  [[nodiscard]] std::size_t cost() const { return 1 + (alike_ - 1) * period_; }
  [[nodiscard]] std::size_t length() const { return count_ * period_; }

  [[nodiscard]] Code loop() const {
    Code body;
    for (std::size_t place = 0; place < period_; ++place) {
      Code statement = statements_[place];
      for (std::size_t round = 1; round < count_; ++round) {
        statement.standFor(statements_[round * period_ + place]);
      }
      body += statement;
    }
    const int height = body.loopHeight + 1;
    auto pattern = patterns_.begin();
    for (Number& number : body.numbers()) {
      number.constant = pattern->base;
      if (pattern->term.factor != 0) {
        number.terms.emplace_back(pattern->term).loopHeight = height;
      }
      ++pattern;
    }
    const std::string counter = counterName(height);
    Code result = code("for (size_t $ = 0; $ < $; ++$) {\n$}\n", counter, counter, plain(count_),
                       counter, body);
    result.loopHeight = height;
    return result;
  }

 private:
  [[nodiscard]] bool hasShape(std::size_t round) const {
    return (round + 1) * period_ <= statements_.size() &&
           std::ranges::equal(statements_.first(period_),
                              statements_.subspan(round * period_, period_),
                              [](const Code& a, const Code& b) { return a.hasShapeOf(b); });
  }

  void guessPatterns(std::size_t rounds) {
    std::vector<std::int64_t> values(rounds);
    for (std::size_t statement = 0; statement < period_; ++statement) {
      for (std::size_t number = 0; number < statements_[statement].numbers().size(); ++number) {
        for (std::size_t round = 0; round < rounds; ++round) {
          values[round] = statements_[round * period_ + statement].numbers()[number].constant;
        }
        patterns_.push_back(guess(values));
      }
    }
  }

  [[nodiscard]] bool fitsPatterns(std::size_t round) const {
    auto pattern = patterns_.begin();
    return std::ranges::all_of(
        statements_.subspan(round * period_, period_), [&](const Code& statement) {
          return std::ranges::all_of(statement.numbers(), [&](const Number& number) {
            return pattern++->at(round) == number.constant;
          });
        });
  }

  std::span<const Code> statements_;
  std::size_t period_;
  std::vector<Pattern> patterns_;
  std::size_t alike_ = 1;
  std::size_t count_ = 0;
};

/// Makes the loops whose bodies have `period` statements. Returns whether there were any.
bool rollOnce(std::vector<Code>& statements, std::size_t period, std::size_t& patience) {
  std::size_t kept = 0;
  for (std::size_t at = 0; at < statements.size(); ++kept) {
    const std::size_t inView = patience > 0 ? statements.size() - at : 0;
    const Rounds rounds{std::span(statements).subspan(at, inView), period};
    patience -= std::min(patience, rounds.cost());
    if (rounds.makeALoop()) {
      statements[kept] = rounds.loop();
      at += rounds.length();
    } else {
      std::swap(statements[kept], statements[at++]);
    }
  }
  const bool rolled = kept < statements.size();
  statements.resize(kept);
  return rolled;
}

}  // namespace

Code rolledUp(std::vector<Code> statements) {
  // Short bodies first, so that inner loops are found before those around them.
  std::size_t patience = kPatience + 32 * statements.size();
  for (std::size_t period = 1;
       patience > 0 && period <= std::min(kLongestBody, statements.size() / 2);) {
    period = rollOnce(statements, period, patience) ? 1 : period + 1;
  }
  Code all;
  for (const Code& statement : statements) {
    all += statement;
  }
  return all;
}

}  // namespace streamscope::codegen
