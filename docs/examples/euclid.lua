-- Euclid: take a multiple of the smaller number from the larger. The game ends when one is 0.
return {
  coordinates = { "a", "b" },
  moves = function(emit, a, b)
    if a == 0 or b == 0 then return end
    for x = a - b, 0, -b do emit(x, b) end
    for y = b - a, 0, -a do emit(a, y) end
  end,
}
