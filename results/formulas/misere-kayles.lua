-- The rule of misère Nim, applied to the heaps' Grundy values.
local sum, largest = 0, 0
for _, heap in ipairs(pos) do
  sum, largest = xor(sum, G(heap)), math.max(largest, G(heap))
end
return sum == (largest > 1 and 0 or 1)
