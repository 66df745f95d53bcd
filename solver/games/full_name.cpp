#include "solver/games/full_name.hpp"

#include "solver/games/rule_file.hpp"
#include "solver/support/shell.hpp"
#include "solver/support/text.hpp"

namespace retronim {

std::string full_name(const Game& game, size_t longest) {
  std::string text = one_line(game.name(), longest);
  const RuleFile* file = game.rule_file();
  if (file == nullptr) return text;
  for (const auto& [name, value] : file->typed.empty() ? file->params : file->typed)
    text += " --set " + one_line(shell_word(fmt::format("{}={}", name, value)), kHuge);
  return text;
}

}  // namespace retronim
