//! The replies to `check` and `forget` as text.

use graphify_api::{Check, Forgotten, List};

use super::{Page, counted, cut_from};

pub fn check(page: &mut Page, check: &Check) {
    page.line(if check.drift { "The graph is behind the files." } else { "The graph matches the files." });
    let commits = check.commits_behind.map(|count| counted(count as usize, "commit", "commits"));
    let behind = commits.map(|commits| format!(", {commits} behind HEAD")).unwrap_or_default();
    page.line(format!("Built {} ago{behind}.", span(check.age_secs as usize)));
    if check.exports_old {
        page.line("The exports are more than 7 days or 20 commits old. `graphify-driver build` renews them.");
    } else if check.exports_behind {
        page.line("The exports are behind the graph. `graphify-driver build` renews them.");
    }
    for (title, list, paths) in [
        ("Added", List::Added, &check.added),
        ("Changed", List::Changed, &check.changed),
        ("Removed", List::Removed, &check.removed),
    ] {
        page.section(title, paths, cut_from(&check.omitted, list), path);
    }
}

pub fn forgotten(page: &mut Page, reply: &Forgotten) {
    page.line(if reply.forgotten { "The graph is forgotten." } else { "There was no graph to forget." });
    page.section("Removed", &reply.removed, None, path);
    page.section("Kept, since no build can make them again", &reply.kept, cut_from(&reply.omitted, List::Kept), path);
}

fn path(page: &mut Page, path: &impl AsRef<str>) {
    page.line(format!("  {}", path.as_ref()));
}

fn span(seconds: usize) -> String {
    match seconds {
        0..60 => counted(seconds, "second", "seconds"),
        60..3_600 => counted(seconds / 60, "minute", "minutes"),
        3_600..86_400 => counted(seconds / 3_600, "hour", "hours"),
        _ => counted(seconds / 86_400, "day", "days"),
    }
}
