//! A physics game whose rules are all GameLang.
