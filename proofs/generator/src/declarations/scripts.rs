//! Scripts: declared ones, a machine's, and the test's.

use crate::Generator;
use crate::marks::{self, DECLARES};
use crate::model::{Function, MachineKind};
use crate::scope::{Power, Scope, Variable};
use crate::types::Type;

impl Generator {
    pub(super) fn script(&mut self, name: String) -> String {
        let power = [Power::Own, Power::Anything][self.dice.below(2)];
        let mut scope = Scope::new(power, 3);
        (scope.may_wait, scope.may_defer) = (true, self.dice.percent(70));
        let clauses = self.clauses(&Scope::new(Power::Read, 2));
        let generic = match self.has_generics && self.dice.percent(40) {
            true => self.open_generic("script"),
            false => String::new(),
        };
        let (parameters, declared) = self.parameters(&mut scope, self.type_parameters.clone(), 0);
        let result = self.dice.percent(70).then(|| self.any_type(&scope));
        (scope.exit, self.work, self.has_deferred) = (Some(result.clone()), 1, false);
        let body = self.script_body(&scope, result.as_ref());
        let arrow = (result.as_ref()).map_or(String::new(), |ty| format!(" -> {ty}"));
        let text = format!("{DECLARES}script {name}{generic}({declared}){arrow}{clauses} {body}");
        self.model.functions.push(Function {
            name,
            is_shared: false,
            is_script: true,
            defers: self.has_deferred,
            type_parameters: std::mem::take(&mut self.type_parameters),
            parameters,
            result,
            power,
            work: self.work,
        });
        text
    }

    pub(super) fn script_member(&mut self, scope: &Scope, kind: MachineKind) -> String {
        let scope = Scope {
            depth: 3,
            may_wait: true,
            may_defer: kind != MachineKind::Value,
            ..scope.clone()
        };
        let form = match kind {
            MachineKind::GameWide => "a script of a game-wide machine",
            MachineKind::Component => "a script of a machine component",
            MachineKind::Value => "a script of a machine type",
        };
        marks::form(form, format!("script {}", self.script_body(&scope, None)))
    }

    /// A system that starts each script now and then.
    pub(super) fn starter(&mut self) -> Option<String> {
        let scripts = Vec::from_iter(
            self.model
                .functions
                .iter()
                .filter(|it| it.is_script)
                .cloned(),
        );
        let scope = Scope::new(Power::Anything, 2).with(Variable::handle("self", Vec::new()));
        let starts = Vec::from_iter(scripts.iter().filter_map(|it| self.start(&scope, it)));
        let (position, body) = (&self.model.position, starts.join("\n    "));
        let head = format!("entity system startThem({position} (spot)) every 3 ticks");
        (!starts.is_empty()).then(|| format!("{head} if chance(0.4) {{\n    {body}\n}}"))
    }

    /// `test fn rehearse()`, which waits.
    pub(super) fn rehearsal(&mut self) -> String {
        let mut scope = Scope::new(Power::Constant, 3);
        (scope.may_wait, scope.exit) = (true, Some(Some(Type::Int)));
        format!(
            "test fn rehearse() -> Int {}",
            self.script_body(&scope, Some(&Type::Int))
        )
    }

    /// It waits at its end, and then shows a variable, which must have lasted.
    fn script_body(&mut self, scope: &Scope, result: Option<&Type>) -> String {
        self.block_between(scope, "", 4, |it, scope| {
            let mut lines = Vec::from_iter((0..3).find_map(|_| it.waiting(scope)));
            let values = scope.variables.iter().filter(|it| it.ty != Type::Reserved);
            lines.extend(it.dice.pick(values).map(|it| format!("print({})", it.name)));
            lines.extend(result.map(|ty| it.operand(scope, ty)));
            lines.join("\n")
        })
    }
}
