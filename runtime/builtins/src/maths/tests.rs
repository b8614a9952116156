use super::*;

/// Floats of every magnitude and both signs, NaNs among them.
fn floats() -> impl Iterator<Item = f32> {
    let edges = [
        0.5,
        0.499_999_97,
        1.5,
        2.5,
        8_388_609.0,
        2_147_483_648.0,
        f32::INFINITY,
    ];
    (0..u32::MAX)
        .step_by(20_011)
        .map(f32::from_bits)
        .chain(edges)
        .chain(edges.map(|x| -x))
}

#[test]
fn integer_operators_fault() {
    assert_eq!(divide(i32::MIN, -1), Err(Cause::Overflow(1 << 31)));
    assert_eq!(add(i32::MAX, 2), Err(Cause::Overflow((1 << 31) + 1)));
    assert_eq!(subtract(-2, i32::MAX), Err(Cause::Overflow(-(1 << 31) - 1)));
    assert_eq!(multiply(i32::MIN, i32::MIN), Err(Cause::Overflow(1 << 62)));
    assert_eq!(negate(i32::MIN), Err(Cause::Overflow(1 << 31)));
    assert_eq!(remainder(i32::MIN, -1), Ok(0));
    assert_eq!((divide(-7, 2), remainder(-7, 2)), (Ok(-3), Ok(-1)));
    assert_eq!(divide(1, 0), Err(Cause::DivisionByZero));
    assert_eq!(remainder(1, 0), Err(Cause::DivisionByZero));
    assert_eq!(
        (shift_left(1, 33), shift_left(1, -1), shift_right(-8, 33)),
        (2, i32::MIN, -4)
    );
    assert_eq!(abs_int(i32::MIN), Err(Cause::Overflow(1 << 31)));
}

#[test]
fn narrowing_agrees_with_the_standard_library() {
    for x in floats() {
        let expected = (x.floor() as i32, x.ceil() as i32, x.round() as i32);
        assert_eq!((floor(x), ceil(x), round(x)), expected, "{x}");
    }
}

#[test]
fn zeros_and_nans_have_one_answer() {
    assert_eq!(min(0.0, -0.0).to_bits(), 0);
    assert_eq!(max(0.0, -0.0).to_bits(), 0);
    assert!(min(f32::NAN, 1.0).is_nan());
    assert_eq!(min(1.0, f32::NAN), 1.0);
    for x in [0.0, -0.0, f32::NAN, -f32::NAN] {
        assert_eq!(sign(x).to_bits(), 0);
    }
    assert_eq!((clamp(5.0, 3.0, 1.0), clamp_int(0, 3, 1)), (1.0, 1));
}

#[test]
fn wrap_stays_below_its_size() {
    assert_eq!(
        (wrap_int(-1, 3), wrap(-0.5, 3.0), wrap(7.0, 3.0)),
        (Ok(2), Ok(2.5), Ok(1.0))
    );
    assert_eq!(wrap(-3.0, 3.0).map(f32::to_bits), Ok(0));
    assert_eq!(wrap_int(1, 0), Err(Cause::BadWrap(0.0)));
    assert!(wrap(1.0, -1.0).is_err() && wrap(1.0, f32::NAN).is_err());
    for x in floats().filter(|x| x.is_finite()) {
        assert!((0.0..TAU).contains(&wrap(x, TAU).unwrap()), "{x}");
    }
}

#[test]
fn sine_and_cosine_keep_their_error_bound() {
    let dense = (-50_000..50_000).map(|step| step as f32 / 5000.0);
    for x in floats().filter(|x| x.is_finite()).chain(dense) {
        for (found, exact) in [(sin(x), libm::sin(x.into())), (cos(x), libm::cos(x.into()))] {
            assert!(
                (f64::from(found) - exact).abs() < 4e-8 && found.abs() <= 1.0,
                "{x}"
            );
        }
        assert_eq!((sin(-x), cos(-x)), (-sin(x), cos(x)));
    }
    assert_eq!(
        [sin(0.0), cos(0.0), sin(PI / 2.0), cos(PI), sin(1e-20)],
        [0.0, 1.0, 1.0, -1.0, 1e-20]
    );
    assert!(sin(f32::INFINITY).is_nan() && cos(f32::NAN).is_nan());
}

/// Recordings depend on these bits, so neither an edit nor a new libm may change them.
#[test]
fn results_are_pinned_to_the_bit() {
    let mut digest = 0;
    for step in 1..2000 {
        let (x, fraction) = (step as f32 * 0.037, step as f32 / 2000.0);
        let results = [
            sin(x),
            cos(x),
            tan(x),
            sin(x * 1e6),
            exp(x),
            log(x),
            pow(x, fraction),
            sqrt(x),
            asin(fraction),
            acos(fraction),
            atan(x),
            atan2(fraction, -x),
            hash(step, -step, 3),
        ];
        digest = results
            .iter()
            .fold(digest, |sum, x| random::absorb(sum, x.to_bits().into()));
    }
    assert_eq!(digest, 16_238_969_956_550_034_697);
}

#[test]
fn angles_steps_and_durations() {
    assert_eq!(
        (radians(180.0), degrees(PI), degrees(PI / 2.0)),
        (PI, 180.0, 90.0)
    );
    assert_eq!(
        (move_toward(1.0, -4.0, 2.0), move_toward(1.0, 2.0, 5.0)),
        (-1.0, 2.0)
    );
    assert_eq!(
        [0.4, 0.1, 0.0, -1.0, f32::NAN].map(|x| seconds_to_ticks(x, 60)),
        [24, 6, 1, 1, 1]
    );
    assert_ne!(hash(1, 2, 0), hash(2, 1, 0));
}

#[test]
fn a_result_that_the_plain_formula_gets_right_keeps_its_bits() {
    let some = || (floats().step_by(1499)).chain([0.0, -0.0, 0.3, 1.0, -1.0]);
    for (a, b) in some().flat_map(|a| some().map(move |b| (a, b))) {
        for t in [0.0, 0.3, 1.0, 1.5] {
            let plain = a + (b - a) * t;
            if plain.is_finite() && (t != 1.0 || plain == b) {
                assert_eq!(lerp(a, b, t).to_bits(), plain.to_bits(), "{a} {b} {t}");
            }
        }
        let plain = libm::atan2f(a, b);
        if plain == libm::atan2f(a + 0.0, b + 0.0) {
            assert_eq!(atan2(a, b).to_bits(), plain.to_bits(), "{a} {b}");
        }
    }
}
