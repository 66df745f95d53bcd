-- The rule of misère Nim, applied to the gaps in two lanes of eight squares.
local first, second = 6 - a - b, 6 - c - d
return xor(first, second) == (math.max(first, second) > 1 and 0 or 1)
