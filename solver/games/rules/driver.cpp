// The Lua that loads a rule file and calls its functions.
//
// Each `emit` is Lua too, so that LuaJIT compiles it into the user's loops. A call into C would
// cost twenty times more. It writes whole numbers to `words`, and only counts those that find no
// room.
#include "solver/games/rules/interpreter.hpp"

namespace retronim::rules {

const std::string_view kDriver = R"lua(
local prelude, memory, source, origin = ...
local fail, show, opened, floor = prelude.fail, prelude.show, prelude.opened, math.floor
local shared = require("ffi").cast([[struct {
  double position[16], max[16]; int64_t *words; const int64_t *list; const int32_t *likings;
  int32_t room, count, limit, length, done, axis, full, stops, ends[64];
} *]], memory)

prelude.settings.strict = origin ~= "stored"
local params, typed, texts = {}, {}, {select(5, ...)}
for i = 1, #texts, 3 do
  local name, text, as_typed = texts[i], texts[i + 1], texts[i + 2]
  local inexact = as_typed ~= "" and text:find("^%d+$") and tonumber(text) >= 2^53
  params[name] = inexact and text or tonumber(text) or text == "true" or text ~= "false" and text
  typed[name] = as_typed ~= "" and as_typed or text
end
prelude.offer("params", params)
prelude.offer("typed", typed)

local game = prelude.compile(source)()
if type(game) ~= "table" then fail("it must end with: return { coordinates = {..}, moves = {..} }, or with a heap or an options function in the table") end

local form = game.heap ~= nil and "heap" or game.options ~= nil and "options" or "coordinates"
local keys = ({heap = "heap", options = "options, canonical", coordinates = "coordinates, moves, valid, lost, won, symmetric"})[form]
for key in prelude.names.pairs(game) do
  if type(key) ~= "string" or not (" " .. keys .. ","):find(" " .. key .. ",", 1, true) then
    fail("unknown key " .. show(key):gsub("^the text ", "") .. "; with " .. form .. " the keys are " .. keys ..
         (form == "coordinates" and "; the other forms have heap, or options" or ""))
  end
end

-- What C++ is told of the file: pairs of a key and a text.
local summary = {"form", form}
local function tell(key, text)
  if text:find("\0", 1, true) then fail(key .. " holds a zero byte") end
  summary[#summary + 1] = key
  summary[#summary + 1] = text
end

local function check_function(key, parameters, wanted)
  if type(game[key]) ~= "function" then fail(key .. " must be a function") end
  local info = debug.getinfo(game[key], "uS")
  if not info.isvararg and info.nparams ~= parameters then fail("line:" .. info.linedefined .. ": " .. key .. " must take " .. wanted) end
end

local function refuse_number(x)
  if type(x) ~= "number" or x ~= floor(x) then fail("emit got " .. show(x) .. ", which is not a whole number") end
  if x < 0 then fail("emit got the negative number " .. show(x)) end
  prelude.exact(x)
end

-- For a call that has emitted nothing. A function that does use emit may end with `return 0`.
local function check_result(key, result)
  if not prelude.settings.strict or result == nil or type(result) == "boolean" then return end
  local info, emit = debug.getinfo(game[key], "S"), debug.getlocal(game[key], 1)
  local number, mentions = 0, 0
  for line in (source .. "\n"):gmatch("(.-)\n") do
    number = number + 1
    if emit and number >= info.linedefined and number <= info.lastlinedefined then
      mentions = mentions + select(2, line:gsub("%-%-.*", ""):gsub("%f[%w_]" .. emit .. "%f[^%w_]", ""))
    end
  end
  if mentions == 1 or type(opened(result)) == "table" and next(opened(result)) ~= nil then
    fail("line:" .. info.linedefined .. ": " .. key .. " returns " .. show(result) .. ", which is no move; call emit(..) with each option")
  end
end

local function refuse_count() fail("it emits over 4194304 moves, which is the limit") end

-- An option is its number of heaps, and then those.
local function heap_form()
  check_function("heap", 2, "emit and the heap")
  local heap = prelude.freeze(game).heap
  local function put(x)
    local at = shared.count
    if not (type(x) == "number" and x >= 0 and x < shared.position[0] and floor(x) == x) then
      refuse_number(x)
      fail("emit got " .. show(x) .. ", and each heap that a move leaves must be below the old one")
    end
    if at < shared.room then shared.words[at] = x end
    shared.count = at + 1
  end
  local function emit(...)
    local count, a, b, c = select("#", ...), ...
    local at = shared.count
    if shared.done >= shared.limit or at > 2^28 then refuse_count() end
    if at < shared.room then shared.words[at] = count end
    shared.count, shared.done = at + 1, shared.done + 1
    if count > 0 then put(a) end
    if count > 1 then put(b) end
    if count > 2 then put(c) end
    if count > 3 then
      local all = {...}
      for i = 4, count do put(all[i]) end
    end
  end
  return {function()
    local result = heap(emit, shared.position[0])
    if result and shared.done == 0 then check_result("heap", result) end
  end}
end

-- An option is its number of lists, and then each as its length and its entries.
local function list_form()
  check_function("options", 2, "emit and the list")
  if game.canonical ~= nil then
    check_function("canonical", 1, "the list")
    tell("function", "canonical")
  end
  game = prelude.freeze(game)
  local options, canonical = game.options, game.canonical
  local function put(list, giver)
    list = opened(list)
    if type(list) ~= "table" then
      fail(giver .. " " .. show(list) .. ", and a position is a list, as in {1, 2}")
    end
    local length, at, words = #list, shared.count, shared.words
    if list[0] ~= nil or length == 0 and next(list) ~= nil then fail(giver .. " a table that is no list; its first entry must be [1]") end
    if length > 16384 then fail(giver .. " a list of over 16384 entries, which is the limit; does play never end?") end
    shared.count = at + length + 1
    if at + length >= shared.room then return end
    words[at] = length
    for i = 1, length do
      local x = list[i]
      if not (type(x) == "number" and x >= 0 and x < 2^53 and floor(x) == x) then refuse_number(x) end
      words[at + i] = x
    end
  end
  local function put_part(list)
    if not canonical or shared.axis == 0 or type(opened(list)) ~= "table" then return put(list, "emit got") end
    local copy = {}
    for i = 1, #list do copy[i] = list[i] end
    if #copy == 0 then local at = shared.count put(list, "emit got") shared.count = at end
    put(canonical(copy), "canonical gave")
  end
  local function emit(...)
    local count, a, b = select("#", ...), ...
    local at = shared.count
    if shared.done >= shared.limit or at > 2^28 then refuse_count() end
    if at < shared.room then shared.words[at] = count end
    shared.count, shared.done = at + 1, shared.done + 1
    if count > 0 then put_part(a) end
    if count > 1 then put_part(b) end
    if count > 2 then
      local all = {...}
      for i = 3, count do put_part(all[i]) end
    end
  end
  local new_table = require("table.new")
  local function given()
    local list = new_table(shared.length, 0)
    for i = 1, shared.length do list[i] = tonumber(shared.list[i - 1]) end
    return list
  end
  local function list_options()
    local result = options(emit, given())
    if result and shared.done == 0 then check_result("options", result) end
  end
  return {list_options, function() emit(given()) end}
end

local function read_coordinates()
  local names, seen = game.coordinates, {}
  if type(names) ~= "table" or #names < 1 or #names > 16 then fail("coordinates must list from 1 to 16 names") end
  for i = 1, #names do
    local name = names[i]
    if type(name) ~= "string" or not name:find("^[%a_][%w_]*$") or not load("local " .. name) or seen[name] then
      fail("coordinates must be distinct Lua names, and " .. show(name) .. " is not")
    end
    seen[name] = true
    tell("coordinate", name)
  end
  local all = "the " .. #names .. " coordinates"
  if type(game.moves) == "table" then
    local count = 0
    for _ in pairs(game.moves) do count = count + 1 end
    for i = 1, count do
      if type(game.moves[i]) ~= "string" then fail("moves[" .. i .. "] is " .. show(game.moves[i]) .. ", and must be a string") end
      tell("move", game.moves[i])
    end
  elseif type(game.moves) == "function" then
    check_function("moves", #names + 1, "emit and " .. all)
    tell("function", "moves")
  else
    fail("moves must be a list of strings, as in { \"a - 1\" }, or a function")
  end
  for _, key in ipairs({"valid", "lost", "won"}) do
    if type(game[key]) == "string" then
      tell(key, game[key])
    elseif type(game[key]) == "function" then
      check_function(key, #names, all)
      tell("function", key)
    elseif game[key] ~= nil then
      fail(key .. " must be a function, or a condition in quotes")
    end
  end
  if game.symmetric ~= nil and type(game.symmetric) ~= "boolean" then fail("symmetric must be true or false") end
  if game.symmetric then tell("symmetric", "") end
  return #names
end

-- The code is written out for the number of coordinates: <x#|, > stands for x0, x1 and so on.
local box_code = [[
  local shared, game, refuse, check_result, fail, show = ...
  local floor, type, moves = math.floor, type, game.moves

  local function emit(<x#|, >, extra)
    local n = shared.count
    if not (<FITS| and > and extra == nil and n < shared.limit) then refuse(<x#|, >, extra) end
    if n + COUNT <= shared.room then <shared.words[n + #] = x#| > end
    shared.count = n + COUNT
  end

  -- Once an option is P, the rest of the user's function is abandoned.
  local function emit_index(<x#|, >, extra)
    local n, index = shared.count, 0
    if not (<FITS| and > and extra == nil and n < shared.limit) then refuse(<x#|, >, extra) end
    <index = index * (shared.max[#] + 1) + x#| >
    if n < shared.room then shared.words[n] = index end
    shared.count = n + 1
    if shared.stops ~= 0 and shared.likings[index] < 0 then coroutine.yield() end
  end

  local function end_list()
    shared.ends[shared.done] = shared.count
    shared.done = shared.done + 1
    shared.position[COUNT - 1] = shared.position[COUNT - 1] + 1
  end

  -- Abandoning costs about as much as a hundred moves.
  local function list_rest()
    while shared.done < shared.length and shared.count <= shared.room / 2 do
      local start = shared.count
      shared.limit, shared.stops = start + 2^22, shared.likings ~= nil and shared.full > 128 and 1 or 0
      local result = moves(emit_index, <shared.position[#]|, >)
      if result and shared.count == start then check_result("moves", result) end
      shared.full = shared.count - start
      end_list()
    end
  end

  local function list_run()
    while shared.likings ~= nil do
      local worker = coroutine.create(list_rest)
      local ok, message = coroutine.resume(worker)
      if not ok then error(message, 0) end
      if coroutine.status(worker) == "dead" then return end
      end_list()
    end
    list_rest()
  end

  local function tester(key)
    local test = game[key]
    return function()
      local axis = shared.axis
      for i = 0, shared.length - 1 do
        local answer = test(<shared.position[#]|, >)
        if type(answer) ~= "boolean" then fail(key .. " must return true or false, not " .. show(answer)) end
        shared.ends[i] = answer and 1 or 0
        shared.position[axis] = shared.position[axis] + 1
      end
    end
  end

  local function list_entries()
    shared.limit = COUNT * 2^22
    local result = moves(emit, <shared.position[#]|, >)
    if result and shared.count == 0 then check_result("moves", result) end
  end
  return {list_entries, list_run, tester("valid"), tester("lost"), tester("won")}
]]

local function box_form()
  local count = read_coordinates()
  local function refuse(...)
    local given, shown = {...}, {}
    for i = 1, count + 1 do
      local x = given[i]
      shown[i] = x ~= nil and show(x) or nil
      if (x == nil) == (i <= count) then fail("emit needs " .. count .. " coordinates, and got " .. (i > count and "more" or "nil for number " .. i)) end
      if x ~= nil and (type(x) ~= "number" or x ~= floor(x)) then refuse_number(x) end
    end
    if shared.count >= shared.limit then refuse_count() end
    fail("the move to " .. table.concat(shown, ",") .. " leaves the space")
  end
  local code = box_code:gsub("COUNT", count):gsub("<(%a[^|\n]*)|(.-)>", function(pattern, separator)
    local parts = {}
    pattern = pattern:gsub("FITS", "type(x#) == 'number' and x# >= 0 and x# <= shared.max[#] and floor(x#) == x#")
    for i = 0, count - 1 do parts[i + 1] = pattern:gsub("#", i) end
    return table.concat(parts, separator)
  end)
  return assert(load(code, "=retronim"))(shared, prelude.freeze(game), refuse, check_result, fail, show)
end

local functions = ({heap = heap_form, options = list_form, coordinates = box_form})[form]()
functions[#functions + 1] = table.concat(summary, "\0")
return unpack(functions)
)lua";

}  // namespace retronim::rules
