//! One tool call, from request to fitted text, on a worker thread. A panic ends this call only.

use std::panic::{AssertUnwindSafe, catch_unwind};

use super::Settings;
use super::arguments::Arguments;
use super::client::Profile;
use super::request::Request;
use super::sessions::{Session, Sessions};
use crate::error::{Error, Result};
use crate::monitor::Monitor;
use crate::query::Reader;
use crate::render::{Budget, Fitted, Outcome, Tokens};
use crate::source::Access;
use crate::tools::{Body, Delivery};

/// The room for an error when the call names no budget.
const ERROR_BUDGET: Tokens = Tokens(1000);

pub(super) struct Call {
    request: Request,
    budget: Budget,
    rev: Option<String>,
    root: Option<String>,
}

pub(super) struct Response {
    pub(super) text: Fitted,
    pub(super) is_error: bool,
}

impl Call {
    /// Adds the arguments that every tool takes, or gives the refusal to send.
    pub(super) fn new(
        request: Result<Request>,
        arguments: &Arguments,
        profile: Profile,
        settings: &Settings,
    ) -> Result<Self, Response> {
        let asked = arguments.count(&["budget", "tokens"]);
        let tokens = asked.clone().ok().flatten().map(|n| Tokens(n as usize)).or(settings.budget);
        let call = asked.and(request).and_then(|request| {
            Ok(Self {
                budget: profile.budget(tokens.unwrap_or(request.tool.default_budget())),
                rev: arguments.text(&["rev"])?.or_else(|| settings.rev.clone()),
                root: arguments.text(&["root"])?,
                request,
            })
        });
        call.map_err(|it| Response::of(&it, profile.budget(tokens.unwrap_or(ERROR_BUDGET))))
    }

    /// Replies as soon as there is an answer, and then stores what the call learned.
    pub(super) fn run(
        self,
        sessions: &Sessions,
        access: &Access,
        monitor: &Monitor,
        reply: impl FnOnce(Response),
    ) {
        let mut reply = Some(reply);
        let mut reply_once = |result: Result<Response>| {
            if let Some(reply) = reply.take() {
                reply(result.unwrap_or_else(|error| Response::of(&error, self.budget)));
            }
        };
        let work = || -> Result<()> {
            monitor.check()?;
            let session = sessions.open(access, self.root.as_deref())?;
            let Session { workspace, index, .. } = &*session;
            let reader = Reader::new(workspace, index, monitor, self.rev.as_deref())?;
            reply_once(self.answer(&session, &reader));
            let unfinished = (self.request.ranks && monitor.is_late()).then_some(reader.revision);
            drop(reader);
            index.flush();
            sessions.after_call(&session, unfinished);
            Ok(())
        };
        match catch_unwind(AssertUnwindSafe(work)) {
            Ok(Ok(())) => {}
            Ok(Err(error)) => reply_once(Err(error)),
            Err(_) => {
                // The panic may have left a cache half updated.
                sessions.forget_all();
                reply_once(Err(Error::new("this call met a bug in speedread")
                    .hint("other calls still work, and the server's stderr has the details")));
            }
        }
    }

    fn answer(&self, session: &Session, reader: &Reader<'_>) -> Result<Response> {
        if self.request.ranks && !session.may_index_on_demand {
            let root = session.workspace.root().display();
            return Err(Error::new(format!("{root} is no project, so it is not indexed"))
                .hint("send root with the project's folder, or start the server with --root"));
        }
        let reply = self.request.tool.run(reader, Delivery { budget: self.budget, json: false })?;
        let Body::Text(text) = reply.body else {
            return Err(Error::new("the tool gave rows in place of text"));
        };
        // A batch reports its bad targets in place; marked as an error, the rest might be discarded.
        Ok(Response { text, is_error: reply.outcome == Outcome::Failed && !self.request.is_batch })
    }
}

impl Response {
    fn of(error: &Error, budget: Budget) -> Self {
        Self { text: Fitted::message(&error.to_string(), budget), is_error: true }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::index::Place;
    use crate::tools::read::Read;
    use crate::tools::{Reply, Tool};

    struct Panics;

    impl Tool for Panics {
        fn run(&self, _: &Reader<'_>, _: Delivery) -> Result<Reply> {
            rayon::join(|| (), || panic!("on a worker")).1
        }
    }

    #[test]
    fn a_panic_ends_one_call() {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("a.txt"), "still here\n").unwrap();
        let access = Access { current: folder.path().into(), ..Access::default() };
        let settings = Arc::new(Settings {
            access: access.clone(),
            place: Place::Nowhere,
            rev: None,
            budget: None,
            tokenizer: None,
            verbose: false,
            stack: 8 << 20,
        });
        let sessions = Sessions::start(settings.clone()).unwrap();
        let ask = |request| {
            let (arguments, profile) = (Arguments(Default::default()), Profile::of("", None));
            let call = Call::new(Ok(request), &arguments, profile, &settings).ok().unwrap();
            let mut response = None;
            call.run(&sessions, &access, &Monitor::default(), |it| response = Some(it));
            response.unwrap()
        };

        let failed = ask(Request::of(Panics));
        assert!(failed.is_error && failed.text.as_str().contains("a bug in speedread"));
        let next = ask(Request::of(Read { targets: vec!["a.txt".into()], ..Read::default() }));
        assert!(!next.is_error && next.text.as_str().contains("still here"));
    }
}
