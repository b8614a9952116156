-- The tests of programs/classics.gl, in Lua 5.4 and Luau. It takes a test's name, its size and how
-- often to run it, and prints the answer and the least of the times.

local sqrt, concat = math.sqrt, table.concat

---@param seed integer
---@return integer
local function following(seed)
    return (seed * 75 + 74) % 65537
end

---@type table<string, fun(size: integer): number>
local tests = {}

---@alias Body { x: number, y: number, z: number, vx: number, vy: number, vz: number, mass: number }

---@param bodies Body[]
---@param span number
local function advance(bodies, span)
    local count = #bodies
    for i = 1, count do
        local body = bodies[i]
        local x, y, z, vx, vy, vz, mass = body.x, body.y, body.z, body.vx, body.vy, body.vz, body.mass
        for j = i + 1, count do
            local other = bodies[j]
            local dx, dy, dz = x - other.x, y - other.y, z - other.z
            local distance = sqrt(dx * dx + dy * dy + dz * dz)
            local strength = span / (distance * distance * distance)
            local pull = other.mass * strength
            vx, vy, vz = vx - dx * pull, vy - dy * pull, vz - dz * pull
            pull = mass * strength
            other.vx, other.vy, other.vz = other.vx + dx * pull, other.vy + dy * pull, other.vz + dz * pull
        end
        body.vx, body.vy, body.vz = vx, vy, vz
        body.x, body.y, body.z = x + vx * span, y + vy * span, z + vz * span
    end
end

function tests.Bodies(steps)
    local gravity = 4 * math.pi * math.pi
    ---@type Body[]
    local bodies = {
        { x = 0.0, y = 0.0, z = 0.0, vx = 0.0, vy = 0.0, vz = 0.0, mass = gravity },
        { x = 4.841, y = -1.160, z = -0.104, vx = 0.606, vy = 2.812, vz = -0.025, mass = 0.000955 * gravity },
        { x = 8.343, y = 4.125, z = -0.404, vx = -1.011, vy = 1.826, vz = 0.008, mass = 0.000286 * gravity },
        { x = 12.894, y = -15.111, z = -0.223, vx = 1.083, vy = 0.869, vz = -0.011, mass = 0.000044 * gravity },
        { x = 15.380, y = -25.919, z = 0.179, vx = 0.979, vy = 0.595, vz = -0.035, mass = 0.000052 * gravity },
    }
    for _ = 1, steps do advance(bodies, 0.01) end
    local total = 0.0
    for _, body in ipairs(bodies) do total = total + sqrt(body.x * body.x + body.y * body.y + body.z * body.z) end
    return total
end

function tests.Sieve(limit)
    local is_prime = {} ---@type boolean[]
    for n = 1, limit do is_prime[n] = true end
    local count = 0
    for n = 2, limit do
        if is_prime[n] then
            count = count + 1
            for multiple = n + n, limit, n do is_prime[multiple] = false end
        end
    end
    return count
end

function tests.Queens(size)
    local columns, rising, falling = {}, {}, {} ---@type boolean[], boolean[], boolean[]
    for line = 1, 2 * size do columns[line], rising[line], falling[line] = false, false, false end

    ---@param row integer
    ---@return integer
    local function place(row)
        if row > size then return 1 end
        local ways = 0
        for column = 1, size do
            local up, down = row + column, row - column + size
            if not columns[column] and not rising[up] and not falling[down] then
                columns[column], rising[up], falling[down] = true, true, true
                ways = ways + place(row + 1)
                columns[column], rising[up], falling[down] = false, false, false
            end
        end
        return ways
    end
    return place(1)
end

---@param numbers integer[]
---@param low integer
---@param high integer
local function quicksort(numbers, low, high)
    local pivot = numbers[(low + high) // 2]
    local i, j = low, high
    while i <= j do
        while numbers[i] < pivot do i = i + 1 end
        while numbers[j] > pivot do j = j - 1 end
        if i <= j then
            numbers[i], numbers[j] = numbers[j], numbers[i]
            i, j = i + 1, j - 1
        end
    end
    if low < j then quicksort(numbers, low, j) end
    if i < high then quicksort(numbers, i, high) end
end

function tests.Sorting(count)
    local numbers, seed = {}, 1 ---@type integer[], integer
    for index = 1, count do
        seed = following(seed)
        numbers[index] = seed
    end
    quicksort(numbers, 1, count)
    local digest = 0
    for index = 1, count do digest = (digest * 31 + numbers[index]) % 65537 end
    return digest
end

function tests.Strings(lines)
    local pieces = {} ---@type string[]
    for line = 0, lines - 1 do
        pieces[line + 1] = "player " .. line .. ": " .. following(line) .. (line % 3 == 0 and " points\n" or ", ")
    end
    return #concat(pieces)
end

---@param n integer
---@return integer
local function fibonacci(n)
    if n < 2 then return n end
    return fibonacci(n - 1) + fibonacci(n - 2)
end

tests.Calls = fibonacci

function tests.Words(draws)
    local words, counts, seed = {}, {}, 1 ---@type string[], table<string, integer>, integer
    for n = 1, 500 do words[n] = "word" .. n - 1 end
    for _ = 1, draws do
        seed = following(seed)
        local word = words[seed % 500 + 1]
        counts[word] = (counts[word] or 0) + 1
    end
    local total = 0
    for _, count in pairs(counts) do total = total + count * count end
    return total
end

---@param real number
---@param imaginary number
---@return boolean
local function stays_near(real, imaginary)
    local x, y = 0.0, 0.0
    for _ = 1, 50 do
        x, y = x * x - y * y + real, 2.0 * x * y + imaginary
        if x * x + y * y > 4.0 then return false end
    end
    return true
end

function tests.Mandelbrot(side)
    local count = 0
    for row = 0, side - 1 do
        for column = 0, side - 1 do
            if stays_near(2.0 * column / side - 1.5, 2.0 * row / side - 1.0) then count = count + 1 end
        end
    end
    return count
end

local name, size, runs = ... ---@type string, string, string
local answer, least = 0.0, math.huge
for _ = 1, assert(tonumber(runs)) do
    local start = os.clock()
    answer = tests[name](math.floor(assert(tonumber(size))))
    least = math.min(least, os.clock() - start)
end
print(answer, least)
