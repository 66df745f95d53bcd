-- Chomp on four rows, the longest first. Its first square is poisoned, so it stays.
return { coordinates = { "a", "b", "c", "d" }, valid = "a > 0 and a >= b >= c >= d", moves = {
  "x, min(x, b), min(x, c), min(x, d)  for x if x < a",
  "a, x, min(x, c), min(x, d)          for x if x < b",
  "a, b, x, min(x, d)                  for x if x < c",
  "a, b, c, x                          for x if x < d" } }
