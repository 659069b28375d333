//! Razor's components and views, in which C# and markup hold one another.

mod directives;
mod routes;
mod writer;

use super::Language;
use super::csharp::CSHARP;
use super::template::Component;

pub(super) static RAZOR: Language = Language {
    name: "razor",
    extensions: &["razor"],
    family: "csharp",
    template: Some(|program| {
        writer::write(program);
        program.component = Some(Component::Class);
    }),
    frameworks: &routes::FRAMEWORKS,
    ..CSHARP
};

/// Nothing names a view, so it is a class only if it has members.
pub(super) static VIEW: Language = Language {
    name: "cshtml",
    extensions: &["cshtml"],
    family: "csharp",
    template: Some(writer::write),
    ..CSHARP
};
