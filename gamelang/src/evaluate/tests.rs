use super::{Cache, constant};
use crate::diagnostic::{Code, Diagnostic};
use crate::program::checked::{
    Binary, Builtin, Constant, Expr, ExprKind, Header, Piece, Place, Program, Root, Step, Sugar,
    Type,
};
use crate::source::{Sources, Span};

fn expr(kind: ExprKind, ty: Type) -> Expr {
    Expr::new(kind, ty, Span::default())
}

fn int(n: i32) -> Expr {
    expr(ExprKind::Int(n), Type::Int)
}

fn binary(operator: Binary, left: Expr, right: Expr) -> Expr {
    let ty = left.ty.clone();
    expr(
        ExprKind::Binary(operator, Box::new(left), Box::new(right)),
        ty,
    )
}

fn repeat(value: Expr, count: i32) -> Expr {
    let ty = value.ty.clone().list();
    expr(
        ExprKind::Builtin(Builtin::Repeat, vec![value, int(count)]),
        ty,
    )
}

fn element(list: Expr, index: i32) -> Expr {
    let place = Place::new(Root::Value(Box::new(list)), Type::Invalid, Span::default());
    place.then(Step::Index(int(index)), Type::Int).read()
}

type Declared = (Program, Cache);

fn fold((program, cache): &Declared, expr: &Expr) -> Result<Expr, Box<Diagnostic>> {
    constant(program, &Sources::new(), cache, expr).map_err(Box::new)
}

fn folded(expr: Expr) -> ExprKind {
    fold(&Declared::default(), &expr).unwrap().kind
}

fn error(expr: Expr) -> Diagnostic {
    *fold(&Declared::default(), &expr).unwrap_err()
}

/// Declares a constant as the checker does, and gives a use of it.
fn declare(program: &mut Declared, value: &Expr) -> Result<Expr, Box<Diagnostic>> {
    let (ty, value) = (value.ty.clone(), fold(program, value)?);
    let id = program.0.constants.push(Constant {
        header: Header::default(),
        value,
    });
    Ok(Place::new(Root::Constant(id), ty, Span::default()).read())
}

#[test]
fn integers_overflow_but_shifts_do_not() {
    let quotient = binary(Binary::Divide, int(i32::MIN), int(-1));
    assert!(error(quotient).message.contains("2147483648 does not fit"));
    assert!(matches!(
        folded(binary(Binary::ShiftLeft, int(1), int(40))),
        ExprKind::Int(256)
    ));
}

#[test]
fn a_fault_is_an_error() {
    let message = |expr| error(expr).message;
    assert!(message(binary(Binary::Divide, int(1), int(0))).ends_with("division by zero"));
    assert!(message(element(repeat(int(0), 2), 2)).ends_with("outside a list of length 2"));
    assert!(message(repeat(int(0), -1)).ends_with("cannot have length -1"));
    assert_eq!(
        error(repeat(int(0), i32::MAX)).code,
        Code::FAULT_IN_CONSTANT
    );
}

#[test]
fn what_is_not_constant_is_named_even_if_it_is_never_reached() {
    let never = expr(ExprKind::Boolean(false), Type::Boolean);
    let chance = expr(
        ExprKind::Builtin(Builtin::Chance, Vec::new()),
        Type::Boolean,
    );
    assert_eq!(
        error(binary(Binary::And, never, chance)).message,
        "a constant cannot use `chance`"
    );
}

#[test]
fn a_reported_error_is_not_reported_again() {
    let invalid = expr(ExprKind::Sugar(Sugar::Invalid), Type::Invalid);
    assert!(matches!(
        folded(binary(Binary::Divide, invalid, int(0))),
        ExprKind::Sugar(Sugar::Invalid)
    ));
}

#[test]
fn a_big_list_stays_short_and_an_absurd_one_is_refused() {
    assert!(matches!(
        folded(repeat(int(7), 16_000_000)),
        ExprKind::Builtin(Builtin::Repeat, _)
    ));
    assert!(matches!(
        folded(element(repeat(int(7), 1_000_000), 999_999)),
        ExprKind::Int(7)
    ));
    let square = repeat(repeat(int(0), 1_000_000), 1_000_000);
    assert_eq!(error(square).code, Code::CONSTANT_TOO_LARGE);
}

#[test]
fn a_long_chain_of_constants_is_followed_once() {
    let mut program = Declared::default();
    let mut last = repeat(int(7), 3);
    for _ in 0..20_000 {
        last = declare(&mut program, &last).unwrap();
    }
    assert!(matches!(
        fold(&program, &element(last, 2)).unwrap().kind,
        ExprKind::Int(7)
    ));
}

#[test]
fn doubling_a_string_ends_in_an_error() {
    let mut program = Declared::default();
    let start = expr(ExprKind::String("ab".to_owned()), Type::String);
    let doubled = (0..64).try_fold(start, |text, _| {
        declare(&mut program, &binary(Binary::Add, text.clone(), text))
    });
    assert_eq!(doubled.unwrap_err().code, Code::CONSTANT_TOO_LARGE);
}

#[test]
fn a_map_is_ordered_by_key_and_keeps_the_last_entry_for_each() {
    let entries = [(2, 20), (1, 10), (2, 21)].map(|(key, value)| (int(key), int(value)));
    let ty = Type::Map(Box::new(Type::Int), Box::new(Type::Int));
    let map = expr(ExprKind::Map(entries.into()), ty);
    assert!(
        error(element(map.clone(), 3))
            .message
            .ends_with("no key `3`")
    );
    let piece = Piece::Value {
        value: map,
        width: None,
        zero_padded: false,
        precision: None,
    };
    let text = folded(expr(ExprKind::Format(vec![piece]), Type::String));
    assert!(matches!(text, ExprKind::String(text) if text == "[1: 10, 2: 21]"));
}

#[test]
fn a_precision_reaches_the_numbers_inside_and_a_width_pads_the_whole() {
    let value = repeat(expr(ExprKind::Float(0.25), Type::Float), 2);
    let piece = Piece::Value {
        value,
        width: Some(16),
        zero_padded: true,
        precision: Some(3),
    };
    let text = folded(expr(ExprKind::Format(vec![piece]), Type::String));
    assert!(matches!(text, ExprKind::String(text) if text == "[0.250, 0.250]  "));
}
