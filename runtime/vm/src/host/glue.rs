//! What the generated table of externs is written with.

pub use gamelang_runtime::__private::{hold, host_type, take};

pub use super::form::{
    Access, Extern, Lending, ListOf, MapOf, Nothing, OptionOf, Probe, VariantGlue, plain,
};
pub use super::loan::{Argument, Hop};
pub use super::probes;
pub use super::stored::{Column, Global, current, global, previous};
pub use crate::{
    __extern_type as extern_type, __field as field, __probe as probe, __variant as variant,
};
