//! The errors of code, each with the advice that fits what was written. Nothing here reports one,
//! or changes anything else.

mod conversion;
mod habits;
mod member;
mod name;
mod nearby;
mod operator;

pub(super) use conversion::{
    conversion, drops_fraction, fractional_update, optional, out_of_range,
};
pub(super) use member::{unknown_field, unknown_method, unknown_part};
pub(super) use name::{not_stored, unknown_name};
pub(super) use operator::{not_optional, wrong_operand, wrong_operands};
