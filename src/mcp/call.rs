//! One tool call, from request to fitted text, on a worker thread. A panic ends this call only.

use std::panic::{AssertUnwindSafe, catch_unwind};

use super::arguments::Arguments;
use super::client::Profile;
use super::request::Request;
use super::session::Session;
use super::sessions::Sessions;
use super::settings::Settings;
use crate::error::{Error, Result};
use crate::monitor::Monitor;
use crate::query::Reader;
use crate::render::{Budget, Fitted, Outcome, Tokens};
use crate::source::{Access, Encoding};
use crate::tools::{Body, Delivery};

pub(super) struct Call {
    request: Request,
    budget: Budget,
    most_lines: usize,
    rev: Option<String>,
    root: Option<String>,
    encoding: Option<Encoding>,
    /// The names of the arguments that have no effect.
    ignored: Vec<String>,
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
        let tokens = match asked {
            Ok(Some(count)) => Some(Tokens(count as usize)),
            _ => settings.budget,
        };
        let call = asked.and(request).and_then(|request| {
            Ok(Self {
                budget: profile.budget(tokens.unwrap_or(request.tool.default_budget())),
                most_lines: profile.lines,
                rev: arguments.text(&["rev"])?.or_else(|| settings.rev.clone()),
                root: arguments.text(&["root"])?,
                encoding: arguments.text(&["encoding"])?.map(|label| label.parse()).transpose()?,
                ignored: arguments.unused(),
                request,
            })
        });
        call.map_err(|error| {
            Response::error(
                &error.to_string(),
                profile.budget(tokens.unwrap_or(Tokens::FOR_AN_ERROR)),
            )
        })
    }

    pub(super) fn refusal(&self, error: &Error) -> Response {
        let mut message = error.to_string();
        if !self.ignored.is_empty() {
            message += &format!(" (ignored arguments: {})", self.ignored.join(", "));
        }
        Response::error(&message, self.budget)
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
                reply(result.unwrap_or_else(|error| self.refusal(&error)));
            }
        };
        let work = || -> Result<()> {
            monitor.check()?;
            monitor.faults().ignored_arguments.clone_from(&self.ignored);
            let access =
                Access { encoding: self.encoding.unwrap_or(access.encoding), ..access.clone() };
            let session = sessions.open(&access, self.root.as_deref())?;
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
        // Layouts count no lines. An answer with too many is laid out again, in the bytes of as many
        // as the client takes.
        let (mut budget, faults) = (self.budget, reader.monitor.faults().clone());
        loop {
            let response = self.answer_within(budget, reader)?;
            let mut line_ends = response.text.as_str().match_indices('\n');
            let Some((first_beyond, _)) = line_ends.nth(self.most_lines) else {
                return Ok(response);
            };
            // Each round gives up a little more, so that few are needed.
            budget.bytes = first_beyond - first_beyond / 50;
            *reader.monitor.faults() = faults.clone();
        }
    }

    fn answer_within(&self, budget: Budget, reader: &Reader<'_>) -> Result<Response> {
        let delivery = Delivery { monitor: reader.monitor, budget, json: false };
        let reply =
            self.request.tool.run(reader, delivery).or_else(|error| delivery.fail(error))?;
        let Body::Text(text) = reply.body else {
            return Err(Error::new("the tool gave rows in place of text"));
        };
        // Not so a batch that partly failed: marked as an error, the rest might be discarded.
        Ok(Response { text, is_error: reply.outcome == Outcome::Failed })
    }
}

impl Response {
    fn error(message: &str, budget: Budget) -> Self {
        Self { text: Fitted::message(message, budget), is_error: true }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;
    use std::time::{Duration, Instant};

    use serde_json::{Value, json};
    use tempfile::TempDir;

    use super::*;
    use crate::index::StoreLocation;
    use crate::mcp::request::McpTool;
    use crate::tools::{Reply, Tool};

    struct Panics;

    impl Tool for Panics {
        fn run(&self, _: &Reader<'_>, _: Delivery) -> Result<Reply> {
            rayon::join(|| (), || panic!("on a worker")).1
        }
    }

    struct Server {
        settings: Arc<Settings>,
        sessions: Arc<Sessions>,
        folder: TempDir,
    }

    impl Server {
        fn start() -> Self {
            let folder = tempfile::tempdir().unwrap();
            std::fs::write(folder.path().join("a.py"), "def still_here(): pass\n").unwrap();
            let settings = Arc::new(Settings {
                access: Access { current: folder.path().into(), ..Access::default() },
                place: StoreLocation::Nowhere,
                rev: None,
                budget: None,
                tokenizer: None,
                verbose: false,
                stack: 8 << 20,
            });
            Self { sessions: Sessions::start(settings.clone()).unwrap(), settings, folder }
        }

        fn ask(&self, request: Request, monitor: &Monitor) -> Response {
            let (arguments, profile) = (Arguments::new(Default::default()), Profile::of("", None));
            let call = Call::new(Ok(request), &arguments, profile, &self.settings).ok().unwrap();
            let mut response = None;
            call.run(&self.sessions, &self.settings.access, monitor, |sent| response = Some(sent));
            response.unwrap()
        }
    }

    fn request(tool: &str, arguments: Value) -> Request {
        let arguments = Arguments::new(arguments.as_object().unwrap().clone());
        (McpTool::named(tool).unwrap().request)(&arguments).unwrap()
    }

    #[test]
    fn a_panic_ends_one_call() {
        let server = Server::start();
        let failed = server.ask(Request::of(Panics), &Monitor::default());
        assert!(failed.is_error && failed.text.as_str().contains("a bug in speedread"));
        let next = server.ask(request("read", json!({"targets": "a.py"})), &Monitor::default());
        assert!(!next.is_error && next.text.as_str().contains("still_here"));
    }

    #[test]
    fn a_call_that_cannot_wait_says_so_and_indexing_goes_on() {
        for (tool, arguments) in [
            ("map", json!({})),
            ("map", json!({"view": "ranked"})),
            ("map", json!({"view": "files", "query": "still here"})),
            ("context", json!({"question": "still here"})),
        ] {
            let (server, late) =
                (Server::start(), Monitor::default().waiting_at_most(Duration::ZERO));
            let ask = |monitor: &Monitor| server.ask(request(tool, arguments.clone()), monitor);
            let early = ask(&late);
            let text = early.text.as_str();
            assert!(!early.is_error && text.contains("0 of 1 file"), "{arguments}: {text}");

            // A late call indexes nothing, so only the background can complete these.
            let began = Instant::now();
            while ask(&late).text.as_str().contains("0 of 1 file") {
                assert!(began.elapsed() < Duration::from_secs(60), "indexing stopped");
                std::thread::sleep(Duration::from_millis(20));
            }
            assert_eq!(ask(&late).text.as_str(), ask(&Monitor::default()).text.as_str());
        }
    }

    #[test]
    fn a_late_call_parses_nothing_that_indexing_has_not_reached() {
        let server = Server::start();
        server.ask(request("map", json!({})), &Monitor::default());
        std::fs::write(server.folder.path().join("b.py"), "def still_here(b): pass\n").unwrap();
        let late = Monitor::default().waiting_at_most(Duration::ZERO);
        let early = server.ask(request("context", json!({"question": "`still_here`"})), &late);
        assert!(early.text.as_str().contains("a.py"), "{}", early.text.as_str());
        assert_eq!(late.parsed(), 0);
    }
}
