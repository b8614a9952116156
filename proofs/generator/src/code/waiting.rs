//! What scripts bring: waits, branches, `hurry`, `defer` and `start`.

use crate::Generator;
use crate::marks;
use crate::model::Function;
use crate::scope::{Power, Scope, Variable};
use crate::types::Type;

const DURATIONS: &[&str] = &[
    "1 ticks",
    "2 ticks",
    "0.04 seconds",
    "wrap($i, 3) ticks",
    "0.025 * wrap($i, 3) seconds",
];

impl Generator {
    /// Now and then, one of these statements in place of an ordinary one.
    pub(super) fn scripted(&mut self, scope: &Scope) -> Option<String> {
        match self.has_scripts.then(|| self.dice.below(40))? {
            0 if scope.may_defer && scope.depth > 1 => Some(self.defer(scope)),
            1 => {
                let mut starter = scope.clone();
                (starter.may_wait, starter.may_defer) = (true, true);
                self.start(scope, &self.callable(&starter, |it| it.is_script)?)
            }
            _ if !scope.may_wait => None,
            2..=4 if scope.may_defer => Some(self.defer(scope)),
            5..=20 => self.attempt(3, |it| it.waiting(scope)),
            _ => None,
        }
    }

    /// A statement that waits. In a test, where nothing can fault, it also surely ends.
    pub(crate) fn waiting(&mut self, scope: &Scope) -> Option<String> {
        let (nested, is_test) = (
            (scope.depth > 1).then(|| scope.deeper()),
            scope.power == Power::Constant,
        );
        let durations = if is_test { &DURATIONS[..3] } else { DURATIONS };
        Some(match self.dice.below(14) {
            _ if is_test && scope.rounds > 4 => return None,
            0 | 1 => marks::form("a bare wait", "wait"),
            2 => marks::form(
                "a timed wait",
                format!("wait {}", self.fill(scope, durations)),
            ),
            3 => {
                let condition = self.operand(&scope.detached(), &Type::Boolean);
                format!("wait until {condition} || tick % 4 == 0")
            }
            4 | 5 => {
                let separator = if scope.is_in_expression { "; " } else { "\n" };
                match self.hearing(scope, None)? {
                    wait if is_test => format!("race {{ {wait}{separator}wait 2 ticks }}"),
                    wait => wait,
                }
            }
            6 => {
                let (name, mut inner) = (self.new_local(&nested?), scope.repeated(2));
                inner.may_wait = false;
                let body = self.block(&inner.with(Variable::new(&name, &Type::Float, false)), 2);
                let text = format!("for {name} over {} {body}", self.fill(scope, durations));
                marks::form("for … over", text)
            }
            7..=9 => {
                let (inner, word) = (nested?, self.dice.word(&["together", "race"]));
                let branches = self.side_by_side(scope, |it| match it.waiting(&inner) {
                    Some(wait) if it.dice.percent(30) => wait,
                    wait => format!(
                        "do {}",
                        it.block_between(&inner, &wait.unwrap_or_default(), 2, |_, _| String::new(
                        ))
                    ),
                });
                format!("{word} {branches}")
            }
            10 | 11 => {
                let (inner, condition) = (nested?, self.operand(&scope.detached(), &Type::Boolean));
                let first = self.waiting(&inner)?;
                let last =
                    |it: &mut Self, _: &Scope| it.dice.maybe(30, "print(hurrying)").to_owned();
                format!(
                    "hurry if {condition} {}",
                    self.block_between(&inner, &first, 2, last)
                )
            }
            _ => {
                let script = self.callable(scope, |it| it.is_script)?;
                marks::form("a script's call", self.shown_call(scope, &script)?)
            }
        })
    }

    /// An expression that waits.
    pub(super) fn waiting_for(&mut self, scope: &Scope, ty: &Type) -> Option<String> {
        if self.dice.percent(50) {
            let wait = self
                .hearing(scope, Some(ty))
                .filter(|_| scope.power > Power::Constant)?;
            return Some(marks::form("an event's wait as a value", wait));
        }
        let inner = Scope {
            is_in_expression: true,
            ..scope.clone()
        };
        let branches = self.side_by_side(&inner, |it| {
            let wait = it.waiting(&inner).unwrap_or("wait".to_owned());
            format!("do {{ {wait}; {} }}", it.operand(&inner, ty))
        });
        Some(marks::form("a race's value", format!("(race {branches})")))
    }

    pub(crate) fn start(&mut self, scope: &Scope, script: &Function) -> Option<String> {
        if scope.power < Power::Own || scope.is_in_rule || scope.rounds > 12 {
            return None;
        }
        self.work += script.work * scope.rounds;
        let instance = self.function_instance(scope, script, Vec::new());
        let arguments = self.arguments(&scope.deeper(), &instance.parameters)?;
        let text = format!("start {}({arguments})", script.name);
        Some(
            match self.known_handle(scope).filter(|_| self.dice.percent(60)) {
                Some(owner) => marks::form("start with for", format!("{text} for {}", owner.name)),
                None => marks::form("start", text),
            },
        )
    }

    fn defer(&mut self, scope: &Scope) -> String {
        self.has_deferred = true;
        // Whatever ends the block runs it, so it must not set off more of the same.
        let inner = Scope {
            first_event: usize::MAX,
            ..scope.detached().deeper()
        };
        let form = if scope.may_wait {
            "defer in a script"
        } else {
            "defer outside scripts"
        };
        marks::form(form, format!("defer {}", self.block(&inner, 2)))
    }

    /// `wait event`, or the field of that type of the event that it gives.
    fn hearing(&mut self, scope: &Scope, ty: Option<&Type>) -> Option<String> {
        let mut guarded = scope.detached();
        let name = self.listen(&mut guarded);
        guarded.first_event = usize::MAX;
        let guard = match self.dice.percent(35) {
            true => format!(" if {}", self.operand(&guarded, &Type::Boolean)),
            false => String::new(),
        };
        let Some(ty) = ty else {
            return Some(format!("wait event {name}{guard}"));
        };
        let event = self.model.events.iter().find(|it| it.name == name)?;
        let field = self
            .dice
            .pick(event.fields.iter().filter(|it| it.ty == *ty))?;
        Some(format!("(wait event {name}{guard}).{}", field.name))
    }

    fn side_by_side(
        &mut self,
        scope: &Scope,
        mut branch: impl FnMut(&mut Self) -> String,
    ) -> String {
        let branches = [branch(self), branch(self)];
        match scope.is_in_expression {
            true => format!("{{ {} }}", branches.join("; ")),
            false => format!(
                "{{\n    {}\n}}",
                branches.join("\n").replace('\n', "\n    ")
            ),
        }
    }
}
