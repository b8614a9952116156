//! What the example games share to draw pixel art with macroquad. All of it needs an open window.

mod font;
mod letterbox;
mod picture;
mod screenshot;

pub use font::Font;
pub use letterbox::letterboxed;
pub use picture::Picture;
pub use screenshot::save_screenshot;
