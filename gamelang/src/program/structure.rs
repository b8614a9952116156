//! What each part of the trees consists of. The walks of [`super::visit`] and the conversion to the
//! core both follow from these tables, which must name every variant and every field.

use std::collections::BTreeMap;

use gamelang_builtins::Note;

use super::checked::{
    Attachment, OwnMachine, StringPattern, Sugar, SugarStatement, Target, Transition,
};
use super::visit::{read, rewrite};
use super::*;

/// Turns a part of a checked program into the same part of the core.
pub trait IntoCore {
    type Core;

    /// # Panics
    ///
    /// If it still has sugar.
    fn into_core(self) -> Self::Core;
}

/// Implements [`Tree`] with one body for both kinds of reference.
macro_rules! code {
    ([$($generics:tt)*] $stage:ty, $ty:ty, |$this:pat_param, $each:pat_param| $body:expr) => {
        #[allow(unused_imports, reason = "a body needs `Node` or `nodes`, or neither")]
        impl<$($generics)*> Tree<$stage> for $ty {
            fn each_node<'a>(&'a self, $each: &mut dyn FnMut(read::Node<'a, $stage>)) {
                use {nodes_of as nodes, read::Node};
                let $this = self;
                $body
            }

            fn each_node_mut<'a>(&'a mut self, $each: &mut dyn FnMut(rewrite::Node<'a, $stage>)) {
                use {nodes_of_mut as nodes, rewrite::Node};
                let $this = self;
                $body
            }
        }
    };
}

fn nodes_of<'a, S: Stage, T: Tree<S>>(code: &'a T, each: &mut dyn FnMut(read::Node<'a, S>)) {
    code.each_node(each);
}

fn nodes_of_mut<'a, S: Stage, T: Tree<S>>(
    code: &'a mut T,
    each: &mut dyn FnMut(rewrite::Node<'a, S>),
) {
    code.each_node_mut(each);
}

/// A place is written with its [`Usage`].
macro_rules! field {
    ($each:ident, $field:ident) => {
        nodes($field, $each)
    };
    ($each:ident, $field:ident, $usage:ident) => {
        $each(Node::Place($field, Usage::$usage))
    };
}

/// Each row is a pattern that lists its fields in the order of evaluation.
macro_rules! structure {
    ($($name:ident<S> $rows:tt)*) => {$(
        structure!(@walk [S: Stage] S, $name<S>, $rows);
        structure!(@convert $name $rows);
    )*};
    (sugar $($name:ident $rows:tt)*) => {$(structure!(@walk [] Checked, $name, $rows);)*};
    (@walk $generics:tt $stage:ty, $ty:ty, {$(
        Self $(::$variant:ident)?
        $(($($item:ident $(: $item_usage:ident)?),*))?
        $({$($field:ident $(: $usage:ident)?),*})?
    ),* $(,)?}) => {
        code!($generics $stage, $ty, |this, each| match this {$(
            Self $(::$variant)? $(($($item),*))? $({$($field),*})? => {
                $($(field!(each, $item $(, $item_usage)?);)*)?
                $($(field!(each, $field $(, $usage)?);)*)?
            }
        )*});
    };
    (@convert $name:ident {$(
        Self $(::$variant:ident)?
        $(($($item:ident $(: $item_usage:ident)?),*))?
        $({$($field:ident $(: $usage:ident)?),*})?
    ),* $(,)?}) => {
        into_core!([] $name<Checked> => $name, |this| match this {$(
            Self $(::$variant)? $(($($item),*))? $({$($field),*})? => $name $(::$variant)?
                $(($($item.into_core()),*))? $({$($field: $field.into_core()),*})?,
        )*});
    };
}

macro_rules! into_core {
    ([$($generics:tt)*] $ty:ty => $core:ty, |$this:pat_param| $body:expr) => {
        impl<$($generics)*> IntoCore for $ty {
            type Core = $core;

            #[allow(unreachable_code, reason = "sugar has no counterpart")]
            fn into_core(self) -> $core {
                let $this = self;
                $body
            }
        }
    };
}

/// For each struct: the fields that stay as they are, those with code, and those that are dropped.
macro_rules! conversions {
    ($($name:ident [$($kept:ident)*] [$($code:ident)*] [$($dropped:ident)*])*) => {$(
        into_core!([] $name<Checked> => $name, |this| $name {
            $($kept: this.$kept,)* $($code: this.$code.into_core(),)* $($dropped: (),)*
        });
    )*};
}

/// What holds no code.
macro_rules! leaves {
    ($($ty:ident)*) => {$(
        code!([S: Stage] S, $ty, |_, _| ());
        into_core!([] $ty => $ty, |this| this);
    )*};
}

/// What a variant called `Sugar` holds.
macro_rules! sugar {
    ($($ty:ident)*) => {$(
        into_core!([] $ty => NoSugar, |left| panic!("lowering has left {left:?}"));
    )*};
}

structure! {
    StatementKind<S> {
        Self::Let { value, local },
        Self::Assign { place: Write, operator, value },
        Self::Evaluate(value),
        Self::While { condition, body },
        Self::For { walk, body },
        Self::Borrow(borrow),
        Self::Break(label),
        Self::Continue(label),
        Self::Return(value),
        Self::Leave(value),
        Self::Raise { event, value, target },
        Self::Despawn { entity, death },
        Self::Add { component, value, entity, timing },
        Self::Remove { component, variant, entity },
        Self::Defer { moment, unit, call },
        Self::Contain(call, recovery),
        Self::Install { resource, value },
        Self::Fail(failure, message),
        Self::Settle,
        Self::Spend(spend),
        Self::Trace(note, text),
        Self::Sugar(sugar),
    }
    ExprKind<S> {
        Self::Int(value),
        Self::Long(value),
        Self::Float(value),
        Self::Double(value),
        Self::Boolean(value),
        Self::String(value),
        Self::Null,
        Self::SelfEntity,
        Self::Read(place: Read),
        Self::Exists(place: Test),
        Self::Unary(operator, operand),
        Self::Binary(operator, left, right),
        Self::Coalesce(left, right),
        Self::Record(fields),
        Self::Variant(variant, fields),
        Self::List(elements),
        Self::Map(entries),
        Self::Format(pieces),
        Self::Builtin(builtin, arguments),
        Self::Mutate(mutation, place: Write, arguments),
        Self::Rule(rule),
        Self::Call(call),
        Self::CallHost { function, receiver, arguments },
        Self::Block(block),
        Self::Protect(body, cleanup),
        Self::If(branches, otherwise),
        Self::Match(subject, arms),
        Self::Spawn(components),
        Self::Query(filter, near),
        Self::Test(command, arguments),
        Self::Sugar(sugar),
    }
    Pattern<S> {
        Self::Any,
        Self::Bind(local),
        Self::Int(value),
        Self::Boolean(value),
        Self::Null,
        Self::Present(inner),
        Self::Variant(variant, fields),
        Self::Record(fields),
        Self::Or(alternatives),
        Self::Sugar(sugar),
    }
    Root<S> {
        Self::Local(local),
        Self::Constant(constant),
        Self::Resource(resource),
        Self::Component { entity, component, buffer },
        Self::Value(value),
        Self::OneOf { selector, places },
        Self::Sugar(sugar),
    }
    Step<S> {
        Self::Field(field),
        Self::Index(index),
        Self::Unwrap,
        Self::Variant(variant),
        Self::Kept(child),
    }
    Walk<S> {
        Self::Range { start, end, inclusive, local },
        Self::List { list, index, element },
        Self::Entities { list, index, element },
        Self::Map { map, key, value },
    }
    Argument<S> { Self::Value(value), Self::Place(place: Write) }
    Piece<S> { Self::Text(text), Self::Value { value, format } }
    Arm<S> { Self { pattern, guard, body } }
    Borrow<S> { Self { place: Read, arms, otherwise } }
    Near<S> { Self { at, radius, component } }
    Rule<S> { Self { kind, list, element, body } }
    Spend<S> { Self { account, rounds, amount } }
    KitValue<S> { Self::Unknown, Self::Defaults, Self::Constant(value) }
}

structure! {
    sugar
    SugarStatement {
        Self::Assert { condition, text, message },
        Self::Attach { attachment, entity },
        Self::Detach { part, entity },
        Self::Transition(transition),
        Self::Goto { target, entity },
        Self::Wait(wait),
        Self::Cleanup(block),
        Self::Jump(point),
    }
    Wait { Self::Step, Self::Ticks(ticks), Self::Until(condition), Self::Round { step, steps } }
    ScriptSugar {
        Self::Hear { event, binding, guard },
        Self::Together(branches),
        Self::Race(branches),
        Self::Hurry(condition, body),
        Self::Hurrying,
        Self::Start(call, owner),
        Self::Finished(state),
    }
    Sugar {
        Self::Select(selection, near),
        Self::Has(entity, part),
        Self::Narrow(entity, parts),
        Self::SpawnWith { archetype, extras },
        Self::NewMachine(target),
        Self::Script(node),
        Self::Generic(node),
        Self::Invalid,
    }
    Generic {
        Self::Call { function, arguments, rules },
        Self::Start(call, owner),
        Self::Apply(rule, values),
        Self::Builtin(builtin, values),
        Self::Widen(value),
    }
    RuleArgument { Self::Written(parameters, value), Self::Passed(rule) }
    Attachment { Self::Value(component, value), Self::Machine(component, target) }
    Transition { Self::To { target, over }, Self::Back(stack) }
    Target { Self { state, fresh, values, span } }
}

sugar! { SugarStatement Sugar OwnMachine StringPattern }

leaves! {
    bool f32 f64 i32 i64 usize Format String Span Note NoSugar Selection Part LoopLabel Callable
    ArchetypeId ComponentId ConstantId EventId ExternId FilterId ResourceId StateId UnitId
    Account Binary Buffer Builtin Death Failure Moment RuleKind TestCommand Timing Unary
}

conversions! {
    Block [] [statements value] []
    Statement [span] [kind] []
    Expr [ty span] [kind] []
    Place [ty span] [root steps] []
    Call [function] [arguments entity] []
    Function [header has_self is_rule is_test is_cold script locals parameters result] [body] []
    Field [header ty] [default] []
    Record [header is_wrapper is_tuple host_path] [fields] []
    Variant [header] [fields] []
    Enum [header kind] [variants] []
    Constant [header] [value] []
    State [header machine parent is_stack record layout children default_child timers] []
        [defaults members]
    Unit [header kind periods selection before after raises adds removes] [gate] [condition]
    Pass [unit audience function] [gate] []
    Input [table actions] [conditions] []
    Program [
        settings components traits resources events externs machines is_traced filters filter_ids
        scripts schedule
    ] [records enums archetypes constants functions states units input passes] []
}

code!([S: Stage] S, Block<S>, |this, each| each(Node::Block(this)));
code!([S: Stage] S, Statement<S>, |this, each| each(Node::Statement(this)));
code!([S: Stage] S, Expr<S>, |this, each| each(Node::Expr(this)));
code!([S: Stage] S, Place<S>, |this, each| each(Node::Place(this, Usage::Read)));
code!([S: Stage] S, Call<S>, |this, each| each(Node::Call(this)));
code!([S: Stage] S, LocalId, |this, each| each(Node::Local(this)));
code!([] Checked, OwnMachine, |_, _| ());
code!([] Checked, StringPattern, |_, _| ());
code!([S: Stage, T: Tree<S>] S, Box<T>, |this, each| nodes::<S, T>(this, each));
code!([S: Stage, T: Tree<S>] S, Option<T>, |this, each| if let Some(it) = this { nodes(it, each) });
code!([S: Stage, T: Tree<S>] S, Vec<T>, |this, each| for it in this { nodes(it, each) });
code!([S: Stage, T: Tree<S>] S, [T; 2], |this, each| for it in this { nodes(it, each) });
code!([S: Stage, A: Tree<S>, B: Tree<S>] S, (A, B), |(a, b), each| {
    nodes(a, each);
    nodes(b, each);
});
code!([S: Stage, T: Tree<S>] S, (StateId, usize, T), |(_, _, it), each| nodes(it, each));

into_core!([] Archetype<Checked> => Archetype, |this| Archetype {
    header: this.header,
    locals: this.locals,
    parameters: this.parameters,
    defaults: this.defaults.into_core(),
    base: this.base.map(|(base, _)| (base, ())),
    attachments: (),
    tag: this.tag,
    ends_with: this.ends_with,
    kit: this.kit.into_core(),
    spawn: this.spawn,
});
into_core!([] LocalId => LocalId, |this| this);
into_core!([T: IntoCore] Box<T> => Box<T::Core>, |this| Box::new(T::into_core(*this)));
into_core!([T: IntoCore] Option<T> => Option<T::Core>, |this| this.map(T::into_core));
into_core!([T: IntoCore] [T; 2] => [T::Core; 2], |this| this.map(T::into_core));
into_core!([A: IntoCore, B: IntoCore] (A, B) => (A::Core, B::Core), |(a, b)| {
    (a.into_core(), b.into_core())
});
into_core!([T: IntoCore] Vec<T> => Vec<T::Core>, |this| {
    this.into_iter().map(T::into_core).collect()
});
into_core!([I: Id, T: IntoCore] Arena<I, T> => Arena<I, T::Core>, |this| {
    this.into_values().map(T::into_core).collect()
});
into_core!([K: Ord, T: IntoCore] BTreeMap<K, T> => BTreeMap<K, T::Core>, |this| {
    this.into_iter().map(|(key, it)| (key, it.into_core())).collect()
});
