//! The order of work in a build and in a refresh, and what each does when something is in the way.

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use graphify_store::{DATABASE, OutDir, Records, Replacement, State, Store};
use tracing::info_span;

use crate::analysis::{communities, summary};
use crate::installed::Recheck;
use crate::scan::source::Tree;
use crate::scan::survey::Survey;
use crate::scan::unread::Unread;
use crate::scan::walk::{Caching, Entry, Listing, walk};
use crate::siblings::links::{self, Links};
use crate::update::Updater;
use crate::update::suspects::Suspects;
use crate::upkeep::age::{self, head_commit};
use crate::workers::Workers;
use crate::{
    BuildOptions, Built, Error, FINGERPRINT, Index, OUT_DIR, Phase, Refresh, RefreshLimits, Result, Revision,
    Staleness, Trial, Update, export,
};

/// An update in place is held in memory until it commits, so a larger one is made in a new file.
const MAX_FILES_IN_PLACE: usize = 2_000;

/// A deadline is looked at between files, and one larger than this can take seconds.
const MAX_BYTES_AGAINST_DEADLINE: u64 = 1 << 20;

/// How long a refresh without a deadline waits for another process to replace a database that cannot be read.
const REPLACEMENT_WAIT: Duration = Duration::from_secs(600);

/// When the edits that a refresh takes in are reported.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reporting {
    Now,
    Later,
}

pub(crate) fn build(index: &Index, options: &BuildOptions) -> Result<Built> {
    let _span = info_span!("build").entered();
    let _lock = index.out_dir()?.lock(options.lock_wait)?;
    let job = Job::start(index, options)?;
    let mut notices = Vec::new();
    let mut built = if options.full {
        job.replace(None, &mut notices)?
    } else {
        match job.build_on_own_graph(&mut notices) {
            Err(Error::NoGraph) => job.build_on_seed(&mut notices)?,
            Err(Error::Unusable(why)) => {
                notices.push(format!("{OUT_DIR}/{DATABASE} could not be used ({why}), so it was built again."));
                job.build_on_seed(&mut notices)?
            }
            built => built?,
        }
    };
    if let Some(links) = &job.links {
        notices.extend(links.notices.iter().cloned());
        index.drop_old_sets(&job.out);
    }
    built.notices = notices;
    Ok(built)
}

pub(crate) fn refresh(index: &Index, limits: RefreshLimits, reporting: Reporting) -> Result<Refresh> {
    let _span = info_span!("refresh").entered();
    index.swap_unread(None);
    let opened = Store::open(&index.out_dir()?).and_then(|store| Ok((store.state()?, store)));
    let (readable, damage) = match opened {
        Err(Error::Unusable(why)) => (None, Some(why)),
        opened => (Some(opened?), None),
    };
    let options = BuildOptions { skip_exports: true, deadline: limits.deadline, ..BuildOptions::default() };
    let refreshed = Job::start(index, &options).and_then(|job| {
        index.swap_unread(Some(Arc::clone(&job.unread)));
        let Some((state, store)) = readable else { return job.rebuild(limits, job.time_left()) };
        match job.refresh(store, &state, limits, reporting) {
            Err(Error::Unusable(_)) => job.rebuild(limits, Duration::ZERO),
            refreshed => refreshed,
        }
    });
    let staleness = match refreshed {
        Ok(Refresh::Stale(staleness)) => staleness,
        Err(Error::Busy) => Staleness::Busy,
        Err(Error::Stopped) => Staleness::OutOfTime,
        Err(error @ (Error::NoGraph | Error::Unusable(_))) => return Err(error),
        Err(error) => Staleness::Failed(error.to_string()),
        fresh => return fresh,
    };
    match damage {
        Some(why) => Err(Error::Unusable(format!("{why}; {staleness}"))),
        None => Ok(Refresh::Stale(staleness)),
    }
}

/// A tree that has been walked, and the means to bring its index up to date.
struct Job<'a> {
    root: &'a Path,
    trial: Option<Trial>,
    options: &'a BuildOptions<'a>,
    out: OutDir,
    tree: Tree,
    workers: Workers,
    entries: Vec<Entry>,
    unread: Arc<Unread>,
    /// For a set of repos.
    links: Option<Links>,
}

impl<'a> Job<'a> {
    fn start(index: &'a Index, options: &'a BuildOptions) -> Result<Self> {
        options.checkpoint(Phase::Scanning, 0, 0)?;
        let (root, workers) = (index.root(), Workers::new(options.threads)?);
        let tree = index.tree()?;
        let listing = walk(root, &tree, &workers, Caching::Keep)?;
        let links = links::read(&tree, &listing);
        let Listing { entries, unread } = listing;
        Ok(Self {
            root,
            trial: index.trial,
            options,
            out: index.out_dir()?,
            tree,
            workers,
            entries,
            unread: unread.into(),
            links,
        })
    }

    fn build_on_own_graph(&self, notices: &mut Vec<String>) -> Result<Built> {
        let (mut store, mut state) = self.open_trusted(&self.out)?;
        let survey = self.survey(&store)?;
        if survey.differences() > MAX_FILES_IN_PLACE {
            let mostly_kept = survey.differences() < survey.unchanged.len();
            return self.replace(mostly_kept.then_some(&store), notices);
        }

        let commit = head_commit(self.root);
        let exports_behind = !self.options.skip_exports
            && (state.exports.contains(&None)
                || state.exports != export::stamps(&self.out)?
                || age::exports_have_expired(&self.out)?);
        if survey.differences() == 0
            && !state.summary.changed_since_build
            && state.summary.commit == commit
            && state.summary.unread == self.unread.by_extension()
            && !exports_behind
        {
            self.restamp(&store, &survey);
            return Ok(Built {
                summary: state.summary,
                update: Update::default(),
                full_rebuild: false,
                notices: Vec::new(),
            });
        }

        store.begin()?;
        let update = self.update(&mut store, &survey, &mut state, false)?;
        self.finish(&store, &mut state, commit, notices)?;
        match store.commit(&self.out) {
            // A slow reader keeps a commit waiting, but not a rename.
            Err(Error::Busy) => {
                drop(store);
                self.replace(Some(&Store::open(&self.out)?), notices)
            }
            committed => {
                committed.map(|()| Built { summary: state.summary, update, full_rebuild: false, notices: Vec::new() })
            }
        }
    }

    /// A seed only saves time, so one that cannot be used is passed over.
    fn build_on_seed(&self, notices: &mut Vec<String>) -> Result<Built> {
        let seed = self.options.seed.and_then(|seed| self.open_trusted(&seed.out_dir().ok()?).ok());
        let Some((seed, _)) = seed else { return self.replace(None, notices) };
        match self.replace(Some(&seed), notices) {
            Err(Error::Unusable(_) | Error::Busy) => self.replace(None, notices),
            built => built,
        }
    }

    /// Builds a new database, from a copy of `original` or from nothing.
    fn replace(&self, original: Option<&Store>, notices: &mut Vec<String>) -> Result<Built> {
        let (replacement, mut store, mut state) = Replacement::begin(&self.out, original, &self.fingerprint())?;
        let survey = self.survey(&store)?;
        let update = self.update(&mut store, &survey, &mut state, original.is_none())?;
        self.finish(&store, &mut state, head_commit(self.root), notices)?;
        info_span!("publish").in_scope(|| replacement.publish(store, &self.out))?;
        Ok(Built { summary: state.summary, update, full_rebuild: original.is_none(), notices: Vec::new() })
    }

    /// Replaces a database that cannot be built upon, for a query.
    fn rebuild(&self, limits: RefreshLimits, lock_wait: Duration) -> Result<Refresh> {
        if self.entries.len() > limits.max_files {
            return Ok(Refresh::Stale(Staleness::TooLarge { files: self.entries.len() }));
        }
        self.check_sizes(&self.entries)?;
        let _lock = self.out.lock(lock_wait)?;
        // The writer that held the lock may have done this already.
        let is_current = |(store, _): (Store, State)| Ok::<_, Error>(self.survey(&store)?.differences() == 0);
        if self.open_trusted(&self.out).and_then(is_current).unwrap_or(false) {
            return Ok(Refresh::Unchanged);
        }
        Ok(Refresh::Updated(self.replace(None, &mut Vec::new())?.update))
    }

    fn time_left(&self) -> Duration {
        self.options.deadline.map_or(REPLACEMENT_WAIT, |deadline| deadline.saturating_duration_since(Instant::now()))
    }

    /// Takes the lock only if there is something to write, so that queries do not get in each other's way.
    fn refresh(&self, store: Store, state: &State, limits: RefreshLimits, reporting: Reporting) -> Result<Refresh> {
        let owes_report = |state: &State| reporting == Reporting::Now && state.unreported_since.is_some();
        if self.distrust(&store, state).is_some() {
            // Making a folder read-only shows in the seal, and then the graph that is there has to do.
            let is_read_only = matches!(self.out.lock(Duration::ZERO), Err(Error::Io { .. }));
            if !(is_read_only && state.is_made_by(&self.fingerprint())) {
                return self.rebuild(limits, Duration::ZERO);
            }
        }

        let records = store.records()?;
        let survey = self.survey_of(&store, &records)?;
        if survey.pending.len() > limits.max_files || survey.removed.len() > MAX_FILES_IN_PLACE {
            return Ok(Refresh::Stale(Staleness::TooLarge { files: survey.differences() }));
        }
        self.check_sizes(survey.pending.iter().map(|file| file.entry))?;
        if survey.differences() == 0 && !survey.has_new_stamps() && !owes_report(state) {
            return Ok(Refresh::Unchanged);
        }
        let _lock = match self.out.lock(Duration::ZERO) {
            Err(_) if survey.differences() == 0 => return Ok(Refresh::Unchanged),
            lock => lock?,
        };

        // Another writer may have come and gone before the lock was ours.
        drop(store);
        let (mut store, mut state) = self.open_trusted(&self.out)?;
        let latest = store.records()?;
        let is_current = latest == records && survey.outdated_reads().is_empty();
        let survey = if is_current { survey } else { self.survey_of(&store, &latest)? };
        Ok(if survey.differences() == 0 && !owes_report(&state) {
            self.restamp(&store, &survey);
            Refresh::Unchanged
        } else {
            store.begin()?;
            let mut update = self.update(&mut store, &survey, &mut state, false)?;
            update.since = state.unreported_since.map_or(update.since, Revision);
            state.unreported_since = (reporting == Reporting::Later).then_some(update.since.0);
            state.summary.changed_since_build = true;
            store.set_state(&state)?;
            store.commit(&self.out)?;
            Refresh::Updated(update)
        })
    }

    fn check_sizes<'e>(&self, to_parse: impl IntoIterator<Item = &'e Entry>) -> Result<()> {
        let is_large = |entry: &Entry| entry.bytes > MAX_BYTES_AGAINST_DEADLINE;
        if self.options.deadline.is_some() && to_parse.into_iter().any(is_large) { Err(Error::Stopped) } else { Ok(()) }
    }

    fn survey(&self, store: &Store) -> Result<Survey<'_>> {
        self.survey_of(store, &store.records()?)
    }

    fn survey_of(&self, store: &Store, records: &Records) -> Result<Survey<'_>> {
        let survey = Survey::take(&self.entries, records, &self.tree, &self.workers, self.options)?;
        let relinked = match &self.links {
            Some(links) => links.repos.stale_reads(&store.repo_set()?.unwrap_or_default()),
            None => Vec::new(),
        };
        Ok(Survey { installed: Recheck::take(store, &self.tree)?, relinked, ..survey })
    }

    fn update(&self, store: &mut Store, survey: &Survey, state: &mut State, first_load: bool) -> Result<Update> {
        survey.store_stamps(store)?;
        if survey.differences() == 0 && !first_load {
            return Ok(Update::default());
        }
        if let Some(links) = &self.links {
            store.set_repo_set(&links.repos)?;
        }
        let mut suspects = Suspects::open(&self.out)?;
        if let Some(trial) = self.trial {
            suspects.try_each(survey, self.root, trial, self.options)?;
        }
        let updater = Updater::new(store, &self.tree, first_load, &self.workers, &suspects, self.options);
        let update = updater.apply(survey, &self.tree, &mut state.summary.links)?;
        suspects.acquit(survey);
        info_span!("summary").in_scope(|| summary::recompute(store, &mut state.summary))?;
        Ok(update)
    }

    /// The part of a build that a refresh leaves out.
    fn finish(
        &self,
        store: &Store,
        state: &mut State,
        commit: Option<String>,
        notices: &mut Vec<String>,
    ) -> Result<()> {
        self.options.checkpoint(Phase::Clustering, 0, 0)?;
        let summary = &mut state.summary;
        summary.communities = info_span!("communities").in_scope(|| communities::detect(store))?;
        summary.unread = self.unread.by_extension();
        summary.commit = commit;
        summary.changed_since_build = false;
        summary.built_at = age::now();
        summary.links.ambiguous = 0;
        state.exports = [None; 2];
        state.unreported_since = None;
        if !self.options.skip_exports {
            let _span = info_span!("export").entered();
            export::write(store, &self.out, summary, self.options, notices)?;
            state.exports = export::stamps(&self.out)?;
        }
        store.set_built_summary(&state.summary)?;
        store.set_state(state)
    }

    /// Stores new stamps if it can. They only save hashing those files again.
    fn restamp(&self, store: &Store, survey: &Survey) {
        if survey.has_new_stamps() {
            let _ = store.begin().and_then(|()| survey.store_stamps(store)).and_then(|()| store.commit(&self.out));
        }
    }

    /// What decides a graph besides its files: the driver, and the folder's name if that is a package's.
    fn fingerprint(&self) -> String {
        format!("{FINGERPRINT}{}", self.tree.package_name())
    }

    /// Opens a database whose facts can be built upon.
    fn open_trusted(&self, out: &OutDir) -> Result<(Store, State)> {
        let store = Store::open(out)?;
        let state = store.state()?;
        self.distrust(&store, &state).map_or(Ok((store, state)), |why| Err(Error::Unusable(why.into())))
    }

    /// Why the stored facts cannot be built upon, though the graph can be read.
    fn distrust(&self, store: &Store, state: &State) -> Option<&'static str> {
        if state.is_made_by(&self.fingerprint()) {
            (!store.is_as_sealed()).then_some("it was copied or touched after it was made")
        } else if self.tree.package_name().is_empty() {
            Some("it was made by another version of graphify")
        } else {
            Some("it was made by another version of graphify, or for a package of another name")
        }
    }
}
