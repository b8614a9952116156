//! What a module has besides, when its game runs the program on the VM.

use proc_macro2::{Literal, TokenStream};
use quote::quote;

use super::print::Printer;
use super::{ForVm, Generator};
use crate::source::{Origin, Request};

impl Generator<'_> {
    pub(super) fn backend(&self) -> TokenStream {
        match self.for_vm {
            ForVm::Live(_) => quote!(::gamelang_live::__private::Live<Self>),
            _ => quote!(gl::Direct),
        }
    }

    pub(super) fn for_vm(&self, out: &mut Printer) {
        match self.for_vm {
            ForVm::Nothing => {}
            ForVm::Externs => {
                let glue = self.glue();
                out.item(quote! {
                    pub fn externs() -> ::gamelang_vm::Host { use ::gamelang_vm as live; #glue }
                });
            }
            ForVm::Live(path) => self.live(path, out),
        }
    }

    /// The game starts from these sources if those on disk have gone or have errors.
    fn live(&self, path: &str, out: &mut Printer) {
        let (program, sources) = (&self.names.program, self.sources);
        let files = sources.files().map(|file| {
            let library = Literal::usize_unsuffixed(sources.library(file).index());
            let (name, text) = (sources.name(file), sources.text(file));
            quote!((#library, #name, #text))
        });
        let libraries = sources.libraries().map(|library| {
            let package = match sources.origin(library) {
                Origin::Crate(name) => name,
                _ => "",
            };
            let name = sources.library_name(library);
            quote!((#name, #package))
        });
        let uses = sources.links().filter_map(|(file, request, library)| {
            let [file, library] =
                [file.index(), library.as_ref().ok()?.index()].map(Literal::usize_unsuffixed);
            Some(match request {
                Request::Name(name) => quote!((#file, false, #name, #library)),
                Request::Path(path) => quote!((#file, true, #path, #library)),
            })
        });
        let libraries = (sources.libraries().len() > 0).then(|| {
            quote! {
                const LIBRARIES: &[(&str, &str)] = &[#(#libraries),*];
                const USES: &[live::Use] = &[#(#uses),*];
            }
        });
        let (glue, is_traced) = (self.glue(), self.program.is_traced);
        out.section("For live editing");
        out.item(quote! {
            const _: () = {
                use ::core::primitive::str;
                use ::gamelang_live::__private as live;

                impl live::Built for #program {
                    const PACKAGE: &str = ::core::env!("CARGO_MANIFEST_DIR");
                    const PATH: &str = #path;
                    const SOURCES: &[live::File] = &[#(#files),*];
                    #libraries
                    const IS_TRACED: ::core::primitive::bool = #is_traced;

                    fn host() -> live::Host { #glue }
                }
            };
        });
    }
}
