//! Every built-in function, method, value and operator.

/// Hands the table of built-ins to the macro `$then`.
///
/// A row has its docs, its [`Builtin`](crate::Builtin), what a [`Row`](crate::table::Row) says of
/// its name, effect and cost, and its overloads. `spec/builtins.md` is their definition.
///
/// | Overload | May use |
/// | --- | --- |
/// | `const fn` | Booleans, numbers and vectors. It may stand in a constant. |
/// | `fn` | Any values. `T` is the receiver's element, `K` its key, and a method may take it as `&mut`. |
/// | `game fn` | Those, and `game`. |
///
/// A call takes the first overload that its arguments convert to, so narrower types come first.
///
/// The VM and the constant folder compile an overload's body, and generated Rust quotes it. So it
/// names each parameter once and in order, and nothing else but `tick_rate`, `dt` and the runtime's
/// prelude. A `?` makes a fault of all that stands before it.
#[macro_export]
macro_rules! with_table {
    ($then:ident) => { $then! { |game, tick_rate, dt|

// Values

/// π, which is half a turn in radians.
Pi = value("PI").steps(1), const fn() -> Float { maths::PI };
/// 2π, which is a whole turn in radians.
Tau = value("TAU").steps(1), const fn() -> Float { maths::TAU };
/// The tick's length in seconds.
Dt = value("dt").steps(1), const fn() -> Float { dt };
/// The tick's number: 0 during start-up, then from 1.
Tick = value("tick").steps(1), game fn() -> Int { game.tick() };
/// `tick * dt`: the game's time in seconds.
Time = value("time"), game fn() -> Float { game.tick() as f32 * dt };
/// In a render system: how far the frame lies into the next tick.
Alpha = value("alpha").effect(Effect::Alpha), game fn() -> Float { game.alpha() };

// Maths

/// `x` without its sign.
Abs = function("abs").steps(1).lanes(1),
    const fn(x: Int) -> Int { maths::abs_int(x)? },
    const fn(x: Long) -> Long { maths::wide::abs_int(x)? },
    const fn(x: Float) -> Float { maths::abs(x) },
    const fn(x: Double) -> Double { maths::wide::abs(x) },
    const fn(x: IVec2) -> IVec2 { ivec::abs(x)? },
    const fn(x: IVec3) -> IVec3 { ivec::abs(x)? };
/// The lower of the two.
Min = function("min").steps(1).lanes(1),
    const fn(a: Int, b: Int) -> Int { maths::min_int(a, b) },
    const fn(a: Long, b: Long) -> Long { maths::wide::min_int(a, b) },
    const fn(a: Float, b: Float) -> Float { maths::min(a, b) },
    const fn(a: Double, b: Double) -> Double { maths::wide::min(a, b) },
    const fn(a: IVec2, b: IVec2) -> IVec2 { ivec::min(a, b) },
    const fn(a: IVec3, b: IVec3) -> IVec3 { ivec::min(a, b) };
/// The higher of the two.
Max = function("max").steps(1).lanes(1),
    const fn(a: Int, b: Int) -> Int { maths::max_int(a, b) },
    const fn(a: Long, b: Long) -> Long { maths::wide::max_int(a, b) },
    const fn(a: Float, b: Float) -> Float { maths::max(a, b) },
    const fn(a: Double, b: Double) -> Double { maths::wide::max(a, b) },
    const fn(a: IVec2, b: IVec2) -> IVec2 { ivec::max(a, b) },
    const fn(a: IVec3, b: IVec3) -> IVec3 { ivec::max(a, b) };
/// `x`, but at least `low` and at most `high`.
Clamp = function("clamp").lanes(2),
    const fn(x: Int, low: Int, high: Int) -> Int { maths::clamp_int(x, low, high) },
    const fn(x: Long, low: Long, high: Long) -> Long { maths::wide::clamp_int(x, low, high) },
    const fn(x: Float, low: Float, high: Float) -> Float { maths::clamp(x, low, high) },
    const fn(x: Double, low: Double, high: Double) -> Double { maths::wide::clamp(x, low, high) },
    const fn(x: IVec2, low: IVec2, high: IVec2) -> IVec2 { ivec::clamp(x, low, high) },
    const fn(x: IVec3, low: IVec3, high: IVec3) -> IVec3 { ivec::clamp(x, low, high) };
/// 1 above zero, -1 below it, and otherwise 0.
Sign = function("sign").lanes(4),
    const fn(x: Int) -> Int { maths::sign_int(x) },
    const fn(x: Long) -> Long { maths::wide::sign_int(x) },
    const fn(x: Float) -> Float { maths::sign(x) },
    const fn(x: Double) -> Double { maths::wide::sign(x) },
    const fn(x: IVec2) -> IVec2 { ivec::sign(x) },
    const fn(x: IVec3) -> IVec3 { ivec::sign(x) };
/// `i` wrapped around into [0, `n`), from below too. A fault unless `n > 0`.
Wrap = function("wrap").lanes(4),
    const fn(i: Int, n: Int) -> Int { maths::wrap_int(i, n)? },
    const fn(i: Long, n: Long) -> Long { maths::wide::wrap_int(i, n)? },
    const fn(i: Float, n: Float) -> Float { maths::wrap(i, n)? },
    const fn(i: Double, n: Double) -> Double { maths::wide::wrap(i, n)? },
    const fn(i: IVec2, n: IVec2) -> IVec2 { ivec::wrap(i, n)? },
    const fn(i: IVec3, n: IVec3) -> IVec3 { ivec::wrap(i, n)? };
/// `a / b`, rounded down and not toward zero. A fault if `b` is zero.
FloorDiv = function("floorDiv"),
    const fn(a: Int, b: Int) -> Int { maths::floor_div(a, b)? },
    const fn(a: Long, b: Long) -> Long { maths::wide::floor_div(a, b)? },
    const fn(a: IVec2, b: IVec2) -> IVec2 { ivec::floor_div(a, b)? },
    const fn(a: IVec2, b: Int) -> IVec2 { ivec::floor_div(a, ivec::splat(b))? },
    const fn(a: IVec3, b: IVec3) -> IVec3 { ivec::floor_div(a, b)? },
    const fn(a: IVec3, b: Int) -> IVec3 { ivec::floor_div(a, ivec::splat(b))? };
/// The low bits of `a + b`, which never overflows.
WrappingAdd = function("wrappingAdd").lanes(1),
    const fn(a: Int, b: Int) -> Int { a.wrapping_add(b) },
    const fn(a: Long, b: Long) -> Long { a.wrapping_add(b) };
/// The low bits of `a - b`, which never overflows.
WrappingSubtract = function("wrappingSub").lanes(1),
    const fn(a: Int, b: Int) -> Int { a.wrapping_sub(b) },
    const fn(a: Long, b: Long) -> Long { a.wrapping_sub(b) };
/// The low bits of `a * b`, which never overflows.
WrappingMultiply = function("wrappingMul").lanes(1),
    const fn(a: Int, b: Int) -> Int { a.wrapping_mul(b) },
    const fn(a: Long, b: Long) -> Long { a.wrapping_mul(b) };
/// The greatest whole number that is not above `x`.
Floor = function("floor").rounds().lanes(2),
    const fn(x: Float) -> Int { maths::floor(x) },
    const fn(x: Double) -> Long { maths::wide::floor(x) },
    const fn(x: Vec2) -> IVec2 { IVec2::from(ivec::floor(x)) },
    const fn(x: Vec3) -> IVec3 { IVec3::from(ivec::floor(x)) };
/// The least whole number that is not below `x`.
Ceil = function("ceil").rounds().lanes(2),
    const fn(x: Float) -> Int { maths::ceil(x) },
    const fn(x: Double) -> Long { maths::wide::ceil(x) },
    const fn(x: Vec2) -> IVec2 { IVec2::from(ivec::ceil(x)) },
    const fn(x: Vec3) -> IVec3 { IVec3::from(ivec::ceil(x)) };
/// The nearest whole number, with halves away from zero.
Round = function("round").rounds(),
    const fn(x: Float) -> Int { maths::round(x) },
    const fn(x: Double) -> Long { maths::wide::round(x) },
    const fn(x: Vec2) -> IVec2 { IVec2::from(ivec::round(x)) },
    const fn(x: Vec3) -> IVec3 { IVec3::from(ivec::round(x)) };
/// `x` truncated toward zero. A fault for a `Long` that does not fit.
Truncate = function("int").rounds().lanes(1),
    const fn(x: Int) -> Int { typed::<i32>(x) },
    const fn(x: Long) -> Int { maths::narrow(x)? },
    const fn(x: Float) -> Int { maths::int(x) },
    const fn(x: Double) -> Int { x as i32 },
    const fn(x: Vec2) -> IVec2 { IVec2::from(ivec::int(x)) },
    const fn(x: Vec3) -> IVec3 { IVec3::from(ivec::int(x)) };
/// `x` truncated toward zero, as a `Long`.
ToLong = function("long").steps(1),
    const fn(x: Int) -> Long { i64::from(x) },
    const fn(x: Long) -> Long { typed::<i64>(x) },
    const fn(x: Float) -> Long { maths::double(x) as i64 },
    const fn(x: Double) -> Long { x as i64 };
/// The nearest `Float`.
ToFloat = function("float").lanes(1),
    const fn(n: Int) -> Float { maths::float(n) },
    const fn(n: Long) -> Float { n as f32 },
    const fn(n: Float) -> Float { typed::<f32>(n) },
    const fn(n: Double) -> Float { n as f32 },
    const fn(n: IVec2) -> Vec2 { Vec2::from(ivec::float(n)) },
    const fn(n: IVec3) -> Vec3 { Vec3::from(ivec::float(n)) };
/// The nearest `Double`.
ToDouble = function("double").steps(1),
    const fn(n: Int) -> Double { f64::from(n) },
    const fn(n: Long) -> Double { n as f64 },
    const fn(n: Float) -> Double { maths::double(n) },
    const fn(n: Double) -> Double { typed::<f64>(n) };
/// The square root.
Sqrt = function("sqrt").lanes(5),
    const fn(x: Float) -> Float { maths::sqrt(x) },
    const fn(x: Double) -> Double { maths::wide::sqrt(x) };
/// `base` to the power of `exponent`.
Pow = function("pow"),
    const fn(base: Float, exponent: Float) -> Float { maths::pow(base, exponent) },
    const fn(base: Double, exponent: Double) -> Double { maths::wide::pow(base, exponent) };
/// e to the power of `x`.
Exp = function("exp"),
    const fn(x: Float) -> Float { maths::exp(x) },
    const fn(x: Double) -> Double { maths::wide::exp(x) };
/// The natural logarithm.
Log = function("log"),
    const fn(x: Float) -> Float { maths::log(x) },
    const fn(x: Double) -> Double { maths::wide::log(x) };
/// The sine of an angle in radians.
Sin = function("sin").guessed(24),
    const fn(x: Float) -> Float { maths::sin(x) },
    const fn(x: Double) -> Double { maths::wide::sin(x) };
/// The cosine of an angle in radians.
Cos = function("cos").guessed(24),
    const fn(x: Float) -> Float { maths::cos(x) },
    const fn(x: Double) -> Double { maths::wide::cos(x) };
/// The tangent of an angle in radians.
Tan = function("tan"),
    const fn(x: Float) -> Float { maths::tan(x) },
    const fn(x: Double) -> Double { maths::wide::tan(x) };
/// The angle, in radians, whose sine is `x`.
Asin = function("asin"),
    const fn(x: Float) -> Float { maths::asin(x) },
    const fn(x: Double) -> Double { maths::wide::asin(x) };
/// The angle, in radians, whose cosine is `x`.
Acos = function("acos"),
    const fn(x: Float) -> Float { maths::acos(x) },
    const fn(x: Double) -> Double { maths::wide::acos(x) };
/// The angle, in radians, whose tangent is `x`.
Atan = function("atan"),
    const fn(x: Float) -> Float { maths::atan(x) },
    const fn(x: Double) -> Double { maths::wide::atan(x) };
/// The angle of the point (`x`, `y`) in radians, from -π to π.
Atan2 = function("atan2"),
    const fn(y: Float, x: Float) -> Float { maths::atan2(y, x) },
    const fn(y: Double, x: Double) -> Double { maths::wide::atan2(y, x) };
/// The same angle in radians.
Radians = function("radians").lanes(1),
    const fn(degrees: Float) -> Float { maths::radians(degrees) },
    const fn(degrees: Double) -> Double { maths::wide::radians(degrees) };
/// The same angle in degrees.
Degrees = function("degrees").lanes(4),
    const fn(radians: Float) -> Float { maths::degrees(radians) },
    const fn(radians: Double) -> Double { maths::wide::degrees(radians) };
/// `a + (b - a) * t`, where `t` is not clamped.
Lerp = function("lerp").guessed(5),
    const fn(a: Float, b: Float, t: Float) -> Float { maths::lerp(a, b, t) },
    const fn(a: Double, b: Double, t: Double) -> Double { maths::wide::lerp(a, b, t) },
    const fn(a: Double, b: Double, t: Float) -> Double { maths::wide::lerp(a, b, maths::double(t)) },
    const fn(a: Vec2, b: Vec2, t: Float) -> Vec2 { vector::lerp(a, b, t) },
    const fn(a: Vec3, b: Vec3, t: Float) -> Vec3 { vector::lerp(a, b, t) },
    const fn(a: Quat, b: Quat, t: Float) -> Quat { quat::lerp(a, b, t) };
/// `a` moved toward `b` by `step`, and never past it.
MoveToward = function("moveToward").guessed(10),
    const fn(a: Float, b: Float, step: Float) -> Float { maths::move_toward(a, b, step) },
    const fn(a: Double, b: Double, step: Double) -> Double { maths::wide::move_toward(a, b, step) },
    const fn(a: Double, b: Double, step: Float) -> Double { maths::wide::move_toward(a, b, maths::double(step)) },
    const fn(a: Vec2, b: Vec2, step: Float) -> Vec2 { vector::move_toward(a, b, step) },
    const fn(a: Vec3, b: Vec3, step: Float) -> Vec3 { vector::move_toward(a, b, step) },
    const fn(a: Quat, b: Quat, step: Float) -> Quat { quat::move_toward(a, b, step) };
/// A number in [0, 1) that depends on the arguments alone.
Hash = function("hash"),
    const fn(a: Int) -> Float { maths::hash(a, 0, 0) },
    const fn(a: Int, b: Int) -> Float { maths::hash(a, b, 0) },
    const fn(a: Int, b: Int, c: Int) -> Float { maths::hash(a, b, c) };

// Vectors

/// A vector of two numbers.
Vec2 = constructor("vec2").steps(1).lanes(0), const fn(x: Float, y: Float) -> Vec2 { vec2(x, y) };
/// A vector of three numbers.
Vec3 = constructor("vec3").lanes(0),
    const fn(x: Float, y: Float, z: Float) -> Vec3 { vec3(x, y, z) };
/// A vector of two whole numbers.
IVec2 = constructor("ivec2").steps(1), const fn(x: Int, y: Int) -> IVec2 { ivec2(x, y) };
/// A vector of three whole numbers.
IVec3 = constructor("ivec3").steps(1), const fn(x: Int, y: Int, z: Int) -> IVec3 { ivec3(x, y, z) };
/// How long the vector is.
Length = method("length").guessed(12),
    const fn(v: IVec2) -> Float { ivec::length(v) },
    const fn(v: IVec3) -> Float { ivec::length(v) },
    const fn(v: Vec2) -> Float { vector::length(v) },
    const fn(v: Vec3) -> Float { vector::length(v) };
/// The square of its length, which takes no square root.
LengthSquared = method("lengthSquared").lanes(3),
    const fn(v: IVec2) -> Int { ivec::length_squared(v)? },
    const fn(v: IVec3) -> Int { ivec::length_squared(v)? },
    const fn(v: Vec2) -> Float { vector::length_squared(v) },
    const fn(v: Vec3) -> Float { vector::length_squared(v) };
/// The same direction at length 1. The zero vector stays as it is.
Normalized = method("normalized").guessed(10),
    const fn(v: Vec2) -> Vec2 { vector::normalized(v) },
    const fn(v: Vec3) -> Vec3 { vector::normalized(v) },
    const fn(v: Quat) -> Quat { quat::normalized(v) };
/// The same vector, shortened to `length` if it is longer.
Limited = method("limited").guessed(10),
    const fn(v: Vec2, length: Float) -> Vec2 { vector::limited(v, length) },
    const fn(v: Vec3, length: Float) -> Vec3 { vector::limited(v, length) };
/// How far apart the two points are.
Distance = method("distance").guessed(14),
    const fn(v: IVec2, other: IVec2) -> Float { ivec::distance(v, other) },
    const fn(v: IVec3, other: IVec3) -> Float { ivec::distance(v, other) },
    const fn(v: Vec2, other: Vec2) -> Float { vector::distance(v, other) },
    const fn(v: Vec3, other: Vec3) -> Float { vector::distance(v, other) };
/// The dot product.
Dot = method("dot").lanes(3),
    const fn(v: IVec2, other: IVec2) -> Int { ivec::dot(v, other)? },
    const fn(v: IVec3, other: IVec3) -> Int { ivec::dot(v, other)? },
    const fn(v: Vec2, other: Vec2) -> Float { vector::dot(v, other) },
    const fn(v: Vec3, other: Vec3) -> Float { vector::dot(v, other) };
/// `atan2(y, x)`: its angle in radians, from -π to π. For a rotation, how far it turns.
Angle = method("angle"),
    const fn(v: Vec2) -> Float { vector::angle(v) },
    const fn(v: Quat) -> Float { quat::angle(v) };
/// The vector turned by `angle` radians, from x toward y.
Rotated = method("rotated").guessed(26),
    const fn(v: Vec2, angle: Float) -> Vec2 { vector::rotated(v, angle) };
/// `vec2(-y, x)`: the vector turned by a right angle.
Perp = method("perp").lanes(0),
    const fn(v: IVec2) -> IVec2 { ivec::perp(v)? },
    const fn(v: Vec2) -> Vec2 { vector::perp(v) };
/// The cross product.
Cross = method("cross").lanes(3),
    const fn(v: IVec3, other: IVec3) -> IVec3 { ivec::cross(v, other)? },
    const fn(v: Vec3, other: Vec3) -> Vec3 { vector::cross(v, other) };
/// The direction as a vector.
DirectionVector = method("vector"), fn(direction: Direction) -> Vec2 { direction.vector() };

// Rotations

/// A rotation with these numbers. Without any, it is the identity.
Quat = constructor("quat"),
    const fn(x: Float, y: Float, z: Float, w: Float) -> Quat { quat(x, y, z, w) };
/// The rotation by `angle` radians about the axis, anticlockwise as seen from its tip.
AxisAngle = function("axisAngle").steps(16),
    const fn(axis: Vec3, angle: Float) -> Quat { quat::axis_angle(axis, angle) };
/// The rotation that rolls about z, then pitches about x, and then yaws about y.
Euler = function("euler").steps(48),
    const fn(yaw: Float, pitch: Float, roll: Float) -> Quat { quat::euler(yaw, pitch, roll) };
/// The rotation that turns -z to `forward`, with y toward `up`, which is y if it is left out.
LookRotation = function("lookRotation").steps(48),
    const fn(forward: Vec3) -> Quat { quat::look(forward) },
    const fn(forward: Vec3, up: Vec3) -> Quat { quat::look_with(forward, up) };
/// The shortest rotation that turns one direction to the other.
RotationBetween = function("rotationBetween").steps(32),
    const fn(from: Vec3, to: Vec3) -> Quat { quat::between(from, to) };
/// The rotation that lies `t` of the way from `a` to `b`, at an even speed and the short way round.
Slerp = function("slerp").steps(48),
    const fn(a: Quat, b: Quat, t: Float) -> Quat { quat::slerp(a, b, t) };
/// The rotation that undoes it.
Inverse = method("inverse"), const fn(q: Quat) -> Quat { quat::inverse(q) };
/// The angle of the shortest rotation between the two, from 0 to π.
AngleTo = method("angleTo").steps(16),
    const fn(q: Quat, other: Quat) -> Float { quat::angle_to(q, other) };
/// What it turns about, at length 1. The identity has the zero vector.
RotationAxis = method("axis"), const fn(q: Quat) -> Vec3 { Vec3::from(quat::axis(q)) };
/// The first of its `euler` angles, from -π to π.
Yaw = method("yaw").steps(16), const fn(q: Quat) -> Float { quat::yaw(q) };
/// The second of its `euler` angles, from -π/2 to π/2.
Pitch = method("pitch").steps(16), const fn(q: Quat) -> Float { quat::pitch(q) };
/// The third of its `euler` angles, from -π to π.
Roll = method("roll").steps(16), const fn(q: Quat) -> Float { quat::roll(q) };

// Strings, lists, maps and sets

/// A set of the list's elements.
SetOf = function("set").work(Work::Transform(16)),
    fn(list: &List<K>) -> Set<K> { Set::of_keys(list) };
/// A list of the set's elements, in their order.
ToList = method("toList").work(Work::Copy), fn(set: &Set<K>) -> List<K> { set.key_list() };
/// The number of elements, entries or characters.
Len = method("len").steps(1),
    fn(text: &String) -> Int { text.count() },
    fn(list: &List<T>) -> Int { list.count() },
    fn(map: &Map<K, T>) -> Int { map.count() },
    fn(set: &Set<K>) -> Int { set.count() };
/// Whether `len()` is 0.
IsEmpty = method("isEmpty").steps(1),
    fn(text: &String) -> Boolean { text.is_empty() },
    fn(list: &List<T>) -> Boolean { list.is_empty() },
    fn(map: &Map<K, T>) -> Boolean { map.is_empty() },
    fn(set: &Set<K>) -> Boolean { set.is_empty() };
/// A list with one character in each string.
Chars = method("chars").work(Work::Build(16)),
    fn(text: &String) -> List<String> { text.characters() };
/// The pieces between separators, empty ones included.
Split = method("split").work(Work::Build(16)),
    fn(text: &String, separator: &str) -> List<String> { text.pieces(separator)? };
/// The key's value, or `null`.
Get = method("get"), fn(map: &Map<K, T>, key: &K) -> Option<T> { map.get(key).cloned() };
/// Removes it. A map gives the key's value or `null`, and a set tells whether it was there.
RemoveKey = method("remove"),
    fn(map: &mut Map<K, T>, key: &K) -> Option<T> { map.remove(key) },
    fn(set: &mut Set<K>, value: &K) -> Boolean { set.remove_key(value) };
/// Adds the value at the end.
Push = method("push"), fn(list: &mut List<T>, value: T) { list.push(value)? };
/// Removes and gives the last element, or gives `null`.
Pop = method("pop"), fn(list: &mut List<T>) -> Option<T> { list.pop() };
/// Adds the value. A list faults unless `0 <= index <= len()`, and a set tells whether it is new.
Insert = method("insert").work(Work::Shift),
    fn(list: &mut List<T>, index: Int, value: T) { list.insert(index, value)? },
    fn(set: &mut Set<K>, value: K) -> Boolean { set.add_key(value)? };
/// Removes and gives that element. A fault if there is none.
RemoveAt = method("removeAt").work(Work::Shift),
    fn(list: &mut List<T>, index: Int) -> T { list.remove_at(index)? };
/// Removes all that it holds.
Clear = method("clear"),
    fn(list: &mut List<T>) { list.clear() },
    fn(map: &mut Map<K, T>) { map.clear() },
    fn(set: &mut Set<K>) { set.clear() };
/// Whether the list or set has this element, the map this key, or the string this part.
Contains = method("contains").work(Work::Search),
    fn(text: &String, part: &str) -> Boolean { text.contains(part) },
    fn(list: &List<T>, value: &T) -> Boolean { list.contains(value) },
    fn(map: &Map<K, T>, key: &K) -> Boolean { map.contains_key(key) },
    fn(set: &Set<K>, value: &K) -> Boolean { set.contains_key(value) };
/// Whether the string begins with `prefix`.
StartsWith = method("startsWith"),
    fn(text: &String, prefix: &str) -> Boolean { text.starts_with(prefix) };
/// Whether the string ends with `suffix`.
EndsWith = method("endsWith"), fn(text: &String, suffix: &str) -> Boolean { text.ends_with(suffix) };
/// The whole number that the string spells, or `null`.
ParseInt = method("toInt").work(Work::Search),
    fn(text: &String) -> Option<Int> { text.to_int() };
/// The finite number that the string spells, or `null`.
ParseFloat = method("toFloat").work(Work::Search),
    fn(text: &String) -> Option<Float> { text.to_float() };
/// The whole number that the string spells, or `null`.
ParseLong = method("toLong").work(Work::Search),
    fn(text: &String) -> Option<Long> { text.to_long() };
/// The finite number that the string spells, or `null`.
ParseDouble = method("toDouble").work(Work::Search),
    fn(text: &String) -> Option<Double> { text.to_double() };
/// The string without white space at its ends.
Trim = method("trim").work(Work::Transform(1)), fn(text: &String) -> String { text.trimmed() };
/// The string in capitals.
Upper = method("upper").work(Work::Transform(4)), fn(text: &String) -> String { text.upper()? };
/// The string in small letters.
Lower = method("lower").work(Work::Transform(4)), fn(text: &String) -> String { text.lower()? };
/// The string with `new` in place of each `old`.
Replace = method("replace").work(Work::Transform(4)),
    fn(text: &String, old: &str, new: &str) -> String { text.replaced(old, new)? };
/// The elements as one string, with `separator` between them.
Join = method("join").work(Work::Transform(8)),
    fn(list: List<String>, separator: &str) -> String { list.joined(separator)? };
/// The first position of the value in the list, or of the part in the string, or else `null`.
IndexOf = method("indexOf").work(Work::Search),
    fn(text: &String, part: &str) -> Option<Int> { text.index_of(part) },
    fn(list: &List<T>, value: &T) -> Option<Int> { list.index_of(value) };
/// The first element, or `null`.
First = method("first"), fn(list: &List<T>) -> Option<T> { list.first().cloned() };
/// The last element, or `null`.
Last = method("last"), fn(list: &List<T>) -> Option<T> { list.last().cloned() };
/// The part from `start`, leaving out `end`. A fault unless `0 <= start <= end <= len()`.
Slice = method("slice").work(Work::Copy),
    fn(text: &String, start: Int, end: Int) -> String { text.slice(start, end)? },
    fn(list: &List<T>, start: Int, end: Int) -> List<T> { list.slice(start, end)? };
/// Exchanges two elements. A fault unless both are there.
Swap = method("swap"), fn(list: &mut List<T>, i: Int, j: Int) { list.swap_at(i, j)? };
/// Reverses the list in place.
Reverse = method("reverse").work(Work::Rearrange(1)), fn(list: &mut List<T>) { list.reverse() };
/// Sorts the list in place, lowest first. Equal elements keep their order.
Sort = method("sort").work(Work::SORT), fn(list: &mut List<T>) { list.sort() };
/// A list of the keys, in their order.
Keys = method("keys").work(Work::Copy), fn(map: &Map<K, T>) -> List<K> { map.key_list() };
/// A list of the values, in order of key.
Values = method("values").work(Work::Copy), fn(map: &Map<K, T>) -> List<T> { map.value_list() };

// Random numbers

/// A random number in [0, 1), or in [`low`, `high`).
Random = function("random").effect(Effect::Draw),
    game fn() -> Float { game.random() },
    game fn(low: Float, high: Float) -> Float { game.random_between(low, high)? },
    game fn(low: Double, high: Double) -> Double { game.random_double(low, high)? };
/// A random number from `low` to `high`, with both ends. A fault if `low > high`.
RandomInt = function("randomInt").effect(Effect::Draw),
    game fn(low: Int, high: Int) -> Int { game.random_int(low, high)? },
    game fn(low: Long, high: Long) -> Long { game.random_long(low, high)? };
/// `true` with probability `p`.
Chance = function("chance").effect(Effect::Draw), game fn(p: Float) -> Boolean { game.chance(p) };
/// A random element, or `null`.
Pick = method("pick").effect(Effect::Draw),
    game fn(list: &List<T>) -> Option<T> { list.pick(|| game.draw()) };
/// Puts the list in random order.
Shuffle = method("shuffle").effect(Effect::Draw).work(Work::Rearrange(8)),
    game fn(list: &mut List<T>) { list.shuffle(|| game.draw()) };

// Input. An action is read for player 0 unless another is given.

/// Where the mouse is, in the coordinates that the host chooses.
MousePosition = device("Mouse", "position"), game fn() -> Vec2 { game.input().mouse_position() };
/// The mouse's motion since the last tick. Its y grows downward.
MouseDelta = device("Mouse", "delta"), game fn() -> Vec2 { game.input().mouse_delta() };
/// What was typed since the last tick.
KeyboardText = device("Keyboard", "text"), game fn() -> String { game.input().text() };
/// Of a `button`.
Down = unnamed("input"),
    game fn(a: Action) -> Boolean { game.input().action(a).down() },
    game fn(a: Action, player: Int) -> Boolean { game.input().action_for(a, player)?.down() };
/// `button.pressed`.
Pressed = unnamed("input"),
    game fn(a: Action) -> Boolean { game.input().action(a).pressed() },
    game fn(a: Action, player: Int) -> Boolean { game.input().action_for(a, player)?.pressed() };
/// `button.released`.
Released = unnamed("input"),
    game fn(a: Action) -> Boolean { game.input().action(a).released() },
    game fn(a: Action, player: Int) -> Boolean { game.input().action_for(a, player)?.released() };
/// `button.sincePress`.
SincePress = unnamed("input"),
    game fn(a: Action) -> Float { game.input().since_press(a) * dt },
    game fn(a: Action, player: Int) -> Float { game.input().since_press_for(a, player)? * dt };
/// Of an `axis` or a `fullaxis`.
Axis = unnamed("input"),
    game fn(a: Action) -> Float { game.input().action(a).axis() },
    game fn(a: Action, player: Int) -> Float { game.input().action_for(a, player)?.axis() };
/// Of a `vector`.
Vector = unnamed("input"),
    game fn(a: Action) -> Vec2 { game.input().action(a).vector() },
    game fn(a: Action, player: Int) -> Vec2 { game.input().action_for(a, player)?.vector() };
/// Of a `direction`.
Direction = unnamed("input"),
    game fn(a: Action) -> Direction { game.input().action(a).direction() },
    game fn(a: Action, player: Int) -> Direction { game.input().action_for(a, player)?.direction() };

// What other syntax stands for, and what lowering adds

/// `print(value)`. Each back end has its own way to the names in the value's type.
Print = unnamed("`print`").effect(Effect::Print);
/// `[value; count]`.
Repeat = unnamed("a list").work(Work::Build(1)),
    fn(value: T, count: Int) -> List<T> { List::filled(value, count)? };
/// `kind.index`.
VariantIndex = unnamed("`index`").steps(1), fn(variant: Variant) -> Int { variant as i32 };
/// How many rounds a loop over a range of `Long`s takes.
RangeLength = unnamed("a range").steps(1),
    const fn(start: Long, end: Long, has_end: Boolean) -> Int { maths::wide::rounds(start, end, has_end) };
/// The number that it is at in one of them.
RangeElement = unnamed("a range").steps(1),
    const fn(start: Long, round: Int) -> Long { maths::wide::in_round(start, round)? };
/// `entity.alive`.
Alive = unnamed("`alive`").effect(Effect::AskAlive),
    game fn(entity: Entity) -> Boolean { game.is_alive(entity) };
/// Null in place of a handle whose entity is gone.
ForgetGone = unnamed("an entity"),
    game fn(handle: Option<Entity>) -> Option<Entity> { game.unless_gone(handle) };
/// Whether the running machine component's start is still queued for this entity.
StartQueued = unnamed("a machine"),
    game fn(entity: Entity) -> Boolean { game.is_start_queued(entity) };
/// Whether the entity has been spawned in this tick.
NewInTick = unnamed("an entity"), game fn(entity: Entity) -> Boolean { game.is_new_in_tick(entity) };
/// Whether it has been spawned while the event at hand is being delivered.
NewInEvent = unnamed("an entity"), game fn(entity: Entity) -> Boolean { game.is_new_in_event(entity) };
/// In a traced program: the entity that the event at hand is addressed to, even if it is gone.
Addressee = unnamed("tracing"), game fn() -> Option<Entity> { game.addressee() };
/// `round(seconds * tickRate)`, and at least 1.
SecondsToTicks = unnamed("a duration"),
    const fn(seconds: Float) -> Int { maths::seconds_to_ticks(seconds, tick_rate) };
/// The `Int` of a `Period`.
SecondsToPeriod = unnamed("a period"),
    fn(seconds: Float) -> Int { Period::of_seconds(seconds, tick_rate).0 };
/// Whether a `Period` ends in the tick with this count.
IsDue = unnamed("a period"), fn(period: Int, count: Int) -> Boolean { Period(period).is_due(count) };

// Operators. Generated Rust has its own for `Int`s, and Rust's where those do the same.

/// `-a`.
Negate = operator().lanes(1),
    const fn(a: Int) -> Int { maths::negate(a)? },
    const fn(a: Long) -> Long { maths::wide::negate(a)? },
    const fn(a: Float) -> Float { -a },
    const fn(a: Double) -> Double { -a },
    const fn(a: IVec2) -> IVec2 { ivec::negate(a)? },
    const fn(a: IVec3) -> IVec3 { ivec::negate(a)? },
    const fn(a: Vec2) -> Vec2 { vector::map(a, |x| -x) },
    const fn(a: Vec3) -> Vec3 { vector::map(a, |x| -x) };
/// `!a`.
Not = operator().lanes(0),
    const fn(a: Int) -> Int { !a },
    const fn(a: Long) -> Long { !a },
    const fn(a: Boolean) -> Boolean { !a };
/// `a + b`.
Add = operator().lanes(1),
    const fn(a: Int, b: Int) -> Int { maths::add(a, b)? },
    const fn(a: Long, b: Long) -> Long { maths::wide::add(a, b)? },
    const fn(a: Float, b: Float) -> Float { a + b },
    const fn(a: Double, b: Double) -> Double { a + b },
    const fn(a: IVec2, b: IVec2) -> IVec2 { ivec::add(a, b)? },
    const fn(a: IVec3, b: IVec3) -> IVec3 { ivec::add(a, b)? },
    const fn(a: Vec2, b: Vec2) -> Vec2 { vector::zip(a, b, |x, y| x + y) },
    const fn(a: Vec3, b: Vec3) -> Vec3 { vector::zip(a, b, |x, y| x + y) },
    fn(a: &String, b: &String) -> String { a.plus(b)? },
    fn(a: &List<T>, b: &List<T>) -> List<T> { a.plus(b)? };
/// `a - b`.
Subtract = operator().lanes(1),
    const fn(a: Int, b: Int) -> Int { maths::subtract(a, b)? },
    const fn(a: Long, b: Long) -> Long { maths::wide::subtract(a, b)? },
    const fn(a: Float, b: Float) -> Float { a - b },
    const fn(a: Double, b: Double) -> Double { a - b },
    const fn(a: IVec2, b: IVec2) -> IVec2 { ivec::subtract(a, b)? },
    const fn(a: IVec3, b: IVec3) -> IVec3 { ivec::subtract(a, b)? },
    const fn(a: Vec2, b: Vec2) -> Vec2 { vector::zip(a, b, |x, y| x - y) },
    const fn(a: Vec3, b: Vec3) -> Vec3 { vector::zip(a, b, |x, y| x - y) };
/// `a * b`.
Multiply = operator().lanes(1),
    const fn(a: Int, b: Int) -> Int { maths::multiply(a, b)? },
    const fn(a: Long, b: Long) -> Long { maths::wide::multiply(a, b)? },
    const fn(a: Float, b: Float) -> Float { a * b },
    const fn(a: Double, b: Double) -> Double { a * b },
    const fn(a: IVec2, b: IVec2) -> IVec2 { ivec::multiply(a, b)? },
    const fn(a: IVec2, b: Int) -> IVec2 { ivec::multiply(a, ivec::splat(b))? },
    const fn(a: Int, b: IVec2) -> IVec2 { ivec::multiply(ivec::splat(a), b)? },
    const fn(a: IVec3, b: IVec3) -> IVec3 { ivec::multiply(a, b)? },
    const fn(a: IVec3, b: Int) -> IVec3 { ivec::multiply(a, ivec::splat(b))? },
    const fn(a: Int, b: IVec3) -> IVec3 { ivec::multiply(ivec::splat(a), b)? },
    const fn(a: Vec2, b: Vec2) -> Vec2 { vector::zip(a, b, |x, y| x * y) },
    const fn(a: Vec2, b: Float) -> Vec2 { vector::map(a, |x| x * b) },
    const fn(a: Float, b: Vec2) -> Vec2 { vector::map(b, |x| a * x) },
    const fn(a: Vec3, b: Vec3) -> Vec3 { vector::zip(a, b, |x, y| x * y) },
    const fn(a: Vec3, b: Float) -> Vec3 { vector::map(a, |x| x * b) },
    const fn(a: Float, b: Vec3) -> Vec3 { vector::map(b, |x| a * x) },
    const fn(a: Quat, b: Quat) -> Quat { quat::product(a, b) },
    const fn(a: Quat, b: Vec3) -> Vec3 { quat::rotate(a, b) };
/// `a / b`.
Divide = operator().lanes(4),
    const fn(a: Int, b: Int) -> Int { maths::divide(a, b)? },
    const fn(a: Long, b: Long) -> Long { maths::wide::divide(a, b)? },
    const fn(a: Float, b: Float) -> Float { a / b },
    const fn(a: Double, b: Double) -> Double { a / b },
    const fn(a: IVec2, b: IVec2) -> IVec2 { ivec::divide(a, b)? },
    const fn(a: IVec2, b: Int) -> IVec2 { ivec::divide(a, ivec::splat(b))? },
    const fn(a: IVec3, b: IVec3) -> IVec3 { ivec::divide(a, b)? },
    const fn(a: IVec3, b: Int) -> IVec3 { ivec::divide(a, ivec::splat(b))? },
    const fn(a: Vec2, b: Vec2) -> Vec2 { vector::zip(a, b, |x, y| x / y) },
    const fn(a: Vec2, b: Float) -> Vec2 { vector::map(a, |x| x / b) },
    const fn(a: Vec3, b: Vec3) -> Vec3 { vector::zip(a, b, |x, y| x / y) },
    const fn(a: Vec3, b: Float) -> Vec3 { vector::map(a, |x| x / b) };
/// `a % b`.
Remainder = operator().lanes(4),
    const fn(a: Int, b: Int) -> Int { maths::remainder(a, b)? },
    const fn(a: Long, b: Long) -> Long { maths::wide::remainder(a, b)? },
    const fn(a: Float, b: Float) -> Float { a % b },
    const fn(a: Double, b: Double) -> Double { a % b },
    const fn(a: IVec2, b: IVec2) -> IVec2 { ivec::remainder(a, b)? },
    const fn(a: IVec2, b: Int) -> IVec2 { ivec::remainder(a, ivec::splat(b))? },
    const fn(a: IVec3, b: IVec3) -> IVec3 { ivec::remainder(a, b)? },
    const fn(a: IVec3, b: Int) -> IVec3 { ivec::remainder(a, ivec::splat(b))? };
/// `a << b`.
ShiftLeft = operator().lanes(1),
    const fn(a: Int, b: Int) -> Int { maths::shift_left(a, b) },
    const fn(a: Long, b: Long) -> Long { maths::wide::shift_left(a, b) };
/// `a >> b`.
ShiftRight = operator().lanes(1),
    const fn(a: Int, b: Int) -> Int { maths::shift_right(a, b) },
    const fn(a: Long, b: Long) -> Long { maths::wide::shift_right(a, b) };
/// `a & b`.
BitAnd = operator().lanes(1),
    const fn(a: Int, b: Int) -> Int { a & b },
    const fn(a: Long, b: Long) -> Long { a & b },
    const fn(a: Boolean, b: Boolean) -> Boolean { a & b };
/// `a ^ b`.
BitXor = operator().lanes(1),
    const fn(a: Int, b: Int) -> Int { a ^ b },
    const fn(a: Long, b: Long) -> Long { a ^ b },
    const fn(a: Boolean, b: Boolean) -> Boolean { a ^ b };
/// `a | b`.
BitOr = operator().lanes(1),
    const fn(a: Int, b: Int) -> Int { a | b },
    const fn(a: Long, b: Long) -> Long { a | b },
    const fn(a: Boolean, b: Boolean) -> Boolean { a | b };
/// `a == b`, where no jump of the VM's compares them.
Equal = operator(),
    fn(a: IVec2, b: IVec2) -> Boolean { a == b },
    fn(a: IVec3, b: IVec3) -> Boolean { a == b },
    fn(a: Vec2, b: Vec2) -> Boolean { a == b },
    fn(a: Vec3, b: Vec3) -> Boolean { a == b },
    fn(a: Quat, b: Quat) -> Boolean { a == b },
    fn(a: &T, b: &T) -> Boolean { a == b };
/// `a += b`.
Append = operator(),
    fn(a: &mut String, b: &String) { a.append(b)? },
    fn(a: &mut List<T>, b: &List<T>) { a.append(b)? };

    } };
}
