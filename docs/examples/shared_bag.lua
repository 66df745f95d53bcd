-- A game with draws: Poker Nim on three heaps with one shared bag. It needs --set total=T.
return {
  coordinates = { "a", "b", "c", "bag" },
  valid = function(a, b, c, bag) return a + b + c + bag <= params.total end,
  moves = function(emit, a, b, c, bag)
    if a + b + c == 0 then return end
    for x = 0, a + bag do if x ~= a then emit(x, b, c, bag + a - x) end end
    for x = 0, b + bag do if x ~= b then emit(a, x, c, bag + b - x) end end
    for x = 0, c + bag do if x ~= c then emit(a, b, x, bag + c - x) end end
  end,
}
