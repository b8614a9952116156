//! Built-in functions and methods, as calls into the runtime.

use proc_macro2::{Literal, TokenStream};
use quote::quote;

use super::Body;
use super::place::Purpose;
use super::tokens::{closure, succeeding};
use super::value::{Needs, Value, group};
use crate::program::{
    Argument, Builtin, Expr, ExprKind, Reading, Rule, RuleKind, TestCommand, Type,
};
use crate::rust::names::identifier;
use crate::source::Span;

impl Body<'_> {
    pub(super) fn builtin(&mut self, builtin: Builtin, arguments: &[Expr], expr: &Expr) -> Value {
        if let Some(value) = self.game_builtin(builtin, arguments, expr) {
            return value;
        }
        if builtin == Builtin::Abs && expr.ty == Type::Int && self.ranges.can_negate(&arguments[0])
        {
            let number = self.anchored(&arguments[0]);
            return self.value(quote!(#number.abs()), &expr.ty, number.needs);
        }
        let first = arguments.first().map(|argument| &argument.ty);
        let Some((module, name, faults)) = function(builtin, first) else {
            return self.method(builtin, arguments, expr);
        };
        let values: Vec<_> = arguments
            .iter()
            .map(|argument| self.expr(argument))
            .collect();
        let (name, owned) = (identifier(&name), values.iter().map(Value::owned));
        self.maybe_faulting(
            quote!(#module #name(#(#owned),*)),
            faults,
            Needs::of(&values),
            expr,
        )
    }

    pub(super) fn rule(&mut self, rule: &Rule, ty: &Type) -> Value {
        let mut prelude = TokenStream::new();
        let (pattern, result) =
            self.scoped(|body| (body.element(rule.element), body.anchored(&rule.body)));
        let method = identifier(match rule.kind {
            RuleKind::SortBy => "sorted_by_rule",
            RuleKind::MinBy => "min_by",
            RuleKind::MaxBy => "max_by",
            RuleKind::Filter => "filter",
            RuleKind::Map => "map",
            RuleKind::Any => "any",
        });
        let (ok, outcome, owned) = (self.library("Ok"), self.library("Outcome"), result.owned());
        let apply = |list: Value| match result.needs.faults {
            true => {
                let rule = closure(&pattern, &succeeding(&quote!(#outcome::Ok), &owned));
                quote!(#list.#method(#rule)?)
            }
            false => quote!(infallible(#list.#method(|#pattern| #ok(#owned)))),
        };
        let (tokens, needs) = match &rule.list {
            Argument::Value(list) => {
                let value = self.anchored(list);
                let value = self.shielded(value, &list.ty, result.needs);
                let needs = value.needs;
                let tokens = apply(value);
                let gives_element = matches!(rule.kind, RuleKind::MinBy | RuleKind::MaxBy);
                (
                    if gives_element {
                        flattened(tokens, &list.ty)
                    } else {
                        tokens
                    },
                    needs,
                )
            }
            Argument::Place(place) => {
                let fixed = self.fix(place, result.needs, &mut prelude);
                let (source, target) = (
                    self.walk(&fixed, Purpose::Read),
                    self.walk(&fixed, Purpose::Write),
                );
                let needs = fixed.needs | source.needs | target.needs;
                let (stored, sorted) = (
                    target.place(),
                    apply(self.shielded(source, &place.ty, result.needs)),
                );
                (quote!(#stored = #sorted), needs)
            }
        };
        self.value(tokens, ty, needs | result.needs).after(prelude)
    }

    pub(super) fn test_command(
        &mut self,
        command: TestCommand,
        arguments: &[Expr],
        span: Span,
    ) -> Value {
        let mut value = self.on_game(
            arguments.iter().map(|argument| (argument, "value")),
            |body, values| {
                let (values, name) = (values.iter().map(Value::owned), |input| {
                    body.generator.input_name(input)
                });
                let call = match command {
                    TestCommand::Step => return quote!(game.step(#(#values),*)),
                    TestCommand::TakeFaults => return quote!(game.take_faults()),
                    TestCommand::SetLevel(input) => {
                        let input = name(input);
                        quote!(game.set_level(#input, #(#values),*))
                    }
                    TestCommand::Tap(input) => {
                        let input = name(input);
                        quote!(game.tap(#input, #(#values),*))
                    }
                    TestCommand::SaveAndLoad => quote!(game.save_and_load()),
                };
                body.or_fault(&call, span)
            },
        );
        value.needs |= Needs::FAULTS;
        value
    }

    /// Those that are constants, or that ask the game.
    fn game_builtin(&mut self, builtin: Builtin, arguments: &[Expr], expr: &Expr) -> Option<Value> {
        let dt = &self.generator.names.dt;
        let (tokens, needs) = match builtin {
            Builtin::Pi => (quote!(maths::PI), Needs::default()),
            Builtin::Tau => (quote!(maths::TAU), Needs::default()),
            Builtin::Dt => (quote!(#dt), Needs::default()),
            Builtin::Tick => (quote!(game.tick()), Needs::SHARED),
            Builtin::Time => (group(quote!(game.tick() as f32 * #dt)), Needs::SHARED),
            Builtin::Alpha => (quote!(game.alpha()), Needs::SHARED),
            Builtin::Addressee => (quote!(game.addressee()), Needs::SHARED),
            Builtin::MousePosition => (quote!(game.input().mouse_position()), Needs::SHARED),
            Builtin::MouseDelta => (quote!(game.input().mouse_delta()), Needs::SHARED),
            Builtin::KeyboardText => (quote!(game.input().text()), Needs::SHARED),
            Builtin::Action(action, reading) => {
                return Some(self.action(action, reading, &arguments[0], expr));
            }
            Builtin::StartQueued => {
                let handle = self.expr(&arguments[0]);
                let ask = |handle| quote!(game.is_start_queued(#handle));
                return Some(self.asking(handle, &expr.ty, ask));
            }
            Builtin::Alive => {
                let handle = self.expr(&arguments[0]);
                return Some(self.asking(
                    handle,
                    &expr.ty,
                    |handle| quote!(game.is_alive(#handle)),
                ));
            }
            Builtin::Print => {
                let (mut prelude, value) = (TokenStream::new(), self.anchored(&arguments[0]));
                let value = self
                    .before_game(vec![(value, "value")], &mut prelude)
                    .remove(0);
                let (needs, shown) = (
                    value.needs | Needs::EXCLUSIVE,
                    self.shown(value, &arguments[0]),
                );
                return Some(
                    self.value(quote!(game.print(#shown.to_string())), &expr.ty, needs)
                        .after(prelude),
                );
            }
            Builtin::Random | Builtin::RandomBetween | Builtin::RandomInt | Builtin::Chance => {
                let value = self.on_game(
                    arguments.iter().map(|argument| (argument, "value")),
                    |_, values| {
                        let values = values.iter().map(Value::owned);
                        let name = identifier(match builtin {
                            Builtin::Random => "random",
                            Builtin::RandomBetween => "random_between",
                            Builtin::RandomInt => "random_int",
                            _ => "chance",
                        });
                        quote!(game.#name(#(#values),*))
                    },
                );
                let faults = matches!(builtin, Builtin::RandomBetween | Builtin::RandomInt);
                return Some(
                    self.maybe_faulting(value.tokens, faults, value.needs, expr)
                        .after(value.prelude),
                );
            }
            Builtin::Pick => {
                let list = self.anchored(&arguments[0]);
                let list = self.shielded(list, &arguments[0].ty, Needs::EXCLUSIVE);
                (
                    flattened(quote!(#list.pick(|| game.draw())), &arguments[0].ty),
                    list.needs | Needs::EXCLUSIVE,
                )
            }
            Builtin::SecondsToTicks | Builtin::SecondsToPeriod => {
                let seconds = self.expr(&arguments[0]);
                let (owned, rate) = (
                    seconds.owned(),
                    Literal::i32_unsuffixed(self.generator.program.settings.tick_rate),
                );
                let ticks = match builtin {
                    Builtin::SecondsToTicks => quote!(maths::seconds_to_ticks(#owned, #rate)),
                    _ => quote!(gl::schema::Period::of_seconds(#owned, #rate).0),
                };
                (ticks, seconds.needs)
            }
            Builtin::IsDue => {
                let (period, count) = (self.expr(&arguments[0]), self.expr(&arguments[1]));
                let needs = period.needs | count.needs;
                let (period, count) = (period.owned(), count.owned());
                (quote!(gl::schema::Period(#period).is_due(#count)), needs)
            }
            Builtin::Repeat => {
                let (value, count, list) = (
                    self.anchored(&arguments[0]),
                    self.expr(&arguments[1]),
                    self.library("List"),
                );
                let owned = [value.owned(), count.owned()];
                (
                    self.or_fault(&quote!(#list::filled(#(#owned),*)), expr.span),
                    value.needs | count.needs | Needs::FAULTS,
                )
            }
            _ => return None,
        };
        Some(self.value(tokens, &expr.ty, needs))
    }

    fn action(&mut self, action: usize, reading: Reading, player: &Expr, expr: &Expr) -> Value {
        let action = self.generator.action_name(action);
        let reading = identifier(match reading {
            Reading::Down => "down",
            Reading::Pressed => "pressed",
            Reading::Released => "released",
            Reading::Axis => "axis",
            Reading::Vector => "vector",
            Reading::Direction => "direction",
        });
        if matches!(player.kind, ExprKind::Int(0)) {
            return self.value(
                quote!(game.input().action(#action).#reading()),
                &expr.ty,
                Needs::SHARED,
            );
        }
        let player = self.expr(player);
        let found = self.asking(
            player,
            &expr.ty,
            |player| quote!(game.input().action_for(#action, #player)),
        );
        let tokens = self.or_fault(&found.tokens, expr.span);
        self.value(
            quote!(#tokens.#reading()),
            &expr.ty,
            found.needs | Needs::FAULTS,
        )
        .after(found.prelude)
    }

    /// The methods of strings, lists and maps.
    fn method(&mut self, builtin: Builtin, arguments: &[Expr], expr: &Expr) -> Value {
        let mut values = self.operands(arguments);
        let needs = Needs::of(&values);
        let (receiver, ty) = (
            self.anchor(values.remove(0), &arguments[0]),
            &arguments[0].ty,
        );
        let other = values.first().map(|other| {
            if *ty == Type::String {
                quote!(#other.as_str())
            } else if matches!(ty, Type::List(_)) {
                other.coerced()
            } else {
                other.borrowed()
            }
        });
        let (call, faults) = match builtin {
            Builtin::Len => (quote!(count()), false),
            Builtin::IsEmpty => (quote!(is_empty()), false),
            Builtin::Contains if matches!(ty, Type::Map(..)) => {
                (quote!(contains_key(#other)), false)
            }
            Builtin::Contains => (quote!(contains(#other)), false),
            Builtin::StartsWith => (quote!(starts_with(#other)), false),
            Builtin::IndexOf => (quote!(index_of(#other)), false),
            Builtin::Split => (quote!(pieces(#other)), true),
            Builtin::Chars => (quote!(characters()), false),
            Builtin::First => (flattened(quote!(first().cloned()), ty), false),
            Builtin::Last => (flattened(quote!(last().cloned()), ty), false),
            Builtin::Get => (flattened(quote!(get(#other).cloned()), ty), false),
            Builtin::Keys => (quote!(key_list()), false),
            Builtin::Values => (quote!(value_list()), false),
            Builtin::DirectionVector => (quote!(vector()), false),
            Builtin::Slice => {
                let ends = values.iter().map(Value::owned);
                (quote!(slice(#(#ends),*)), true)
            }
            other => unreachable!("{other:?} is not a method"),
        };
        self.maybe_faulting(quote!(#receiver.#call), faults, needs, expr)
    }

    fn maybe_faulting(&self, call: TokenStream, faults: bool, needs: Needs, expr: &Expr) -> Value {
        if faults {
            self.value(
                self.or_fault(&call, expr.span),
                &expr.ty,
                needs | Needs::FAULTS,
            )
        } else {
            self.value(call, &expr.ty, needs)
        }
    }
}

/// An optional element of a collection, which is one optional even if the elements are optional.
pub(super) fn flattened(optional: TokenStream, collection: &Type) -> TokenStream {
    match collection {
        Type::List(element) | Type::Map(_, element) if matches!(**element, Type::Optional(_)) => {
            quote!(#optional.flatten())
        }
        _ => optional,
    }
}

/// The module and name of a built-in that takes all by value, and whether it can fault.
fn function(builtin: Builtin, first: Option<&Type>) -> Option<(TokenStream, String, bool)> {
    let name = match builtin {
        Builtin::Vec2 => return Some((TokenStream::new(), "vec2".to_owned(), false)),
        Builtin::Vec3 => return Some((TokenStream::new(), "vec3".to_owned(), false)),
        Builtin::Hash => return Some((quote!(maths::), "hash".to_owned(), false)),
        Builtin::Abs => "abs",
        Builtin::Min => "min",
        Builtin::Max => "max",
        Builtin::Clamp => "clamp",
        Builtin::Sign => "sign",
        Builtin::Wrap => "wrap",
        Builtin::Sqrt => "sqrt",
        Builtin::Pow => "pow",
        Builtin::Exp => "exp",
        Builtin::Log => "log",
        Builtin::Sin => "sin",
        Builtin::Cos => "cos",
        Builtin::Tan => "tan",
        Builtin::Asin => "asin",
        Builtin::Acos => "acos",
        Builtin::Atan => "atan",
        Builtin::Atan2 => "atan2",
        Builtin::Radians => "radians",
        Builtin::Degrees => "degrees",
        Builtin::Floor => "floor",
        Builtin::Ceil => "ceil",
        Builtin::Round => "round",
        Builtin::Truncate => "int",
        Builtin::Lerp => "lerp",
        Builtin::MoveToward => "move_toward",
        Builtin::Length => "length",
        Builtin::LengthSquared => "length_squared",
        Builtin::Normalized => "normalized",
        Builtin::Limited => "limited",
        Builtin::Distance => "distance",
        Builtin::Dot => "dot",
        Builtin::Angle => "angle",
        Builtin::Rotated => "rotated",
        Builtin::Perp => "perp",
        Builtin::Cross => "cross",
        _ => return None,
    };
    let faults = builtin == Builtin::Wrap || (builtin, first) == (Builtin::Abs, Some(&Type::Int));
    Some(match first {
        Some(Type::Vec2 | Type::Vec3) => (quote!(vector::), name.to_owned(), faults),
        Some(Type::Int) => (quote!(maths::), format!("{name}_int"), faults),
        _ => (quote!(maths::), name.to_owned(), faults),
    })
}
