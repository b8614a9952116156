/* Galaga's enemies in C: examples/galaga/game/enemy.gl and programs/enemies*.gl, line for line. */

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

#define DT (1.0f / 60)
#define TAU 6.28318530717958647692f
#define WIDTH 720.0f
#define HEIGHT 960.0f
#define DIVE_RATE 0.04f
#define ROUTE_SECONDS 2.6f
#define SQUADRON 40
#define TOUR_TICKS 900
#define STRIDE 7919

typedef struct { float x, y; } Vec2;
typedef struct { float weave, lead, trigger; } Breed;
typedef struct { Vec2 gate, first, second; } Route;
typedef enum { WAITING, ENTERING, HOMING, FORMATION, PEELING, DIVING } State;

typedef struct {
    Vec2 position, previous, home;
    Breed breed;
    int route;
    State state;
    int age, deadline;
    float delay;
} Enemy;

typedef struct {
    bool has_target;
    Vec2 target;
    float fury, clock;
    uint64_t generator;
    int32_t bombs;
    bool recalls;
    int count, next, owed;
    Enemy enemies[];
} Swarm;

static const Breed BEE = {130, 0.2f, 1.5f};
static const Breed BUTTERFLY = {260, 0.1f, 2};
static const Breed BOSS = {60, 0.9f, 1.5f};

static const Route ROUTES[] = {
    {{250, -40}, {1200, 700}, {-400, 950}},
    {{-40, 720}, {900, 760}, {700, 330}},
    {{470, -40}, {-480, 700}, {1120, 950}},
    {{760, 720}, {-180, 760}, {20, 330}},
};

static inline Vec2 add(Vec2 a, Vec2 b) { return (Vec2){a.x + b.x, a.y + b.y}; }
static inline Vec2 subtract(Vec2 a, Vec2 b) { return (Vec2){a.x - b.x, a.y - b.y}; }
static inline Vec2 scale(Vec2 a, float k) { return (Vec2){a.x * k, a.y * k}; }
static inline float clamp(float x, float low, float high) { return x < low ? low : x > high ? high : x; }
static inline int ticks(float seconds) { int n = (int)(seconds * 60 + 0.5f); return n < 1 ? 1 : n; }

/* A 64-bit linear congruential generator: one multiplication and one addition. */
static inline bool chance(Swarm *swarm, float probability) {
    swarm->generator = swarm->generator * 6364136223846793005u + 1442695040888963407u;
    return (float)(int32_t)(swarm->generator >> 40) * (1.0f / 16777216) < probability;
}

static inline Vec2 place(const Swarm *swarm, Vec2 home) {
    return (Vec2){home.x + sinf(1.7f * swarm->clock + home.y / 150) * 16, home.y};
}

static inline Vec2 along(const Route *route, Vec2 end, float t) {
    float u = 1 - t;
    Vec2 bend = add(scale(route->first, u), scale(route->second, t));
    return add(add(scale(route->gate, u * u * u), scale(bend, 3 * u * t)), scale(end, t * t * t));
}

static inline void enter(Enemy *enemy, State state, int deadline) {
    enemy->state = state;
    enemy->age = 0;
    enemy->deadline = deadline;
}

static inline void think(Swarm *swarm, Enemy *enemy) {
    enemy->previous = enemy->position;
    float elapsed = (float)++enemy->age * DT;
    switch (enemy->state) {
    case WAITING:
        if (enemy->age >= enemy->deadline) enter(enemy, ENTERING, ticks(ROUTE_SECONDS));
        break;
    case ENTERING:
        enemy->position = along(&ROUTES[enemy->route], place(swarm, enemy->home), elapsed / ROUTE_SECONDS);
        if (enemy->age >= enemy->deadline) enter(enemy, HOMING, 0);
        break;
    case HOMING: {
        Vec2 goal = place(swarm, enemy->home);
        enemy->position = add(enemy->position, scale(subtract(goal, enemy->position), 4.5f * DT));
        Vec2 gap = subtract(goal, enemy->position);
        if (gap.x * gap.x + gap.y * gap.y < 3 * 3) enter(enemy, FORMATION, 0);
        break;
    }
    case FORMATION:
        enemy->position = place(swarm, enemy->home);
        if (swarm->has_target && chance(swarm, DIVE_RATE * swarm->fury * DT)) enter(enemy, PEELING, ticks(0.5f));
        break;
    case PEELING: {
        float side = enemy->home.x - WIDTH / 2;
        float angle = (float)((side > 0) - (side < 0)) * TAU * elapsed;
        enemy->position = add(enemy->position, scale((Vec2){260 * sinf(angle), -260 * cosf(angle)}, DT));
        if (enemy->age >= enemy->deadline) enter(enemy, DIVING, 0);
        break;
    }
    case DIVING: {
        Vec2 velocity = {sinf(4 * elapsed) * enemy->breed.weave, 260 + 150 * elapsed};
        enemy->position = add(enemy->position, scale(velocity, DT));
        if (swarm->has_target) {
            Vec2 gap = subtract(swarm->target, enemy->position);
            enemy->position.x += clamp(gap.x, -220, 220) * enemy->breed.lead * DT;
            if (fabsf(gap.x) < 140 && gap.y > 240 && chance(swarm, enemy->breed.trigger * DT)) swarm->bombs++;
        }
        if (enemy->position.y > HEIGHT + 80) {
            enemy->position.y = -90;
            enemy->previous = enemy->position;
            enter(enemy, HOMING, 0);
        }
        break;
    }
    }
}

static void launch_squadron(Swarm *swarm) {
    const struct { Breed breed; int count; } rows[] = {{BOSS, 4}, {BUTTERFLY, 8}, {BUTTERFLY, 8}, {BEE, 10}, {BEE, 10}};
    float delay = 0;
    for (int line = 0; line < 5; line++) {
        for (int column = 0; column < rows[line].count; column++) {
            Vec2 home = {WIDTH / 2 + (column - (rows[line].count - 1) / 2.0f) * 57, 140.0f + line * 54};
            Vec2 gate = ROUTES[line % 4].gate;
            swarm->enemies[swarm->count++] = (Enemy){gate, gate, home, rows[line].breed, line % 4, WAITING, 0, ticks(delay), delay};
            delay += 0.08f;
        }
        delay += 0.5f;
    }
}

static void recall(Swarm *swarm) {
    for (swarm->owed += swarm->count; swarm->owed >= TOUR_TICKS; swarm->owed -= TOUR_TICKS) {
        swarm->next = (swarm->next + STRIDE) % swarm->count;
        Enemy *enemy = &swarm->enemies[swarm->next];
        enter(enemy, WAITING, ticks(enemy->delay));
    }
}

Swarm *swarm_new(uint64_t seed, float fury, Vec2 target, uint16_t squadrons, bool recalls) {
    Swarm *swarm = malloc(sizeof *swarm + sizeof(Enemy) * SQUADRON * squadrons);
    if (!swarm) abort();
    *swarm = (Swarm){.has_target = true, .target = target, .fury = fury, .generator = seed, .recalls = recalls};
    for (int i = 0; i < squadrons; i++) launch_squadron(swarm);
    return swarm;
}

void swarm_step(Swarm *swarm) {
    if (swarm->recalls) recall(swarm);
    swarm->clock += DT;
    for (int i = 0; i < swarm->count; i++) think(swarm, &swarm->enemies[i]);
}

int32_t swarm_count(const Swarm *swarm) { return swarm->count; }
int32_t swarm_bombs(const Swarm *swarm) { return swarm->bombs; }
void swarm_free(Swarm *swarm) { free(swarm); }

void swarm_positions(const Swarm *swarm, Vec2 *positions) {
    for (int i = 0; i < swarm->count; i++) positions[i] = swarm->enemies[i].position;
}
