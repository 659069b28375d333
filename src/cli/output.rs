//! Writes replies to stdout and errors to stderr.

use std::io::{self, Write};

use anstream::AutoStream;

use super::args::Options;
use super::paint::paint;
use crate::error::{Error, Result};
use crate::monitor::notice;
use crate::render::{Fitted, Outcome, Tokens};
use crate::tools::{Body, Reply};

pub(super) fn deliver(reply: &Reply, options: &Options) -> Result<Outcome> {
    match &reply.body {
        Body::Text(text) => show(text.as_str(), options)?,
        Body::Rows(rows) => {
            print(rows.lines.as_bytes())?;
            rows.notes.iter().for_each(notice);
        }
    }
    Ok(reply.outcome)
}

/// Prints what a command that is no query has done.
pub(super) fn report(text: &str, options: &Options) -> Result<Outcome> {
    show(text, options).map(|()| Outcome::Answered)
}

pub(super) fn fail(error: &Error, options: &Options) -> Outcome {
    let message =
        Fitted::message(&format!("speedread: {error}"), options.budget(Tokens::FOR_AN_ERROR));
    let _ = writeln!(io::stderr(), "{}", message.as_str().trim_end());
    Outcome::Failed
}

pub(super) fn print(bytes: &[u8]) -> Result<()> {
    write(io::stdout().lock(), bytes)
}

fn show(text: &str, options: &Options) -> Result<()> {
    if is_coloured(options) {
        write(AutoStream::always(io::stdout().lock()), paint(text).as_bytes())
    } else {
        print(text.as_bytes())
    }
}

/// A reader that has seen enough and closed the pipe is no error.
fn write(mut stdout: impl Write, bytes: &[u8]) -> Result<()> {
    match stdout.write_all(bytes).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::new(format!("cannot write the answer: {error}")))
        }
        _ => Ok(()),
    }
}

fn is_coloured(options: &Options) -> bool {
    match options.color {
        clap::ColorChoice::Always => true,
        clap::ColorChoice::Never => false,
        clap::ColorChoice::Auto => {
            AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never
        }
    }
}
