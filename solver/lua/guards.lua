-- What the Lua from language/to_lua.cpp calls, so that no habit of C or Python passes in silence.
local prelude = ...
local fail, show, exact, opened, floor =
  prelude.fail, prelude.show, prelude.exact, prelude.opened, math.floor

-- As in Lua, x % 0 is NaN, and an error only once it is computed with or tested for equality.
local function whole(x)
  if type(x) == "number" and floor(x) ~= x then
    exact(x)
    fail(show(x) .. " is a fraction; for whole division write a // b")
  end
  return exact(x)
end

local function quotient(a, b)
  if b == 0 then fail("it divides by 0") end
  return floor(whole(a) / whole(b))
end

-- Lua's own conditions may be any value but 0. Those that the language adds may be no number.
local function test(x)
  if x == 0 then fail("a 0 is used as a condition, and in Lua it is true; write x ~= 0") end
  return x
end

local function truth(x)
  if type(x) == "number" or type(x) == "string" then
    fail(show(x) .. " is used as a condition; compare it, as in x == 0 or x ~= 0")
  end
  return x
end

local function same_entries(a, b)
  a, b = opened(a), opened(b)
  for key, entry in next, a do
    local other = rawget(b, key)
    local are_lists = type(opened(entry)) == "table" and type(opened(other)) == "table"
    if entry ~= other and not (are_lists and same_entries(entry, other)) then return false end
  end
  for key in next, b do
    if rawget(a, key) == nil then return false end
  end
  return true
end

local is_outcome = {N = true, P = true, D = true}
local function same(a, b)
  if type(a) == "number" and type(b) == "number" then return whole(a) == whole(b) end
  local kind, other = type(opened(a)), type(opened(b))
  if kind == "table" and other == "table" then return a == b or same_entries(a, b) end
  if kind ~= other and a ~= nil and b ~= nil or is_outcome[a] ~= is_outcome[b] then
    fail(show(a) .. " is compared with " .. show(b) .. ", which it can never equal" ..
         ((is_outcome[a] or is_outcome[b]) and "; outcomes are 'P', 'N' and 'D'" or ""))
  end
  return whole(a) == whole(b)
end

-- Asked only for what a list does not have.
local function absent(_, key)
  if type(key) == "number" and whole(key) < 1 then
    fail("a list has no entry " .. show(key) ..
         "; in Lua the first is list[1], and the last list[#list]")
  end
end
local of_list = {__index = absent}
local of_pos = {__index = function(list, key)
  if type(key) ~= "number" then
    fail("pos is a list, and " .. show(key) .. " is no place in it; its length is #pos")
  end
  return absent(list, key)
end}

local function list(entries) return setmetatable(entries, of_list) end
local function pos(entries) return setmetatable(entries, of_pos) end

local function peek(t, key)
  if type(t) == "table" then return rawget(t, key) end
  return t[key]
end

-- These stand for nil and false in `c and x or y`.
local wrapped_nil, wrapped_false = {}, {}
local function wrap(x) return x or x == nil and wrapped_nil or wrapped_false end
local function unwrap(x)
  if x == wrapped_nil then return nil end
  return x ~= wrapped_false and x
end

local heading = "local _exact, _whole, _quotient, _test, _truth, _same, _list, _pos, _peek, " ..
                "_wrap, _unwrap = ... return function("

return {
  whole = whole,
  pos = pos,

  -- Makes a function of the statements.
  compile = function(arguments, source, name)
    local chunk = prelude.compile(heading .. arguments .. ") " .. source .. "\nend", name)
    return chunk(exact, whole, quotient, test, truth, same, list, pos, peek, wrap, unwrap)
  end,
}
