//! What a module has besides, when its game runs the program on the VM.

use proc_macro2::TokenStream;
use quote::quote;

use super::Generator;
use super::host::parameter_names;
use super::print::Printer;
use crate::program::Archetype;

impl Generator<'_> {
    pub(super) fn backend(&self) -> TokenStream {
        match self.live_path {
            Some(_) => quote!(::gamelang_live::__private::Live<Self>),
            None => quote!(gl::Direct),
        }
    }

    /// The game starts from these sources if those on disk have gone or have errors.
    pub(super) fn live(&self, out: &mut Printer) {
        let Some(path) = self.live_path else {
            return;
        };
        let (program, sources) = (&self.names.program, self.sources);
        let names = sources.files().map(|file| sources.name(file));
        let texts = sources.files().map(|file| sources.text(file));
        let glue = self.glue();
        out.section("For live editing");
        out.item(quote! {
            const _: () = {
                use ::core::primitive::str;
                use ::gamelang_live::__private as live;

                impl live::Built for #program {
                    const PACKAGE: &str = ::core::env!("CARGO_MANIFEST_DIR");
                    const PATH: &str = #path;
                    const SOURCES: &[(&str, &str)] = &[#((#names, #texts)),*];

                    fn host() -> live::Host { #glue }
                }
            };
        });
    }

    /// The method by which the VM gets an archetype's arguments from the host.
    pub(super) fn archetype_values(&self, archetype: &Archetype) -> Option<TokenStream> {
        let (program, name) = (&self.names.program, &archetype.header.name);
        let fields = parameter_names(archetype);
        self.live_path.map(|_| {
            quote! {
                fn values(&self) -> (&'static ::core::primitive::str, ::std::vec::Vec<gl::Value>) {
                    (#name, [#(gl::Data::<#program>::to_value(&self.#fields)),*].into())
                }
            }
        })
    }
}
