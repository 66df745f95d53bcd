-- Three-heap Nim in which one pass may be made in the whole game, but not once the heaps are empty.
return {
  coordinates = { "a", "b", "c", "pass" },
  moves = function(emit, a, b, c, pass)
    for x = 0, a - 1 do emit(x, b, c, pass) end
    for x = 0, b - 1 do emit(a, x, c, pass) end
    for x = 0, c - 1 do emit(a, b, x, pass) end
    if pass == 1 and a + b + c > 0 then emit(a, b, c, 0) end
  end,
}
