-- The guards of programs/patrol.gl as coroutines, in Lua 5.4 and LuaJIT. Vectors are pairs of numbers,
-- so a tick allocates nothing. It answers each line of its input.

local floor, sqrt, wrap, yield = math.floor, math.sqrt, coroutine.wrap, coroutine.yield

local STEP = 8 / 60

---@class Guard
---@field x number
---@field y number

local guards = {} ---@type Guard[]
local scripts = {} ---@type function[]

---@param guard Guard
---@param x number
---@param y number
local function walk(guard, x, y)
    while guard.x ~= x or guard.y ~= y do
        local dx, dy = x - guard.x, y - guard.y
        local distance = sqrt(dx * dx + dy * dy)
        if distance <= STEP then
            guard.x, guard.y = x, y
        else
            guard.x, guard.y = guard.x + dx / distance * STEP, guard.y + dy / distance * STEP
        end
        yield(1)
    end
end

-- A script yields the ticks that it waits, so one that rests is not resumed.
local sleeps = {} ---@type integer[]

local function step()
    for index = 1, #scripts do
        local left = sleeps[index] - 1
        sleeps[index] = left > 0 and left or scripts[index]()
    end
end

local commands = {} ---@type table<string, fun(count: number): string>

function commands.muster(count)
    for i = 0, count - 1 do
        local x, y, way = i % 100 + 0.0, floor(i / 100) + 0.0, (30.5 + i * 37 % 61) * STEP
        local guard = { x = x, y = y }
        guards[i + 1], sleeps[i + 1] = guard, 1
        scripts[i + 1] = wrap(function()
            while true do
                walk(guard, x + 0.6 * way, y + 0.8 * way)
                yield(10 + i % 21)
                walk(guard, x, y)
            end
        end)
    end
    return ""
end

--- Gives the seconds that it took.
function commands.run(count)
    local start = os.clock()
    for _ = 1, count do step() end
    return tostring(os.clock() - start)
end

function commands.positions()
    local numbers = {} ---@type string[]
    for index, guard in ipairs(guards) do numbers[index] = guard.x .. " " .. guard.y end
    return table.concat(numbers, " ")
end

for line in io.lines() do
    io.write(commands[line:match("%a+")](tonumber(line:match("%d+") or "0") or 0), "\n")
    io.flush()
end
