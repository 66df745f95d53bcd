#include "solver/study/formula_driver.hpp"

namespace retronim::lua {

const std::string_view kFormulaDriver = R"lua(
local prelude, memory, source, kind, arguments, mentioned, lookups = ...
local fail, show, exact, offer, floor = prelude.fail, prelude.show, prelude.exact, prelude.offer, math.floor
local shared = require("ffi").cast([[struct {
  const double *inputs; double *results; const uint32_t *one_heap; double one_heap_size;
  int32_t (*find)(void *, int32_t, int32_t); void *owner; double *entries;
  int32_t rows, row, next, outside;
} *]], memory)

local function whole(x)
  if type(x) == "number" and floor(x) ~= x then
    fail(show(x) .. " is a fraction; for whole division write math.floor(a / b)")
  end
  return exact(x)
end

local outcomes = {[0] = "N", "P", "D"}
local is_outcome = {N = true, P = true, D = true}
offer("_exact", exact)
offer("_whole", whole)
offer("_test", function(x)
  if x == 0 then fail("a 0 is used as a condition, and in Lua it is true; write x ~= 0") end
  return x
end)
offer("_not", function(x)
  if type(x) == "number" or type(x) == "string" then
    fail("'not' is applied to " .. show(x) .. "; write x == 0, or not (a == b)")
  end
  return not x
end)

local function same_entries(a, b)
  for key, entry in next, a do
    local other = rawget(b, key)
    if entry ~= other and not (type(entry) == "table" and type(other) == "table" and same_entries(entry, other)) then return false end
  end
  for key in next, b do
    if rawget(a, key) == nil then return false end
  end
  return true
end

-- Asked only for what a list does not have.
local function absent(_, key)
  if type(key) == "number" and (whole(key) < 1) then
    fail("a list has no entry " .. show(key) .. "; in Lua the first is list[1], and the last list[#list]")
  end
end
local of_list = {__index = absent}
local of_pos = {__index = function(list, key)
  if type(key) ~= "number" then fail("pos is a list, and " .. show(key) .. " is no place in it; its length is #pos") end
  return absent(list, key)
end}
setmetatable(string, {__index = function(_, key)
  if type(key) == "number" then fail("text has no entries in Lua; write string.sub(text, i, i), from i = 1") end
end})
offer("_list", function(list) return setmetatable(list, of_list) end)
offer("_peek", function(t, key)
  if type(t) == "table" then return rawget(t, key) end
  return t[key]
end)
offer("_same", function(a, b)
  if type(a) == "table" and type(b) == "table" then return a == b or same_entries(a, b) end
  if type(a) ~= type(b) and a ~= nil and b ~= nil or is_outcome[a] ~= is_outcome[b] then
    fail(show(a) .. " is compared with " .. show(b) .. ", which it can never equal" ..
         ((is_outcome[a] or is_outcome[b]) and "; outcomes are 'P', 'N' and 'D'" or ""))
  end
  return whole(a) == whole(b)
end)
if shared.one_heap_size > 0 then
  offer("G", function(n)
    if prelude.natural(n, "G") >= shared.one_heap_size then
      fail("G(" .. show(n) .. ") is past G(" .. show(shared.one_heap_size - 1) .. "), the last that is known")
    end
    return shared.one_heap[n]
  end)
end

local function present(x) return x >= 0 and x or nil end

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
  local has_grundy, has_remoteness = columns:find("grundy") and 0, columns:find("remoteness") and 0
  local function put(k, x)
    if type(x) ~= "number" then fail(name .. "(..) needs numbers, or one list of them, not " .. show(x)) end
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
      return setmetatable({outcome = outcomes[entries[0]], grundy = present(entries[1]), remoteness = present(entries[2])}, of_found)
    end
    shared.outside = found == 0 and shared.outside + 1 or 0
    if found < 0 or shared.outside > 16 then error("no such position", 0) end  -- ends a search
    return setmetatable({outcome = "N", grundy = has_grundy, remoteness = has_remoteness}, of_found)
  end
end
local tables = 0
for name, length, columns in lookups:gmatch("(%S+) (%d+) (%S-);") do
  offer(name, look_up_in(tables, name, tonumber(length), columns))
  tables = tables + 1
end

for name in mentioned:gmatch("[^,]+") do local _ = prelude.names[name] end

local formula = prelude.compile("return function(" .. arguments .. ") " .. source .. "\nend")()
prelude.freeze({})

local reads, width, fill = {}, 0, ""
for name in arguments:gmatch("[^, ]+") do
  local read = "inputs[at + " .. width .. "]"
  local built_in = ("," .. arguments):find("," .. name .. " ", 1, true)
  if built_in and name == "pos" then
    fill = "local pos = {} for i = 1, " .. read .. " do pos[i] = inputs[at + " .. width .. " + i] end" ..
           " setmetatable(pos, of_pos)"
    read = "pos"
  elseif built_in then
    read = name == "outcome" and "outcomes[" .. read .. "]" or "present(" .. read .. ")"
  end
  reads[#reads + 1], width = read, width + 1
end

local function result(x)
  if tables > 0 and shared.outside > 0 then return -0.5 end
  if kind == "truth" then
    if type(x) ~= "boolean" then fail("it gives " .. show(x) .. ", not true or false; compare it, as in x == 0") end
    return x and 1 or 0
  end
  if x == nil then return -1 end
  if type(x) ~= "number" then fail("it gives " .. show(x) .. ", not a number") end
  return whole(x) == -1 and -1.5 or x
end

local go_on = assert(load([[
  local shared, formula, result, outcomes, of_pos, present = ...
  return function()
    local inputs, results, at = shared.inputs, shared.results, shared.next
    for row = shared.row, shared.rows - 1 do
      local after = at + ]] .. width .. (fill ~= "" and " + inputs[at + " .. (width - 1) .. "]" or "") .. [[ ;
      shared.row, shared.next, shared.outside = row, after, 0
      ]] .. fill .. [[
      results[row] = result((formula(]] .. table.concat(reads, ", ") .. [[)))
      at = after
    end
  end]], "=retronim"))(shared, formula, result, outcomes, of_pos, present)

return tables == 0 and go_on or function()
  while true do
    local ended, message = pcall(go_on)
    if ended then return end
    if shared.outside == 0 then error(message, 0) end
    shared.results[shared.row], shared.row = -0.5, shared.row + 1
  end
end, ""
)lua";

}  // namespace retronim::lua
