-- The Silver Dollar game with three coins, of which number `dollar` from the left is the prize.
-- A move slides a coin left, or pockets the leftmost. Whoever pockets the dollar wins.
-- A pocketed coin is on square 0, and the game is over once the dollar is.
return {
  coordinates = { "a", "b", "c", "dollar" },
  valid = function(a, b, c, dollar)
    return dollar > 0 and (a < b or a == 0) and (b < c or b == 0) and a <= b and b <= c
  end,
  moves = function(emit, a, b, c, dollar)
    if select(dollar, a, b, c) == 0 then return end
    for x = 0, a - 1 do emit(x, b, c, dollar) end
    for x = a == 0 and 0 or a + 1, b - 1 do emit(a, x, c, dollar) end
    for x = b == 0 and 0 or b + 1, c - 1 do emit(a, b, x, dollar) end
  end,
}
