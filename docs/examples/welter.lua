-- Welter's game with three coins: move one to any lower empty square.
local function emit_sorted(emit, x, y, z)
  if x == y or x == z then return end
  if x < y then emit(x, y, z) elseif x < z then emit(y, x, z) else emit(y, z, x) end
end

return {
  coordinates = { "a", "b", "c" },
  valid = function(a, b, c) return a < b and b < c end,
  moves = function(emit, a, b, c)
    for x = 0, a - 1 do emit_sorted(emit, x, b, c) end
    for x = 0, b - 1 do emit_sorted(emit, x, a, c) end
    for x = 0, c - 1 do emit_sorted(emit, x, a, b) end
  end,
}
