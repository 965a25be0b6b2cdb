//! What the layout promises. These read the layout itself, since text cannot be read back from pixels.

use super::*;
use crate::TEXT_BUDGETS;
use crate::geometry::{Rect, trace};

fn path(nodes: usize, mut text: impl FnMut(usize) -> String) -> Diagram {
    Diagram {
        title: text(0),
        nodes: (0..nodes).map(|i| Node { name: text(i), file: text(i) }).collect(),
        hops: (1..nodes)
            .map(|i| Hop { relation: text(i), confidence: text(i), through: None, reversed: i % 3 == 0 })
            .collect(),
    }
}

fn numbered(nodes: usize) -> Diagram {
    path(nodes, |i| format!("step{}", i + 1))
}

fn lay_out(diagram: &Diagram) -> Layout {
    Layout::new(diagram, &Font::embedded().unwrap(), TEXT_BUDGETS[0])
}

/// The lines of a name in a full row.
fn name_lines(name: &str) -> Vec<String> {
    let mut diagram = numbered(5);
    diagram.nodes[0].name = name.into();
    lay_out(&diagram).stops.remove(0).name.lines
}

#[test]
fn labels_stay_inside_the_picture_and_clear_of_everything_else() {
    let mut rng = fastrand::Rng::with_seed(1);
    let alphabet: Vec<char> = "abcdefgXYZ__..::/ <>é\u{301}中\n".chars().collect();
    for round in 0..80 {
        let longest = [3, 30, 90, 900][round / 20];
        let text = |_| (0..rng.usize(..longest)).map(|_| alphabet[rng.usize(..alphabet.len())]).collect();
        let layout = lay_out(&path(round % 20 + 1, text));
        let boxes: Vec<Rect> = layout.labels().filter(|label| label.width() > 0.0).map(Label::bounds).collect();
        let lines: Vec<Point> = layout.links.iter().flat_map(|link| trace(&link.route)).step_by(4).collect();
        for (index, area) in boxes.iter().enumerate() {
            assert!(area.left >= 0.0 && area.right <= layout.width, "round {round}: {area:?}");
            assert!(area.top >= 0.0 && area.bottom <= layout.height, "round {round}: {area:?}");
            assert!(!boxes[..index].iter().any(|other| area.overlaps(*other)), "round {round}: {area:?} on a label");
            assert!(!lines.iter().any(|&at| area.overlaps(Rect::around(at, 4.0))), "round {round}: {area:?} on a line");
        }
        for stop in &layout.stops {
            let on_orb = boxes.iter().filter(|area| area.overlaps(Rect::around(stop.centre, ORB_RADIUS)));
            assert_eq!(on_orb.count(), 1, "round {round}: only its number is on an orb");
        }
    }
}

#[test]
fn fourteen_long_names_and_files_are_shown_whole() {
    let diagram = path(14, |i| format!("{}Worker{i}::run", "scheduler::multi_thread::".repeat(5)));
    let layout = lay_out(&diagram);
    assert_eq!(layout.stops.len(), 14);
    for (stop, node) in layout.stops.iter().zip(&diagram.nodes) {
        assert_eq!(stop.name.lines.concat(), node.name);
        assert_eq!(stop.file.lines.concat(), node.file);
    }
    assert_eq!(layout.footer.lines, ["14 nodes · 13 hops"]);
}

#[test]
fn each_hop_shows_its_relation_and_confidence() {
    let mut diagram = numbered(6);
    diagram.hops[4] = Hop { relation: "overridden_by".into(), confidence: "AMBIGUOUS".into(), ..Hop::default() };
    diagram.hops[0].through = Some("http".into());
    let links = lay_out(&diagram).links;
    let relations: Vec<_> = links.iter().map(|link| link.relation.lines.join("|")).collect();
    assert_eq!(relations, ["via http", "step3", "step4", "step5", "overridden_by"]);
    assert_eq!(links[4].confidence.lines, ["AMBIGUOUS"]);
    assert_eq!(lay_out(&diagram).footer.lines, ["6 nodes · 5 hops · 1 dotted hop guessed from a name alone"]);
}

#[test]
fn names_break_between_their_parts() {
    assert_eq!(name_lines("SessionInterface.save_session"), ["SessionInterface.save_session"]);
    assert_eq!(
        name_lines("SecureCookieSessionInterface.save_the_session"),
        ["SecureCookieSessionInterface.", "save_the_session"]
    );
    assert_eq!(
        name_lines("tokio::runtime::multi_thread::schedulers::Handle"),
        ["tokio::runtime::multi_thread::", "schedulers::Handle"]
    );
    assert_eq!(
        name_lines("AbstractTransactionalSingletonProxyFactoryBean"),
        ["AbstractTransactionalSingletonProxy", "FactoryBean"]
    );
    assert_eq!(
        name_lines("packages/server/src/runtime/worker.test.tsx:570"),
        ["packages/server/src/runtime/", "worker.test.tsx:570"]
    );
    assert_eq!(name_lines(&"x".repeat(42)), ["x".repeat(41), "x".into()]);
}

#[test]
fn characters_that_cannot_be_seen_are_spelled_out() {
    assert_eq!(name_lines("a\n\0中\u{202e}"), [r"a\n\u{0}\u{4e2d}\u{202e}"]);
    assert_eq!(name_lines("Größe.имя<'a, \"b\">"), ["Größe.имя<'a, \"b\">"]);
}

#[test]
fn a_combining_accent_stays_with_its_letter() {
    assert_eq!(name_lines(&"e\u{301}".repeat(42)), ["e\u{301}".repeat(41), "e\u{301}".into()]);
}

#[test]
fn a_name_past_the_limit_keeps_both_ends_and_the_footer_says_so() {
    let mut diagram = numbered(2);
    diagram.nodes[0].name = format!("first{}last", "x".repeat(MAX_NAME - 8));
    diagram.nodes[1].name = "y".repeat(MAX_NAME);
    let layout = lay_out(&diagram);
    let name = layout.stops[0].name.lines.concat();
    assert!(name.starts_with("firstx") && name.contains("x…x") && name.ends_with("xlast"), "{name}");
    assert_eq!(layout.stops[1].name.lines.concat(), diagram.nodes[1].name);
    assert_eq!(layout.footer.lines, ["2 nodes · 1 hop · … marks text too long to show"]);
}

#[test]
fn rows_of_five_zig_zag_in_alternate_directions() {
    let layout = lay_out(&numbered(14));
    let mut stops: Vec<_> = layout.stops.iter().collect();
    stops.sort_by_key(|stop| (stop.centre.y as u32, stop.centre.x as u32));
    let bands: Vec<Vec<_>> = (stops.chunk_by(|a, b| a.centre.y == b.centre.y))
        .map(|band| band.iter().map(|stop| stop.name.lines.concat().replace("step", "")).collect())
        .collect();
    let bands: Vec<_> = bands.iter().map(|band| band.join(" ")).collect();
    assert_eq!(bands, ["1 3 5", "2 4", "10 8 6", "9 7", "11 13", "12 14"]);
}

#[test]
fn an_arrow_ends_at_the_next_node_unless_reversed() {
    for reversed in [false, true] {
        let mut diagram = numbered(14);
        diagram.hops.iter_mut().for_each(|hop| hop.reversed = reversed);
        let layout = lay_out(&diagram);
        for (link, [earlier, later]) in layout.links.iter().zip(layout.stops.array_windows()) {
            let (tail, tip) = if reversed { (later, earlier) } else { (earlier, later) };
            assert!((link.route.first().unwrap().distance(tail.centre) - CLEARANCE).abs() < 0.01);
            assert!((link.route.last().unwrap().distance(tip.centre) - CLEARANCE).abs() < 0.01);
        }
    }
}

#[test]
fn the_footer_accounts_for_every_node() {
    for (nodes, footer) in [
        (1, "1 node · 0 hops"),
        (14, "14 nodes · 13 hops"),
        (15, "15 nodes · 14 hops · 1 more node not shown, ending at step15"),
        (20, "20 nodes · 19 hops · 6 more nodes not shown, ending at step20"),
    ] {
        let layout = lay_out(&numbered(nodes));
        assert_eq!(layout.footer.lines, [footer]);
        assert_eq!(layout.stops.len(), nodes.min(14));
        assert_eq!(layout.remainder.is_some(), nodes > 14);
    }
}
