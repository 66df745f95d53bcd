-- Variants of Nim on two coordinates whose moves are no vectors or rays. Choose with --set game=NAME.
local nim = { "a - k, b for k if k >= 1", "a, b - k for k if k >= 1" }
local both = "a - k, b - k for k if k >= 1"

local moves = {
  fibonacci = { "a - k, min(a - k, 2 * k) for k if 1 <= k <= b" },
  memory = { "a - k, k for k if k >= 1 and k != b" },
  parity = { "x, b for x if x < a and x % 2 != a % 2", "a, y for y if y < b and y % 2 != b % 2" },
  halve = { nim[1], nim[2], "a // 2, b // 2 if a + b > 0" },
  delete = { "k, a - 1 - k for k", "k, b - 1 - k for k" },
  splythoff = { nim[1], nim[2], both, "k, b - a - k for k if a >= 1 and 1 <= k < b - a",
                "a - b - k, k for k if b >= 1 and 1 <= k < a - b" },
  yama = { "a - k, b + 1 for k if k >= 2", "a + 1, b - k for k if k >= 2" },
  triangular = { both, "a - k, b + j for k, j if 1 <= j < k", "a + j, b - k for k, j if 1 <= j < k" },
  bounded = { "a - k, b for k if 1 <= k <= b", "a, b - k for k if 1 <= k <= a" },
  cycle = { nim[1], nim[2], "1, 1 if a == 0 and b == 1" },
}

return { coordinates = { "a", "b" }, moves = moves[params.game], symmetric = params.game == "splythoff" }
