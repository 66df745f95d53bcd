-- A rule file with `options`. An option is a sum of lists. It is written as their number, and then
-- each as its length and its entries:
--
--   emit({5, 3})  emit({4}, {2, 1})        words  | 1  2 5 3   2  1 4  2 2 1 |
local prelude, shared, file = ...
local fail, opened = prelude.fail, prelude.opened
local floor, new_table = math.floor, require("table.new")

file.check_function("options", 2, "emit and the list")
if file.game.canonical ~= nil then
  file.check_function("canonical", 1, "the list")
  file.tell("function", "canonical")
end
local game = prelude.freeze(file.game)
local options, canonical = game.options, game.canonical

-- `whence` begins a message.
local function put_list(list, whence)
  list = opened(list)
  if type(list) ~= "table" then
    fail(whence .. " " .. prelude.show(list) .. ", and a position is a list, as in {1, 2}")
  end
  local length, at, words = #list, shared.word_count, shared.words
  if list[0] ~= nil or length == 0 and next(list) ~= nil then
    fail(whence .. " a table that is no list; its first entry must be [1]")
  end
  if length > 16384 then
    fail(whence .. " a list of over 16384 entries, which is the limit; does play never end?")
  end
  shared.word_count = at + length + 1
  if at + length >= shared.room then return end
  words[at] = length
  for i = 1, length do
    local x = list[i]
    if not (type(x) == "number" and x >= 0 and x < 2^53 and floor(x) == x) then
      file.check_entry(x)
    end
    words[at + i] = x
  end
end

local function put_part(list)
  if not canonical or shared.wants_canonical == 0 or type(opened(list)) ~= "table" then
    return put_list(list, "emit got")
  end
  local copy = {}  -- which `canonical` may change
  for i = 1, #list do copy[i] = list[i] end
  if #copy == 0 then  -- it may be a table that is no list, which put_list refuses
    local at = shared.word_count
    put_list(list, "emit got")
    shared.word_count = at
  end
  put_list(canonical(copy), "canonical gave")
end

local emit = file.emit_of_sums(put_part)

local function given_list()
  local list = new_table(shared.list_length, 0)
  for i = 1, shared.list_length do list[i] = tonumber(shared.list[i - 1]) end
  return list
end

local function write_options()
  local result = options(emit, given_list())
  if result and shared.option_count == 0 then file.check_result("options", result) end
end

local function write_canonical() emit(given_list()) end

return {write_options, write_canonical}
