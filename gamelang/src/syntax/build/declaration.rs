//! Declarations, and the data that they describe.

use super::*;

impl Builder<'_> {
    pub(super) fn declarations<'n>(
        &mut self,
        nodes: impl Iterator<Item = Node<'n>>,
    ) -> Vec<Declaration> {
        let mut declarations = Vec::new();
        let mut after_broken = false;
        for node in nodes {
            match node.rule() {
                Rule::declaration => declarations.push(self.declaration(&node)),
                Rule::broken_declaration => {
                    if !(after_broken && recover::is_remainder(self.scan, &node)) {
                        self.report_broken(&node, Rule::lone_declaration);
                    }
                    let (header, kind) = (Header::default(), self.invalid_declaration(&node));
                    let span = node.span();
                    declarations.push(Declaration { header, kind, span });
                }
                _ => continue,
            }
            after_broken = node.rule() == Rule::broken_declaration;
        }
        declarations
    }

    fn declaration(&mut self, node: &Node) -> Declaration {
        let header = self.header(node);
        let node = node.last();
        let kind = match node.rule() {
            Rule::group => self.group(&node),
            _ => self
                .complete(|builder| builder.declaration_kind(&node))
                .unwrap_or_else(|| self.invalid_declaration(&node)),
        };
        let span = node.span();
        Declaration { header, kind, span }
    }

    fn invalid_declaration(&self, node: &Node) -> DeclarationKind {
        let names = recover::declared_names(self.scan, node);
        DeclarationKind::Invalid {
            names: names.into_iter().map(|span| self.name_at(span)).collect(),
        }
    }

    fn group(&mut self, node: &Node) -> DeclarationKind {
        DeclarationKind::Group(Group {
            states: self.state_set(&node.get(Rule::state_set)),
            declarations: self.declarations(node.children()),
        })
    }

    fn declaration_kind(&mut self, node: &Node) -> DeclarationKind {
        match node.rule() {
            Rule::import => DeclarationKind::Use(self.import(node)),
            Rule::settings => DeclarationKind::Settings(self.bindings(&node.last())),
            Rule::constant => DeclarationKind::Constant(Constant {
                name: self.name_in(node),
                ty: self.optional(node, Rule::type_name, Self::type_name),
                value: self.expression(&node.last()),
            }),
            Rule::structure => DeclarationKind::Struct(self.record(node)),
            Rule::enumeration => DeclarationKind::Enum(self.enumeration(node)),
            Rule::resource => DeclarationKind::Resource(self.record(node)),
            Rule::function => DeclarationKind::Function(Function {
                kind: match node.has(Rule::keyword_test) {
                    true => FunctionKind::Test,
                    false => FunctionKind::Plain,
                },
                signature: self.signature(&node.get(Rule::signature)),
                body: self.block(&node.last()),
            }),
            Rule::script => DeclarationKind::Function(Function {
                signature: self.signature(node),
                kind: FunctionKind::Script(self.each(node, Rule::clause, Self::clause)),
                body: self.block(&node.last()),
            }),
            Rule::component => DeclarationKind::Component(self.record(node)),
            Rule::switch => DeclarationKind::Switch(self.enumeration(node)),
            Rule::component_trait => DeclarationKind::Trait(self.record(node)),
            Rule::implementation => DeclarationKind::Implementation(Implementation {
                trait_name: self.name_in(node),
                component: self.path(&node.get(Rule::path)),
                bindings: self.bindings(&node.last()),
            }),
            Rule::archetype => DeclarationKind::Archetype(self.archetype(node)),
            Rule::system => DeclarationKind::System(self.system(node)),
            Rule::event => DeclarationKind::Event(self.record(node)),
            Rule::handler => DeclarationKind::Handler(self.handler(node)),
            Rule::machine => DeclarationKind::Machine(self.machine(node)),
            Rule::extension => DeclarationKind::Extension(Extension {
                path: self.path(&node.get(Rule::path)),
                members: self.members(&node.last()),
            }),
            Rule::action => DeclarationKind::Action(self.action(node)),
            Rule::context => DeclarationKind::Context(self.context(node)),
            Rule::external => DeclarationKind::Extern(self.external(node)),
            Rule::test => DeclarationKind::Test(Test {
                name: self.plain_string(&node.get(Rule::plain_string)),
                body: self.block(&node.last()),
            }),
            rule => unreachable!("{rule:?} is no declaration"),
        }
    }

    fn import(&mut self, node: &Node) -> Use {
        let (request, span) = match self.optional(node, Rule::plain_string, Self::plain_string) {
            Some(Text { value, span }) => (Request::Path(value), span),
            None => {
                let Name { text, span } = self.name_in(node);
                (Request::Name(text), span)
            }
        };
        Use {
            request,
            span,
            alias: node.find(Rule::alias).map(|it| self.name_in(&it)),
            states: self.each(node, Rule::state_set, Self::state_set),
        }
    }

    fn record(&mut self, node: &Node) -> Record {
        let last = node.last();
        let contents = match last.rule() {
            Rule::wrapper => Contents::Wrapper(self.type_name(&last.get(Rule::type_name))),
            Rule::paren_fields | Rule::brace_fields => Contents::Fields(self.fields(&last)),
            _ => Contents::Unit,
        };
        let name = self.name_in(node);
        Record {
            name,
            type_parameters: self.type_parameters(node),
            contents,
        }
    }

    fn type_parameters(&mut self, node: &Node) -> Vec<TypeParameter> {
        self.list(node, Rule::type_parameters, |builder, list| {
            builder.each(list, Rule::type_parameter, |builder, node| TypeParameter {
                name: builder.name(&node.first()),
                bounds: builder.each(node, Rule::name, Self::name),
            })
        })
    }

    pub(super) fn fields(&mut self, node: &Node) -> Vec<Field> {
        self.items(node, Rule::field, Self::field)
    }

    pub(super) fn field(&mut self, node: &Node) -> Field {
        let name = self.name_in(node);
        Field {
            header: self.header(node),
            ty: self.type_name(&node.get(Rule::type_name)),
            default: self.optional(node, Rule::expression, Self::expression),
            span: name.span.to(node.last().span()),
            name,
        }
    }

    fn enumeration(&mut self, node: &Node) -> Enum {
        let variants = self.items(&node.last(), Rule::variant, Self::variant);
        let name = self.name_in(node);
        Enum {
            name,
            type_parameters: self.type_parameters(node),
            variants,
        }
    }

    fn variant(&mut self, node: &Node) -> Variant {
        let Record { name, contents, .. } = self.record(node);
        Variant {
            header: self.header(node),
            span: name.span.to(node.last().span()),
            name,
            contents,
        }
    }

    pub(super) fn bindings(&mut self, node: &Node) -> Vec<Binding> {
        self.items(node, Rule::binding, |builder, node| Binding {
            name: builder.name_in(node),
            value: builder.expression(&node.last()),
            span: node.span(),
        })
    }

    fn signature(&mut self, node: &Node) -> Signature {
        Signature {
            name: self.name_in(node),
            type_parameters: self.type_parameters(node),
            parameters: self.each(node, Rule::parameter, Self::parameter),
            result: self.optional(node, Rule::type_name, Self::type_name),
        }
    }

    fn parameter(&mut self, node: &Node) -> Parameter {
        Parameter {
            mutable: node.has(Rule::keyword_mut),
            name: self.name(&node.get(Rule::local_name)),
            ty: self.type_name(&node.get(Rule::type_name)),
            default: self.optional(node, Rule::expression, Self::expression),
            span: node.span(),
        }
    }

    fn archetype(&mut self, node: &Node) -> Archetype {
        Archetype {
            name: self.name_in(node),
            parameters: self.each(node, Rule::parameter, Self::parameter),
            base: self.optional(node, Rule::segment, Self::segment),
            states: self.each(node, Rule::state_set, Self::state_set),
            components: self.components(&node.last()),
        }
    }

    fn external(&mut self, node: &Node) -> Extern {
        let kind = if let Some(signature) = self.optional(node, Rule::signature, Self::signature) {
            let pure = node.has(Rule::keyword_pure);
            ExternKind::Function { pure, signature }
        } else if node.has(Rule::keyword_enum) {
            ExternKind::Enum(self.enumeration(node))
        } else if node.has(Rule::keyword_type) {
            ExternKind::Type(self.extern_record(node))
        } else if node.has(Rule::keyword_component) {
            ExternKind::Component(self.extern_record(node))
        } else {
            ExternKind::Resource(self.extern_record(node))
        };
        let rust_path = self.plain_string(&node.get(Rule::plain_string));
        Extern { kind, rust_path }
    }

    fn extern_record(&mut self, node: &Node) -> ExternRecord {
        let members = self.list(node, Rule::extern_members, |builder, list| {
            builder.items(list, Rule::extern_member, |builder, node| {
                let field = builder.optional(node, Rule::field, Self::field);
                (field, builder.optional(node, Rule::method, Self::method))
            })
        });
        let (fields, methods) = separate(members);
        ExternRecord {
            name: self.name_in(node),
            fields,
            methods,
        }
    }

    fn method(&mut self, node: &Node) -> Method {
        Method {
            header: self.header(node),
            mutable: node.has(Rule::keyword_mut),
            signature: self.signature(&node.last()),
            span: node.span(),
        }
    }
}
