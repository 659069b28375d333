//! Lays out what the commands that tend the store have done: one line, or one row.

use serde_json::{Value, json};

use super::text::{counted, harmless};
use super::{Answer, Budget, Fitted, Outcome, Rows};
use crate::index::{Collected, Coverage, Exported, Imported, Verified};

pub(crate) struct Report {
    line: String,
    row: Value,
}

impl Report {
    pub(crate) fn indexed(coverage: &Coverage) -> Self {
        let &Coverage { files, parsed, reused, skipped, .. } = coverage;
        let why = if skipped > 0 { " (binary, over 1 MiB or unreadable)" } else { "" };
        Self {
            line: format!(
                "{}: {parsed} parsed, {reused} reused, {skipped} skipped{why}",
                count(files, "file")
            ),
            row: json!({"files": files, "parsed": parsed, "reused": reused, "skipped": skipped}),
        }
    }

    pub(crate) fn exported(path: &str, exported: &Exported) -> Self {
        let &Exported { files, entries, bytes, checksum } = exported;
        let checksum = checksum.to_string();
        Self {
            line: format!(
                "wrote {}: {} for {}, {}",
                harmless(path),
                count(entries, "entry"),
                count(files, "file"),
                size(bytes)
            ),
            row: json!({"path": path, "files": files, "entries": entries, "bytes": bytes, "checksum": checksum}),
        }
    }

    pub(crate) fn imported(imported: &Imported) -> Self {
        let &Imported { entries, added, files, missing, outdated } = imported;
        let why = match outdated {
            0 => String::new(),
            _ => format!(
                "; the facts of {outdated} are from another version or file type, and will be recomputed"
            ),
        };
        Self {
            line: format!(
                "added {added} of {}; {missing} of {} left to index{why}",
                count(entries, "entry"),
                count(files, "file")
            ),
            row: json!({"entries": entries, "added": added, "files": files, "missing": missing, "outdated": outdated}),
        }
    }

    pub(crate) fn collected(collected: &Collected) -> Self {
        let &Collected { kept, dropped, bytes_before: before, bytes_after: after } = collected;
        Self {
            line: format!(
                "dropped {}, kept {kept}; the store went from {} to {}",
                count(dropped, "entry"),
                size(before),
                size(after)
            ),
            row: json!({"dropped": dropped, "kept": kept, "bytes_before": before, "bytes_after": after}),
        }
    }

    pub(crate) fn verified(verified: &Verified) -> Self {
        let &Verified { checked, wrong, dropped, damaged, .. } = verified;
        let findings = [
            (wrong, format!("replaced {}", count(wrong, "false entry"))),
            (damaged, format!("discarded {}", count(damaged, "damaged part"))),
            (
                dropped,
                format!(
                    "dropped {} that these files cannot vouch for",
                    count(dropped, "imported entry")
                ),
            ),
        ];
        let findings: Vec<_> =
            findings.into_iter().filter(|(count, _)| *count > 0).map(|(_, text)| text).collect();
        let findings =
            if findings.is_empty() { "the store is sound".to_owned() } else { findings.join("; ") };
        Self {
            line: format!("recomputed {}: {findings}", count(checked, "entry")),
            row: json!({"checked": checked, "wrong": wrong, "damaged": damaged, "dropped": dropped}),
        }
    }
}

impl Answer for Report {
    fn text(&self, budget: Budget) -> String {
        Fitted::message(&self.line, budget).as_str().to_owned()
    }

    fn rows(&self, _: Budget) -> Rows {
        let mut rows = Rows::default();
        rows.push(&self.row);
        rows
    }

    fn outcome(&self) -> Outcome {
        Outcome::Answered
    }
}

fn count(count: u64, noun: &str) -> String {
    counted(count as usize, noun)
}

fn size(bytes: u64) -> String {
    match bytes {
        ..1_000_000 => format!("{} kB", bytes.div_ceil(1000)),
        _ => format!("{:.1} MB", bytes as f64 / 1e6),
    }
}
