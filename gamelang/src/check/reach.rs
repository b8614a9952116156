//! The checker's last step. It leaves only the types, functions and constants that a back end needs.
//!
//! Templates go, and so does whatever of a library nothing reaches. Each tuple type becomes a record.

use super::prelude::*;

/// A mention of a declaration, which can be changed.
enum Mention<'a> {
    /// A record, an enum or a tuple.
    Type(&'a mut Type),
    Function(&'a mut FunctionId),
    Constant(&'a mut ConstantId),
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Item {
    Type(Type),
    Function(FunctionId),
    Constant(ConstantId),
}

pub(super) fn keep_reached(checker: &mut Checker) {
    let (reached, tuples) = mark(checker);
    let (program, generics) = (&mut checker.program, &checker.generics);
    if tuples.is_empty() && reached.len() == items(program).count() {
        return;
    }
    let is_kept = |ty| reached.contains(&Item::Type(ty));
    let records = program.records.retain(|id| is_kept(Type::Record(id)));
    let enums = program.enums.retain(|id| is_kept(Type::Enum(id)));
    let functions = (program.functions).retain(|id| reached.contains(&Item::Function(id)));
    let constants = (program.constants).retain(|id| reached.contains(&Item::Constant(id)));
    let mut walk = Walk(&mut |mention| match mention {
        Mention::Constant(id) => *id = constants[*id].expect("it has been reached"),
        Mention::Function(id) => *id = functions[*id].expect("it has been reached"),
        Mention::Type(ty) => {
            let erased = generics.erased(ty);
            let renumbered = match *tuples.get(&erased).unwrap_or(&erased) {
                Type::Record(id) => records[id].map(Type::Record),
                Type::Enum(id) => enums[id].map(Type::Enum),
                _ => None,
            };
            *ty = renumbered.expect("it has been reached");
        }
    });
    walk.roots(program);
    for item in Vec::from_iter(items(program)) {
        walk.item(program, &item);
    }
}

/// What is reached, and the record that stands for each tuple type.
fn mark(checker: &mut Checker) -> (HashSet<Item>, HashMap<Type, Type>) {
    let (mut reached, mut tuples) = (HashSet::new(), HashMap::new());
    let is_root = |item: &Item| {
        let span = match item {
            Item::Type(ty) => checker.program.type_header(ty).span,
            Item::Function(id) => checker.program.functions[*id].header.span,
            Item::Constant(id) => match &checker.program.constants[*id].header {
                // The host may read it.
                header if header.is_public => return true,
                header => header.span,
            },
        };
        let is_own = span == Span::default() || checker.symbols.library(span) == LibraryId::PROGRAM;
        is_own && checker.generics.parameters_at(span).is_none()
    };
    let roots = items(&checker.program).filter(is_root).map(Some);
    // `None` stands for all that is not an item.
    let mut pending = Vec::from_iter(roots.chain([None]));
    reached.extend(pending.iter().flatten().cloned());
    while let Some(mut next) = pending.pop() {
        if let Some(Item::Type(tuple @ Type::Tuple(_))) = next {
            let record = tuple_record(checker, &tuple);
            tuples.insert(tuple, record.clone());
            reached.insert(Item::Type(record.clone()));
            next = Some(Item::Type(record));
        }
        let mut walk = Walk(&mut |mention| {
            let item = match mention {
                Mention::Type(ty) => Item::Type(checker.generics.erased(ty)),
                Mention::Function(id) => Item::Function(*id),
                Mention::Constant(id) => Item::Constant(*id),
            };
            if reached.insert(item.clone()) {
                pending.push(Some(item));
            }
        });
        match &next {
            Some(item) => walk.item(&mut checker.program, item),
            None => walk.roots(&mut checker.program),
        }
    }
    (reached, tuples)
}

fn items(program: &Program) -> impl Iterator<Item = Item> {
    let functions = program.functions.ids().map(Item::Function);
    let constants = program.constants.ids().map(Item::Constant);
    program
        .declared_types()
        .map(Item::Type)
        .chain(functions)
        .chain(constants)
}

fn tuple_record(checker: &mut Checker, tuple: &Type) -> Type {
    let (name, span) = (checker.program.type_name(tuple), Span::default());
    let fields = tuple.inner().enumerate().map(|(index, ty)| Field {
        default: checker.zero_value(ty, span),
        ..Field::new(Header::new(index.to_string(), span), ty.clone())
    });
    let fields = fields.collect();
    let id = checker.program.new_record(Header::synthetic(name, span));
    let record = &mut checker.program.records[id];
    (record.fields, record.is_tuple) = (fields, true);
    Type::Record(id)
}

/// Hands over each mention in some part of the program.
struct Walk<'w>(&'w mut dyn FnMut(Mention));

impl Walk<'_> {
    fn item(&mut self, program: &mut Program, item: &Item) {
        match *item {
            Item::Type(Type::Record(id)) => self.fields(&mut program.records[id].fields),
            Item::Type(Type::Enum(id)) => {
                (program.enums[id].variants.iter_mut()).for_each(|it| self.fields(&mut it.fields));
            }
            Item::Constant(id) => self.code(&mut program.constants[id].value),
            Item::Type(_) => unreachable!("a tuple has become a record"),
            Item::Function(id) => {
                let function = &mut program.functions[id];
                self.ty(&mut function.result);
                self.locals(function.locals.values_mut());
                self.code(&mut function.body);
            }
        }
    }

    fn roots(&mut self, program: &mut Program) {
        (program.components.values_mut()).for_each(|it| self.ty(&mut it.ty));
        (program.resources.values_mut()).for_each(|it| self.record(&mut it.record));
        (program.events.values_mut()).for_each(|it| self.record(&mut it.record));
        self.code(&mut program.input.conditions);
        for function in program.externs.values_mut() {
            self.ty(&mut function.result);
            self.locals(&mut function.parameters);
            if let Callee::Method(record) = &mut function.callee {
                self.record(record);
            }
        }
        for archetype in program.archetypes.values_mut() {
            self.locals(archetype.locals.values_mut());
            self.code(&mut archetype.defaults);
            self.code(&mut archetype.base);
            self.code(&mut archetype.attachments);
            archetype.kit.values_mut().for_each(|it| self.code(it));
        }
        for unit in program.units.values_mut() {
            self.code(&mut unit.gate);
            unit.condition.iter_mut().for_each(|it| self.fragment(it));
            match &mut unit.kind {
                UnitKind::System(_, id)
                | UnitKind::Handler(_, id)
                | UnitKind::Script(id)
                | UnitKind::Test(id) => {
                    (self.0)(Mention::Function(id));
                }
                UnitKind::Machine(_) => {}
            }
        }
        program.states.values_mut().for_each(|it| self.state(it));
    }

    fn state(&mut self, state: &mut State) {
        self.record(&mut state.record);
        if let Some((_, children)) = &mut state.layout.children {
            let mut ty = Type::Enum(*children);
            self.ty(&mut ty);
            if let Type::Enum(id) = ty {
                *children = id;
            }
        }
        (state.defaults.iter_mut().flatten()).for_each(|it| self.fragment(it));
        for member in &mut state.members {
            self.locals(member.locals.values_mut());
            self.code(&mut member.action);
            match &mut member.trigger {
                Trigger::When(condition) => self.code(condition),
                Trigger::After(duration) | Trigger::Every(duration) => self.fragment(duration),
                Trigger::Event { guard, .. } => self.code(guard),
                _ => {}
            }
        }
    }

    fn record(&mut self, record: &mut RecordId) {
        let mut ty = Type::Record(*record);
        self.ty(&mut ty);
        if let Type::Record(id) = ty {
            *record = id;
        }
    }

    fn fields(&mut self, fields: &mut [Field]) {
        for field in fields {
            self.ty(&mut field.ty);
            self.code(&mut field.default);
        }
    }

    fn fragment(&mut self, fragment: &mut Fragment) {
        self.locals(fragment.locals.values_mut());
        self.code(&mut fragment.value);
    }

    fn locals<'l>(&mut self, locals: impl IntoIterator<Item = &'l mut Local>) {
        locals.into_iter().for_each(|it| self.ty(&mut it.ty));
    }

    fn code(&mut self, code: &mut impl Tree<Checked>) {
        code.edit(|node| match node {
            NodeMut::Expr(expr) => self.ty(&mut expr.ty),
            NodeMut::Place(place, _) => {
                self.ty(&mut place.ty);
                if let Root::Constant(id) = &mut place.root {
                    (self.0)(Mention::Constant(id));
                }
            }
            NodeMut::Call(call) => (self.0)(Mention::Function(&mut call.function)),
            _ => {}
        });
    }

    fn ty(&mut self, ty: &mut Type) {
        match ty {
            Type::Record(_) | Type::Enum(_) | Type::Tuple(_) => (self.0)(Mention::Type(ty)),
            Type::Optional(inner) | Type::List(inner) => self.ty(inner),
            Type::Map(key, value) => [key, value].into_iter().for_each(|it| self.ty(it)),
            _ => {}
        }
    }
}
