-- Galaga's enemies in Lua 5.4 and LuaJIT: examples/galaga/game/enemy.gl and programs/enemies*.gl.
-- Vectors are pairs of numbers, so a tick allocates nothing. It answers each line of its input.

local abs, cos, floor, max, random, sin = math.abs, math.cos, math.floor, math.max, math.random, math.sin

local DT = 1 / 60
local TAU = 2 * math.pi
local WIDTH, HEIGHT = 720.0, 960.0
local DIVE_RATE = 0.04
local ROUTE_SECONDS = 2.6
local TOUR_TICKS, STRIDE = 900, 7919

---@alias Breed { weave: number, lead: number, trigger: number }
---@alias Route [number, number, number, number, number, number] The gate and two control points.
---@alias State fun(enemy: Enemy, age: integer)

---@class Enemy
---@field x number
---@field y number
---@field previous_x number
---@field previous_y number
---@field home_x number
---@field home_y number
---@field breed Breed
---@field route Route
---@field state State
---@field age integer Ticks in the state.
---@field deadline integer
---@field delay number

local BEE = { weave = 130.0, lead = 0.2, trigger = 1.5 }
local BUTTERFLY = { weave = 260.0, lead = 0.1, trigger = 2.0 }
local BOSS = { weave = 60.0, lead = 0.9, trigger = 1.5 }

---@type [Breed, integer][]
local FORMATION = { { BOSS, 4 }, { BUTTERFLY, 8 }, { BUTTERFLY, 8 }, { BEE, 10 }, { BEE, 10 } }

---@type Route[]
local ROUTES = {
    { 250.0, -40.0, 1200.0, 700.0, -400.0, 950.0 },
    { -40.0, 720.0, 900.0, 760.0, 700.0, 330.0 },
    { 470.0, -40.0, -480.0, 700.0, 1120.0, 950.0 },
    { 760.0, 720.0, -180.0, 760.0, 20.0, 330.0 },
}

local enemies = {} ---@type Enemy[]
local target ---@type { x: number, y: number }?
local fury, clock, bombs = 1.0, 0.0, 0
local recalls, next_recalled, owed = false, 0, 0

---@param seconds number
---@return integer
local function ticks(seconds)
    return max(1, floor(seconds * 60 + 0.5))
end

---@param enemy Enemy
---@return number x, number y
local function place(enemy)
    local y = enemy.home_y
    return enemy.home_x + sin(1.7 * clock + y / 150) * 16, y
end

---@param route Route
---@param end_x number
---@param end_y number
---@param t number
---@return number x, number y
local function along(route, end_x, end_y, t)
    local u = 1 - t
    local start, bend, finish = u * u * u, 3 * u * t, t * t * t
    return route[1] * start + (route[3] * u + route[5] * t) * bend + end_x * finish,
        route[2] * start + (route[4] * u + route[6] * t) * bend + end_y * finish
end

---@param enemy Enemy
---@param state State
---@param deadline integer
local function enter(enemy, state, deadline)
    enemy.state, enemy.age, enemy.deadline = state, 0, deadline
end

---@type State, State, State, State, State, State
local waiting, entering, homing, formation, peeling, diving

function waiting(enemy, age)
    if age >= enemy.deadline then enter(enemy, entering, ticks(ROUTE_SECONDS)) end
end

function entering(enemy, age)
    local x, y = place(enemy)
    enemy.x, enemy.y = along(enemy.route, x, y, age * DT / ROUTE_SECONDS)
    if age >= enemy.deadline then enter(enemy, homing, 0) end
end

function homing(enemy)
    local goal_x, goal_y = place(enemy)
    local x, y, share = enemy.x, enemy.y, 4.5 * DT
    x, y = x + (goal_x - x) * share, y + (goal_y - y) * share
    enemy.x, enemy.y = x, y
    local gap_x, gap_y = goal_x - x, goal_y - y
    if gap_x * gap_x + gap_y * gap_y < 3 * 3 then enter(enemy, formation, 0) end
end

function formation(enemy)
    enemy.x, enemy.y = place(enemy)
    if target and random() < DIVE_RATE * fury * DT then enter(enemy, peeling, ticks(0.5)) end
end

function peeling(enemy, age)
    local side = enemy.home_x - WIDTH / 2
    local angle = (side > 0 and 1 or side < 0 and -1 or 0) * TAU * age * DT
    enemy.x, enemy.y = enemy.x + 260 * sin(angle) * DT, enemy.y - 260 * cos(angle) * DT
    if age >= enemy.deadline then enter(enemy, diving, 0) end
end

function diving(enemy, age)
    local breed, elapsed = enemy.breed, age * DT
    local x = enemy.x + sin(4 * elapsed) * breed.weave * DT
    local y = enemy.y + (260 + 150 * elapsed) * DT
    if target then
        local gap_x, gap_y = target.x - x, target.y - y
        x = x + (gap_x < -220 and -220 or gap_x > 220 and 220 or gap_x) * breed.lead * DT
        if abs(gap_x) < 140 and gap_y > 240 and random() < breed.trigger * DT then bombs = bombs + 1 end
    end
    if y > HEIGHT + 80 then
        y = -90.0
        enemy.previous_x, enemy.previous_y = x, y
        enter(enemy, homing, 0)
    end
    enemy.x, enemy.y = x, y
end

local function recall()
    owed = owed + #enemies
    while owed >= TOUR_TICKS do
        owed, next_recalled = owed - TOUR_TICKS, (next_recalled + STRIDE) % #enemies
        local enemy = enemies[next_recalled + 1]
        enter(enemy, waiting, ticks(enemy.delay))
    end
end

local function step()
    if recalls then recall() end
    clock = clock + DT
    local all = enemies
    for index = 1, #all do
        local enemy = all[index]
        local age = enemy.age + 1
        enemy.previous_x, enemy.previous_y, enemy.age = enemy.x, enemy.y, age
        enemy.state(enemy, age)
    end
end

local function launch_squadron()
    local delay = 0.0
    for line, row in ipairs(FORMATION) do
        local route, count = ROUTES[(line - 1) % #ROUTES + 1], row[2]
        for column = 0, count - 1 do
            enemies[#enemies + 1] = {
                x = route[1], y = route[2], previous_x = route[1], previous_y = route[2],
                home_x = WIDTH / 2 + (column - (count - 1) / 2) * 57, home_y = 140.0 + (line - 1) * 54,
                breed = row[1], route = route, state = waiting, age = 0, deadline = ticks(delay), delay = delay,
            }
            delay = delay + 0.08
        end
        delay = delay + 0.5
    end
end

---@type table<string, fun(...: number): string>
local commands = {}

function commands.launch(seed, first_fury, target_x, target_y)
    math.randomseed(floor(seed))
    enemies, target, fury, clock, bombs = {}, { x = target_x, y = target_y }, first_fury, 0.0, 0
    recalls, next_recalled, owed = false, 0, 0
    launch_squadron()
    return ""
end

function commands.reinforce(squadrons)
    for _ = 1, squadrons do launch_squadron() end
    recalls = true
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
    for index, enemy in ipairs(enemies) do numbers[index] = enemy.x .. " " .. enemy.y end
    return table.concat(numbers, " ")
end

function commands.bombs()
    return tostring(bombs)
end

for line in io.lines() do
    local numbers = {} ---@type number[]
    for word in line:gmatch(" (%S+)") do numbers[#numbers + 1] = assert(tonumber(word)) end
    io.write(commands[line:match("%a+")](numbers[1], numbers[2], numbers[3], numbers[4]), "\n")
    io.flush()
end
