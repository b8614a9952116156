//! A method that a value does not have.

use crate::check::body::{Body, builtin, habits};
use crate::check::symbols::{Owner, Symbol};
use crate::check::{meant, one_of};
use crate::diagnostic::{Code, Diagnostic};
use crate::program::checked::{Place, Type};
use crate::syntax::tree::Name;

impl Body<'_, '_> {
    pub(in crate::check::body) fn unknown_method(&mut self, receiver: &Place, name: &Name) {
        let (method, text) = (name.text.as_str(), self.quote(receiver.span));
        let methods = self.method_names(&receiver.ty);
        let usual =
            habits::method(method).filter(|usual| methods.iter().any(|known| known == usual));
        let is_function = builtin::names().any(|known| known == method)
            || matches!(self.checker.lookup(method), Some(Symbol::Function(_)));
        let help = match (&receiver.ty, method) {
            (Type::Invalid, _) => return,
            (Type::Optional(_), "unwrap" | "expect") => Some(format!("write `{text}!`")),
            (Type::Optional(_), "unwrap_or") => Some(format!("write `{text} ?? fallback`")),
            (Type::Optional(_), "is_some") => Some(format!("write `{text} != null`")),
            (Type::Optional(_), "is_none") => Some(format!("write `{text} == null`")),
            (Type::Optional(_), _) => Some(format!(
                "it may be null: use `{text}?.{method}(…)`, `if let`, or `{text}!` to fault on null"
            )),
            (Type::Entity(_), "alive") => Some("leave out the parentheses".to_owned()),
            (Type::Entity(_), "despawn" | "destroy" | "Destroy" | "queue_free" | "free") => {
                Some(format!("write `despawn {text}`"))
            }
            (Type::Entity(_), "get" | "GetComponent") => {
                Some(format!("read a component with `{text}[Component]`"))
            }
            (Type::Entity(_), "insert" | "add" | "AddComponent") => {
                Some(format!("write `add Component to {text}`"))
            }
            (Type::Entity(_), "remove") => Some(format!("write `remove Component from {text}`")),
            (Type::Map(..), "insert" | "set" | "put" | "Add") => {
                Some(format!("write `{text}[key] = value`"))
            }
            (Type::List(_), "get") => Some(format!("write `{text}[index]`")),
            (_, "clone" | "copy" | "duplicate" | "iter" | "collect") => {
                Some("leave it out: every value is copied as needed".to_owned())
            }
            (_, "toString" | "to_string" | "ToString") => {
                Some(format!("put it in a string: `\"{{{text}}}\"`"))
            }
            _ if usual.is_some() => None,
            (Type::Record(record), _)
                if self
                    .checker
                    .field_index(Owner::Record(*record), method)
                    .is_some() =>
            {
                Some("it is a field: leave out the parentheses".to_owned())
            }
            _ if is_function => Some(format!("it is a function: write `{method}({text}, …)`")),
            _ => None,
        };
        let message = format!(
            "`{}` has no method `{method}`",
            self.type_name(&receiver.ty)
        );
        let diagnostic = Diagnostic::new(Code::UNKNOWN_MEMBER, name.span, message);
        self.report(match (help, usual) {
            (Some(help), _) => diagnostic.help(help),
            (None, Some(usual)) => meant(diagnostic, usual),
            (None, None) => {
                let help = format!(
                    "it has no methods: declare `fn {method}`, and write `{method}({text}, …)`"
                );
                one_of(diagnostic.help(help), method, &methods)
            }
        });
    }
}
