-- A rule file with `heap`. An option is written as its number of heaps, and then those:
--
--   emit(4)  emit(1, 2)  emit()        words  | 1 4  2 1 2  0 |
local prelude, shared, file = ...
local floor = math.floor

file.check_function("heap", 2, "emit and the heap")
local heap = prelude.freeze(file.game).heap

local function put_heap(x)
  local at = shared.word_count
  if not (type(x) == "number" and x >= 0 and x < shared.position[0] and floor(x) == x) then
    file.check_entry(x)
    prelude.fail("emit got " .. prelude.show(x) ..
                 ", and each heap that a move leaves must be below the old one")
  end
  if at < shared.room then shared.words[at] = x end
  shared.word_count = at + 1
end

local emit = file.emit_of_sums(put_heap)

local function write_options()
  local result = heap(emit, shared.position[0])
  if result and shared.option_count == 0 then file.check_result("heap", result) end
end

return {write_options}
