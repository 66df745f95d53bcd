-- Moore's Nim as declared moves: a move lowers up to `most` of so many `heaps`. With 1 it is Nim.
local names = { unpack({ "a", "b", "c", "d", "e", "f", "g", "h" }, 1, params.heaps) }
local moves = {}

-- Adds a move for each way to choose more heaps, from `first` on, beside those in `lowered`.
local function choose(first, lowered, target)
  for i = first, #names do
    local name, entries = names[i], { unpack(target) }
    entries[i] = "new_" .. name
    local now = { name, unpack(lowered) }
    local list = table.concat(now, " ")
    moves[#moves + 1] = table.concat(entries, ", ")
      .. " for " .. list:gsub(" ", ", "):gsub("%a", "new_%0")
      .. " if " .. list:gsub(" ", " & "):gsub("%a", "new_%0 < %0"):gsub("&", "and")
    if #now < params.most then choose(i + 1, now, entries) end
  end
end

choose(1, {}, names)
return { coordinates = names, symmetric = true, moves = moves }
