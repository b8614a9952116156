//! The names that nearly every file of the checker uses.

pub(super) use std::collections::{HashMap, HashSet};

pub(super) use super::body::{Body, CallSite, CodeKind, PlaceExpr, ReadOnly};
pub(super) use super::build::invalid;
pub(super) use super::constants::{Summary, int_literal};
pub(super) use super::lazy::Lazy;
pub(super) use super::namespace::{Case, Namespace, duplicate};
pub(super) use super::queries::handle_type;
pub(super) use super::recording::{Kind, Referent};
pub(super) use super::relations::{could_convert, fits, is_complete, is_invalid, join, present};
pub(super) use super::report::Diagnostics;
pub(super) use super::slots::{Owner, Slot};
pub(super) use super::symbols::Symbol;
pub(super) use super::{Checker, attributes, build, lint, machines};
pub(super) use crate::diagnostic::{Code, Diagnostic};
pub(super) use crate::program::checked::*;
pub(super) use crate::source::{LibraryId, Sources, Span};
pub(super) use crate::syntax::tree::{self, Expression, ExpressionKind, Name};
