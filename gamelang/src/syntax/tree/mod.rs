//! The syntax tree: a program as it was written, with no name looked up.
//!
//! An `Invalid` node stands for text that has been reported as a syntax error. Later passes
//! take it to be whatever is needed, and report nothing that it may have caused.

mod code;
mod declaration;
mod input;
mod machine;

pub use code::*;
pub use declaration::*;
pub use input::*;
pub use machine::*;

use crate::source::Span;

/// A whole program.
#[derive(Clone, Debug, Default)]
pub struct Tree {
    /// The declarations of all files, in program order.
    pub declarations: Vec<Declaration>,
    /// Every comment, doc comments included, in program order.
    pub comments: Vec<Comment>,
    /// The attributes of statements and of machines' members, which have no [`Header`].
    pub marked: Vec<Marked>,
    /// Whether there was a syntax error, so that some of the text may be missing here.
    pub has_errors: bool,
}

/// A node that is one of several kinds, with its place.
#[derive(Clone, Debug)]
pub struct Spanned<Kind> {
    pub kind: Kind,
    pub span: Span,
}

/// An attribute, and the statement or member that it stands before.
#[derive(Clone, Debug)]
pub struct Marked {
    pub attribute: Attribute,
    pub extent: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Comment {
    pub kind: CommentKind,
    /// With its delimiters, and without the line end.
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CommentKind {
    /// `// text`
    Line,
    /// `/* text */`
    Block,
    /// `/// text`
    Doc,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Name {
    /// In Unicode's normal form C. `health::Damage` is one name.
    pub text: String,
    pub span: Span,
}

/// `Menu.Gameplay.round`, or a single name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Path {
    /// Never empty.
    pub segments: Vec<Name>,
    pub span: Span,
}

/// `Menu.Gameplay` or `Menu.{Main, Options.Top}`, after `in` or `context`.
#[derive(Clone, Debug)]
pub struct StateSet {
    pub prefix: Path,
    /// What stands between the braces. Empty when there are none.
    pub branches: Vec<Path>,
    pub span: Span,
}

/// The doc comment and the attributes in front of a declaration, field, variant or state.
#[derive(Clone, Debug, Default)]
pub struct Header {
    /// A line each, without the `///` and the one space after it.
    pub docs: Vec<String>,
    pub attributes: Vec<Attribute>,
    /// The word `pub`.
    pub public: Option<Span>,
}

/// `@previous`, `@was("oldName")`, `@allow(name)`
#[derive(Clone, Debug)]
pub struct Attribute {
    pub name: Name,
    pub arguments: Vec<Expression>,
    pub span: Span,
}

pub type Type = Spanned<TypeKind>;

#[derive(Clone, Debug)]
pub enum TypeKind {
    /// `Int`, `Map[K, V]`, `Entity[Position, Brain.Diving]`
    Named { path: Path, arguments: Vec<Type> },
    /// `T?`. Several question marks give one node.
    Optional(Box<Type>),
    /// `(A, B)`. With no parts it is the result of a rule that gives nothing.
    Tuple(Vec<Type>),
    /// `(A, B) => U`
    Rule {
        parameters: Vec<Type>,
        result: Box<Type>,
    },
}

/// `T`, `T: Ordered`
#[derive(Clone, Debug)]
pub struct TypeParameter {
    pub name: Name,
    pub bounds: Vec<Name>,
}

/// `name: Type = default`, in anything that has fields.
#[derive(Clone, Debug)]
pub struct Field {
    pub header: Header,
    pub name: Name,
    pub ty: Type,
    pub default: Option<Expression>,
    pub span: Span,
}

/// `2 seconds`, `30 ticks`
#[derive(Clone, Debug)]
pub struct Duration {
    pub amount: Expression,
    pub unit: TimeUnit,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TimeUnit {
    Seconds,
    Ticks,
}

/// What stands before the `::` of a name, if it has one, and the rest.
pub fn split_name(text: &str) -> (Option<&str>, &str) {
    (text.split_once(':')).map_or((None, text), |(library, rest)| {
        (Some(library), rest.trim_start_matches(':'))
    })
}

impl Name {
    /// Without its library's name.
    pub fn plain(&self) -> &str {
        split_name(&self.text).1
    }
}

impl Path {
    /// The last segment.
    pub fn last(&self) -> &Name {
        self.segments.last().expect("a path is never empty")
    }
}

impl StateSet {
    /// Each state's whole path: `Menu.{Main, Pause}` gives `Menu.Main` and `Menu.Pause`.
    pub fn paths(&self) -> Vec<Path> {
        if self.branches.is_empty() {
            return vec![self.prefix.clone()];
        }
        let join = |branch: &Path| Path {
            segments: [&self.prefix.segments[..], &branch.segments].concat(),
            span: branch.span,
        };
        self.branches.iter().map(join).collect()
    }
}

impl std::fmt::Display for Name {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(&self.text)
    }
}
