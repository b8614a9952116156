//! Gathers what a program uses. The compiler opens no file, so it asks a [`Loader`].

use std::collections::VecDeque;

use crate::source::{FileId, LibraryId, Request, Sources};
pub use crate::syntax::requests;

/// Gives the compiler the libraries that are not built in.
pub trait Loader {
    /// The library that a `use` in `from` asks for, which it adds to `sources` unless it is there.
    ///
    /// It gives nothing if it knows of none. An error is a message, and a second line of advice.
    fn library(
        &mut self,
        sources: &mut Sources,
        from: FileId,
        request: &Request,
    ) -> Option<Result<LibraryId, String>>;
}

/// Adds the libraries that the sources use, at any remove. What fails here is an error of the
/// compilation, at its `use`.
pub fn load(sources: &mut Sources, loader: &mut dyn Loader) {
    let (mut read, mut paths, mut names) = (0, VecDeque::new(), VecDeque::new());
    loop {
        for file in sources.files().skip(read) {
            for request in requests(sources.text(file)) {
                match request {
                    Request::Path(_) => paths.push_back((file, request)),
                    Request::Name(_) => names.push_back((file, request)),
                }
            }
        }
        read = sources.files().len();
        // Paths come first, so that what the author's paths reach is never taken for a crate's.
        let Some((file, request)) = paths.pop_front().or_else(|| names.pop_front()) else {
            return;
        };
        if sources.linked(file, &request).is_none()
            && let Some(library) = loader.library(sources, file, &request)
        {
            sources.link(file, request, library);
        }
    }
}
