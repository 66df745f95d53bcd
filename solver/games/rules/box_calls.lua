-- Calls the functions of a rule file with `coordinates`.
--
-- A loop over the coordinates would keep LuaJIT from compiling emit into the user's own loop. So
-- box_form.lua writes this code out for their number. With two of them:
--
--   AXES       2
--   POSITION   shared.position[0], shared.position[1]
--   OPTION     x0, x1
--   ENTRY      x0 in one copy of the line, where AXIS is 0, and x1 in the next, where it is 1
--
-- luacheck: read globals AXES POSITION ENTRY AXIS
local prelude, shared, file, game, refuse = ...
local floor, type, moves, most_moves = math.floor, type, game.moves, file.most_moves

-- Writes the entries of an option, as load.lua draws them.
local function emit_entries(OPTION, extra)
  local at = shared.word_count
  if type(ENTRY) ~= "number" or floor(ENTRY) ~= ENTRY then refuse(OPTION, extra) end
  if not (ENTRY >= 0 and ENTRY <= shared.max[AXIS]) then refuse(OPTION, extra) end
  if extra ~= nil or at >= shared.word_limit then refuse(OPTION, extra) end
  if at + AXES <= shared.room then
    shared.words[at + AXIS] = ENTRY
  end
  shared.word_count = at + AXES
end

local function write_options()
  shared.word_limit = AXES * most_moves
  local result = moves(emit_entries, POSITION)
  if result and shared.word_count == 0 then file.check_result("moves", result) end
end

-- A batch is some positions that follow each other along the last axis. Their options are written
-- as indices in the box. For Nim with max 9,9, and the batch 1,0 and 1,1 and 1,2:
--
--   words  | 0 | 1 10 | 2 10 11 |
--   ends       1      3         6
--
-- One option that is a P-position decides the outcome. So where `scores` tells those, which it
-- does by a negative number, the user's function runs as a coroutine and is cut short there.
local function emit_index(OPTION, extra)
  local at, index = shared.word_count, 0
  if type(ENTRY) ~= "number" or floor(ENTRY) ~= ENTRY then refuse(OPTION, extra) end
  if not (ENTRY >= 0 and ENTRY <= shared.max[AXIS]) then refuse(OPTION, extra) end
  if extra ~= nil or at >= shared.word_limit then refuse(OPTION, extra) end
  index = index * (shared.max[AXIS] + 1) + ENTRY
  if at < shared.room then shared.words[at] = index end
  shared.word_count = at + 1
  if shared.may_cut_short ~= 0 and shared.scores[index] < 0 then coroutine.yield() end
end

local function go_to_next_position()
  shared.ends[shared.batch_done] = shared.word_count
  shared.batch_done = shared.batch_done + 1
  shared.position[AXES - 1] = shared.position[AXES - 1] + 1
end

-- It ends early once half of the room is taken.
local function write_rest_of_batch()
  while shared.batch_done < shared.batch_size and shared.word_count <= shared.room / 2 do
    local start = shared.word_count
    shared.word_limit = start + most_moves
    -- To cut a call short costs about as much as a hundred moves.
    shared.may_cut_short = shared.scores ~= nil and shared.last_option_count > 128 and 1 or 0
    local result = moves(emit_index, POSITION)
    if result and shared.word_count == start then file.check_result("moves", result) end
    shared.last_option_count = shared.word_count - start
    go_to_next_position()
  end
end

local function write_batch()
  if shared.scores == nil then return write_rest_of_batch() end
  while true do
    local rest = coroutine.create(write_rest_of_batch)
    local ok, message = coroutine.resume(rest)
    if not ok then error(message, 0) end
    if coroutine.status(rest) == "dead" then return end
    go_to_next_position()  -- this one was cut short
  end
end

-- Makes the function that answers `valid`, `lost` or `won` for a batch along any axis.
local function answerer(key)
  local test = game[key]
  return function()
    local axis = shared.axis
    for i = 0, shared.batch_size - 1 do
      local answer = test(POSITION)
      if type(answer) ~= "boolean" then
        prelude.fail(key .. " must return true or false, not " .. prelude.show(answer))
      end
      shared.answers[i] = answer and 1 or 0
      shared.position[axis] = shared.position[axis] + 1
    end
  end
end

return {write_options, write_batch, answerer("valid"), answerer("lost"), answerer("won")}
