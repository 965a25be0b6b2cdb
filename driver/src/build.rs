//! A build from its start to its reply: the graph, then a model's summaries if they were asked for.

use anyhow::Result;
use graphify_api::{Answer, BuildRequest, Reply};
use graphify_index::{BuildOptions, Index};
use graphify_query::{Viewpoint, summarize};
use graphify_search::{Endpoint, write_orientation};

pub fn build(index: &Index, request: &BuildRequest, viewpoint: &Viewpoint, options: &BuildOptions) -> Result<Reply> {
    let endpoint = request.deep.then(Endpoint::from_environment).transpose()?;
    let mut reply = summarize(index.build(&BuildOptions { full: !request.update, ..*options })?, viewpoint);
    crate::boundary::drop_failure(index)?;
    let deep = endpoint
        .map(|endpoint| if request.dry_run { endpoint.estimate(index) } else { endpoint.describe(index, options) });
    // A deep build that ends early has stored summaries too.
    let exported = if options.skip_exports { Ok(Vec::new()) } else { write_orientation(index) };
    if let (Some((report, notices)), Answer::Build(summary)) = (deep.transpose()?, &mut reply.answer) {
        summary.deep = Some(report);
        reply.notices.extend(notices);
    }
    reply.notices.extend(exported?);
    Ok(reply)
}
