//! Between the VM's values and the Rust types that built-ins take and give.

use std::mem::take;

use gamelang_runtime::__private::prelude::*;
use gamelang_runtime::__private::{Data, Value};

use super::word::mistyped;
use crate::Vm;

/// A type in a row of the table.
pub(super) trait Operand<'v> {
    /// Whether the built-in changes the value where it is.
    const IS_PLACE: bool = false;

    fn of(value: &'v mut Value) -> Self;
    fn into_value(self) -> Value;
}

/// Implements [`Operand`] from a pattern for the value, and the two conversions.
macro_rules! operand {
    ($ty:ty, $pattern:pat => $of:expr, |$own:pat_param| $into:expr $(, $place:ident)?) => {
        impl<'v> Operand<'v> for $ty {
            $(const $place: bool = true;)?

            #[inline(always)]
            #[allow(unreachable_patterns, reason = "some take any value")]
            fn of(value: &'v mut Value) -> Self {
                match value {
                    $pattern => $of,
                    _ => mistyped(),
                }
            }

            #[inline(always)]
            fn into_value(self) -> Value {
                let $own = self;
                $into
            }
        }
    };
}

macro_rules! copied {
    ($($variant:ident: $ty:ty),*) => {
        $(operand!($ty, Value::$variant(held) => (*held).into(), |own| Value::$variant(own.into()));)*
    };
}

macro_rules! collections {
    ($($variant:ident: $ty:ty),*) => {$(
        operand!($ty, Value::$variant(held) => take(held), |own| Value::$variant(own));
        operand!(&'v $ty, Value::$variant(held) => held, |own| Value::$variant(own.clone()));
        operand!(&'v mut $ty, Value::$variant(held) => held, |own| Value::$variant(own.clone()), IS_PLACE);
    )*};
}

macro_rules! numerics {
    ([$($number:ident)*] [$($vector:ident)*]) => {
        copied!($($number: names::$number,)* $($vector: $vector),*);

        /// The names of types that rows use, beside those of the runtime's prelude.
        pub(super) mod names {
            pub use gamelang_builtins::types::{Boolean, $($number),*};
            pub type String = super::Text;
            pub type Entity = super::EntityId;
            pub type Action = usize;
            pub type T = super::Value;
            pub type K = super::Value;
            pub type Set<K> = super::Map<K, super::Value>;
            pub type Variant = isize;
        }
    };
}

gamelang_builtins::with_numeric_names!(numerics);
copied!(Boolean: bool, Entity: EntityId);
collections!(Text: Text, List: List<Value>, Map: Map<Value, Value>);
operand!((), _ => (), |()| Value::Null);
operand!(Value, value => take(value), |own| own);
operand!(&'v Value, value => value, |own| own.clone());
operand!(&'v str, Value::Text(held) => Text::as_str(held), |own| Value::Text(own.into()));
operand!(usize, Value::Int(action) => *action as usize, |own| Value::Int(own as i32));
operand!(isize, Value::Variant(variant, _) => *variant as isize, |own| Value::variant(own as u32, &[]));
operand!(Direction, value => converted(value), |own| Data::<Vm>::to_value(&own));
operand!(List<Text>, value => converted(value), |own| Data::<Vm>::to_value(&own));

impl<'v, T: Operand<'v>> Operand<'v> for Option<T> {
    #[inline(always)]
    fn of(value: &'v mut Value) -> Self {
        (!matches!(value, Value::Null)).then(|| T::of(value))
    }

    #[inline(always)]
    fn into_value(self) -> Value {
        self.map_or(Value::Null, T::into_value)
    }
}

fn converted<T: Data<Vm>>(value: &Value) -> T {
    T::from_value(value).unwrap_or_else(|| mistyped())
}
