//! The protocol's nearest word for each kind of name, by which an editor picks an icon.

use gamelang::ide::Kind;
use lsp_types::{CompletionItemKind as Choice, SymbolKind as Symbol};

pub fn symbol(kind: Kind) -> Symbol {
    both(kind).0
}

pub fn choice(kind: Kind) -> Choice {
    both(kind).1
}

fn both(kind: Kind) -> (Symbol, Choice) {
    match kind {
        Kind::Action | Kind::Event | Kind::Handler => (Symbol::EVENT, Choice::EVENT),
        Kind::Archetype => (Symbol::CONSTRUCTOR, Choice::CONSTRUCTOR),
        Kind::Component | Kind::Struct => (Symbol::STRUCT, Choice::STRUCT),
        Kind::Constant | Kind::Key => (Symbol::CONSTANT, Choice::CONSTANT),
        Kind::Enum => (Symbol::ENUM, Choice::ENUM),
        Kind::Extension | Kind::Machine => (Symbol::CLASS, Choice::CLASS),
        Kind::Field => (Symbol::FIELD, Choice::FIELD),
        Kind::Function | Kind::Script | Kind::System | Kind::Test | Kind::TestFunction => {
            (Symbol::FUNCTION, Choice::FUNCTION)
        }
        Kind::Keyword => (Symbol::KEY, Choice::KEYWORD),
        Kind::Library => (Symbol::MODULE, Choice::MODULE),
        Kind::Local => (Symbol::VARIABLE, Choice::VARIABLE),
        Kind::Method => (Symbol::METHOD, Choice::METHOD),
        Kind::Resource => (Symbol::OBJECT, Choice::MODULE),
        Kind::State | Kind::Variant => (Symbol::ENUM_MEMBER, Choice::ENUM_MEMBER),
        Kind::Trait => (Symbol::INTERFACE, Choice::INTERFACE),
    }
}
