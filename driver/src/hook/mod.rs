//! `hook`: answers one event of a coding agent with an orientation or a pack of pointers.
//!
//! The agent waits for it, and shows its complaints to the user. So it ends within a second, starts no build, and on
//! any failure prints nothing and exits with 0.

mod event;
mod memory;

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::mpsc::{self, Sender};
use std::time::{Duration, Instant};
use std::{env, io, panic, thread};

use graphify_api::boundary::Pack;
use graphify_api::push::{self, Told};
use graphify_api::{Answer, Definition, ImpactRequest, RepoPath};
use graphify_index::{Index, OUT_DIR, RefreshLimits, Revision};
use graphify_query::{Query, Viewpoint};

use crate::boundary::{self, Folder};
use crate::{STACK_BYTES, cli, trial};
pub use event::Agent;
use event::{Event, Moment};
pub use memory::FILE;
use memory::Memory;

const TIME: Duration = Duration::from_millis(900);
/// When the search for what an edit broke is given up, so that the rest can still be told.
const WORK_TIME: Duration = Duration::from_millis(800);
/// With its quotes escaped and the JSON around it, this much text is under 2 KB.
const TEXT_BYTES: usize = 1600;

/// `repo` is the directory that the user named, if any.
pub fn run(agent: Agent, repo: Option<PathBuf>) -> ExitCode {
    let begun = Instant::now();
    panic::set_hook(Box::new(|_| {}));
    let (sender, replies) = mpsc::channel();
    detach(move || {
        // One value is enough: not every agent closes the pipe after it.
        let input = serde_json::Deserializer::from_reader(io::stdin().lock()).into_iter().next()?.ok()?;
        let event = Event::read(agent, &input)?;
        let text = answer(&event, repo, begun + WORK_TIME)?;
        sender.send(event.reply(&text)).ok()
    });
    if let Ok(reply) = replies.recv_timeout(TIME) {
        let _ = cli::print(&format!("{reply}\n"));
    }
    ExitCode::SUCCESS
}

/// Work that is not done in time ends with the process, which an index survives.
fn detach(work: impl FnOnce() -> Option<()> + Send + 'static) {
    let _ = thread::Builder::new().stack_size(STACK_BYTES).spawn(work);
}

fn answer(event: &Event, repo: Option<PathBuf>, deadline: Instant) -> Option<String> {
    let directory = event.directory.clone().or_else(|| env::current_dir().ok())?.canonicalize().ok()?;
    let edited = event.file.as_ref().and_then(|file| graph_above(&directory.join(file)));
    let index = trial::index(&repo.or(edited).or_else(|| graph_above(&directory))?).ok()?;
    let mut memory = Memory::open(index.root(), &event.session).ok()?;
    let (session, root) = (&mut memory.session, RepoPath::root());
    if event.has_forgotten {
        (session.is_oriented, session.told) = (false, Told::default());
    }

    // Edits count from the first event of a session, whichever that is.
    let known = session.told.revision(&root);
    let since = known.or_else(|| Some(index.open().ok()?.revision().ok()?.0))?;
    let text = if event.moment == Moment::SessionStart {
        session.told.news(&[(&root, Pack { revision: since, ..Pack::default() })], 0);
        let graph = boundary::state(&Folder::at(index.root().to_owned()), &root).graph;
        let is_news = !std::mem::replace(&mut session.is_oriented, true);
        is_news.then(|| push::orientation(&[(root, graph)], TEXT_BYTES))
    } else {
        // Pointers must open from where the agent is.
        let way = index.root().strip_prefix(&directory).unwrap_or(index.root()).to_string_lossy();
        let viewpoint = Viewpoint::new(if way.is_empty() { "." } else { &way }, index.root());
        let (words, is_edit) = (event.prompt.as_deref().and_then(push::subject), event.moment == Moment::AfterEdit);
        let (sender, packs) = mpsc::channel();
        let index = index.clone();
        detach(move || gather(&index, &viewpoint, words.as_deref(), is_edit, Revision(since), deadline, &sender));
        let in_time =
            std::iter::from_fn(|| packs.recv_timeout(deadline.saturating_duration_since(Instant::now())).ok());
        let pack = in_time.last().unwrap_or(Pack { revision: since, ..Pack::default() });
        session.told.news(&[(&root, pack)], TEXT_BYTES)
    };
    memory.save().ok()?;
    text
}

/// The nearest directory with a graph, within the checkout that holds `path`.
fn graph_above(path: &Path) -> Option<PathBuf> {
    let has_graph = |directory: &&Path| directory.join(OUT_DIR).is_dir();
    let nearest = path.ancestors().find(|directory| has_graph(directory) || directory.join(".git").exists());
    nearest.filter(has_graph).map(Path::to_owned)
}

/// Sends the pack, and after an edit sends it again with what is broken, which takes longer to find.
fn gather(
    index: &Index,
    viewpoint: &Viewpoint,
    words: Option<&str>,
    is_edit: bool,
    since: Revision,
    deadline: Instant,
    packs: &Sender<Pack>,
) -> Option<()> {
    let query =
        || Query::open(index, viewpoint, RefreshLimits { deadline: Some(deadline), ..RefreshLimits::default() });
    let pack = query().ok()?.pack(index, words, Some(since), deadline).ok()??;
    packs.send(pack.clone()).ok().filter(|()| is_edit)?;
    let request = ImpactRequest { depth: Some(1), limit: Some(50), ..ImpactRequest::default() };
    let Answer::Impact(impact) = query().ok()?.impact(&request, index.root()).ok()?.answer else { return None };
    let broken = impact.broken?.into_iter();
    let broken = broken.map(|row| Definition { symbol: format!("{} -> {}", row.symbol, row.missing), at: row.site });
    packs.send(Pack { broken: broken.collect(), ..pack }).ok()
}
