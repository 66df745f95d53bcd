-- Maharaja Nim: a piece moves toward the corner like a queen, as in Wythoff's game, or a knight.
return {
  coordinates = { "x", "y" },
  moves = function(emit, x, y)
    for step = 1, x do emit(x - step, y) end
    for step = 1, y do emit(x, y - step) end
    for step = 1, math.min(x, y) do emit(x - step, y - step) end
    if x >= 1 and y >= 2 then emit(x - 1, y - 2) end
    if x >= 2 and y >= 1 then emit(x - 2, y - 1) end
  end,
}
