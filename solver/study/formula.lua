-- Runs a formula on a batch of positions. lua_formula.cpp says what the arguments are.
local prelude, memory, guards_code, source, kind, arguments, mentioned, lookups = ...
local fail, show, offer = prelude.fail, prelude.show, prelude.offer
local guards = assert(load(guards_code, "=retronim"))(prelude)
local whole = guards.whole

-- LuaFormula::Shared
local shared = require("ffi").cast([[struct {
  const double *inputs; double *results; const uint32_t *one_heap; double one_heap_size;
  int32_t (*find)(void *, int32_t, int32_t); void *owner; double *entries;
  int32_t rows, row, next, outside;
} *]], memory)

local outcomes = {[0] = "N", "P", "D"}
local function present(x) return x >= 0 and x or nil end

setmetatable(string, {__index = function(_, key)
  if type(key) == "number" then
    fail("text has no entries in Lua; write string.sub(text, i, i), from i = 1")
  end
end})

if shared.one_heap_size > 0 then
  offer("G", function(n)
    if prelude.natural(n, "G") >= shared.one_heap_size then
      fail("G(" .. show(n) .. ") is past G(" .. show(shared.one_heap_size - 1) ..
           "), the last that is known")
    end
    return shared.one_heap[n]
  end)
end

-- An error costs microseconds. So a look-up that falls outside only marks the row, and gives
-- made-up values. The formula's result is then dropped, and so is any error that they lead to.
local function look_up_in(number, name, length, columns)
  local entries, find, owner = shared.entries, shared.find, shared.owner
  local of_found = {__index = function(_, key)
    if key ~= "outcome" and key ~= "grundy" and key ~= "remoteness" then
      fail(name .. "(..) has .outcome, .grundy and .remoteness, and nothing for " .. show(key))
    elseif not columns:find(key) then
      fail("the table of " .. name .. "(..) has no " .. key .. "; solve it with --values " .. key)
    end
  end}
  local function values(outcome, grundy, remoteness)
    return setmetatable({outcome = outcome, grundy = grundy, remoteness = remoteness}, of_found)
  end
  local has_grundy, has_remoteness = columns:find("grundy") and 0, columns:find("remoteness") and 0
  local function put(k, x)
    if type(x) ~= "number" then
      fail(name .. "(..) needs numbers, or one list of them, not " .. show(x))
    end
    entries[k - 1] = whole(x)
  end
  return function(...)
    local count, a, b, c, d = select("#", ...), ...
    if count <= 4 and type(a) == "number" then  -- without a loop, it compiles inline
      put(1, a)
      if count > 1 then put(2, b) end
      if count > 2 then put(3, c) end
      if count > 3 then put(4, d) end
    else
      local list = count == 1 and type(a) == "table" and a or {...}
      count = list == a and #a or count
      if count > 4096 then fail(name .. "(..) takes at most 4,096 entries") end
      for k = 1, count do put(k, list[k]) end
    end
    if length > 0 and count ~= length then
      fail(name .. "(..) needs the " .. length .. " entries of a position, not " .. count)
    end
    local found = find(owner, number, count)
    if found == 1 then
      return values(outcomes[entries[0]], present(entries[1]), present(entries[2]))
    end
    shared.outside = found == 0 and shared.outside + 1 or 0
    if found < 0 or shared.outside > 16 then error("no such position", 0) end  -- ends a search
    return values("N", has_grundy, has_remoteness)
  end
end
local tables = 0
for name, length, columns in lookups:gmatch("(%S+) (%d+) (%S-);") do
  offer(name, look_up_in(tables, name, tonumber(length), columns))
  tables = tables + 1
end

for name in mentioned:gmatch("[^,]+") do local _ = prelude.names[name] end  -- fails if unknown

local formula = guards.compile(arguments, source)
prelude.freeze({})

local function result(x)
  if tables > 0 and shared.outside > 0 then return -0.5 end
  if kind == "truth" then
    if type(x) ~= "boolean" then
      fail("it gives " .. show(x) .. ", not true or false; compare it, as in x == 0")
    end
    return x and 1 or 0
  end
  if x == nil then return -1 end
  if type(x) ~= "number" then fail("it gives " .. show(x) .. ", not a number") end
  return whole(x) == -1 and -1.5 or x
end

-- The loop over the rows is written out for these arguments, so that LuaJIT compiles it whole.
local reads, fill, length = {}, "", "0"
for name in arguments:gmatch("[^, ]+") do
  local read = "inputs[at + " .. #reads .. "]"
  local is_built_in = ("," .. arguments):find("," .. name .. " ", 1, true)
  if is_built_in and name == "pos" then
    fill = "local pos = {} for i = 1, LENGTH do pos[i] = inputs[at + " .. #reads .. " + i] end"
    read, length = "as_pos(pos)", read
  elseif is_built_in then
    read = name == "outcome" and "outcomes[" .. read .. "]" or "present(" .. read .. ")"
  end
  reads[#reads + 1] = read
end
local loop = ([[
  local shared, formula, result, outcomes, as_pos, present = ...
  return function()
    local inputs, results, at = shared.inputs, shared.results, shared.next
    for row = shared.row, shared.rows - 1 do
      local after = at + WIDTH + LENGTH
      shared.row, shared.next, shared.outside = row, after, 0
      ]] .. fill .. [[ ;
      results[row] = result((formula(READS)))
      at = after
    end
  end]]):gsub("%u+", {WIDTH = #reads, LENGTH = length, READS = table.concat(reads, ", ")})
local go_on =
  assert(load(loop, "=retronim"))(shared, formula, result, outcomes, guards.pos, present)

return tables == 0 and go_on or function()
  while true do
    local ended, message = pcall(go_on)
    if ended then return end
    if shared.outside == 0 then error(message, 0) end
    shared.results[shared.row], shared.row = -0.5, shared.row + 1
  end
end, ""
