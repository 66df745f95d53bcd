// A rule file with `options`.
#include "solver/games/rules/interpreter.hpp"
#include "solver/support/errors.hpp"

namespace retronim::rules {
namespace {

ListRules rules_of(const std::shared_ptr<const Interpreters>& lua) {
  return {.options =
              [lua](PositionView position, ListRules::Form form, SumSink emit) {
                const auto interpreter = lua->borrow();
                const std::span<const u64> words = interpreter->list_options(position, form);
                std::vector<PositionView> parts;
                for (size_t at = 0; at < words.size();) {
                  parts.resize(words[at++]);
                  for (PositionView& part : parts) {
                    part = words.subspan(at + 1, words[at]);
                    at += part.size() + 1;
                  }
                  emit(parts);
                }
              },
          .canonical =
              [lua](PositionView position) {
                check_exact(lua->file, position);
                const auto interpreter = lua->borrow();
                const PositionView list = interpreter->canonical(position);
                return Position(list.begin(), list.end());
              },
          .has_canonical = !lua->borrow()->contents().functions.empty()};
}

class ListGame : public Game {
 public:
  explicit ListGame(const std::shared_ptr<const Interpreters>& lua)
      : Game(lua->file.name, {rules_of(lua), Cycles::Unknown}), lua_(lua) {}

  const RuleFile* rule_file() const override { return &lua_->file; }

  std::unique_ptr<Space> space(const SpaceRequest& /*request*/) const override {
    throw UsageError("{} is played on lists, and has only the positions that play reaches", name());
  }

  void options(const SpaceRequest& /*space*/, PositionView /*position*/,
               PositionSink /*emit*/) const override {
    throw std::logic_error(name() + " gives its options as sums");
  }

  SubgameBounds bound_subgame(const Question& question) const override {
    return {{.from = question.position}};
  }

 private:
  std::shared_ptr<const Interpreters> lua_;
};

}  // namespace

std::unique_ptr<Game> make_list_game(const std::shared_ptr<const Interpreters>& lua) {
  return std::make_unique<ListGame>(lua);
}

}  // namespace retronim::rules
