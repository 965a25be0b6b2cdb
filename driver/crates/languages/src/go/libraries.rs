//! The methods that a library may call, through an interface that cannot be seen or by reflection.
//!
//! No type says which interfaces it satisfies. The standard library's are known by their methods' names. For another
//! module to call a method, a value of its type must reach that module: as an argument, in a field, or as one of its
//! types, as in `var _ sarama.Handler = (*Consumer)(nil)`.

use super::lookup::{Layer, Levels};
use super::packages::all_published;
use super::vocabulary::{HANDED_OUT, MAKERS};
use graphify_facts::{Expr, Flags, Name, Space};
use graphify_resolve::{Ask, Decl, Evaluator, Term, Ty};

/// How many places that hand out a value are examined. With more, one of the rest may be a library.
const MAX_PLACES: usize = 512;

/// The methods of the standard library's interfaces, in alphabetical order.
#[rustfmt::skip]
const STANDARD_METHODS: &[&str] = &[
    "Accept", "Addr", "AppendBinary", "AppendText", "As", "At", "Begin", "BeginTx", "BlockSize", "Bounds",
    "CheckNamedValue", "Close", "ColorModel", "Columns", "Commit", "Connect", "Cookies", "Deadline", "Done", "Driver",
    "Enabled", "Err", "Error", "Exec", "ExecContext", "Flush", "Format", "Get", "Glob", "GoString", "GobDecode",
    "GobEncode", "Handle", "Header", "Hijack", "Import", "Info", "Is", "IsBoolFlag", "IsDir", "IsZero", "LastInsertId",
    "Len", "Less", "LocalAddr", "Lock", "LogValue", "MarshalBinary", "MarshalJSON", "MarshalText", "MarshalXML",
    "MarshalXMLAttr", "ModTime", "Mode", "Name", "Network", "Next", "NumInput", "Open", "OpenConnector", "Ping", "Pop",
    "Prepare", "PrepareContext", "Public", "Push", "Query", "QueryContext", "Read", "ReadAt", "ReadByte", "ReadDir",
    "ReadFile", "ReadFrom", "ReadRune", "Readdir", "RemoteAddr", "Reset", "ResetSession", "Rollback", "RoundTrip",
    "RowsAffected", "Scan", "Seed", "Seek", "ServeHTTP", "Set", "SetCookies", "SetDeadline", "SetReadDeadline",
    "SetWriteDeadline", "Sign", "Size", "Start", "Stat", "String", "Sub", "Sum", "Swap", "Sys", "Temporary", "Timeout",
    "Token", "Type", "Unlock", "UnmarshalBinary", "UnmarshalJSON", "UnmarshalText", "UnmarshalXML", "UnmarshalXMLAttr",
    "UnreadByte", "UnreadRune", "Unwrap", "Value", "Visit", "WithAttrs", "WithGroup", "Write", "WriteAt", "WriteByte",
    "WriteHeader", "WriteString", "WriteTo",
];

pub fn may_call<'a>(ev: &Evaluator<'a>, method: Decl<'a>) -> bool {
    if method.has(Flags::PRIVATE | Flags::ABSTRACT) {
        return false;
    }
    let class = || ev.this(method.parent()?).alternatives().first()?.class();
    method.text().is_some_and(|name| STANDARD_METHODS.binary_search(&name).is_ok())
        || class().is_some_and(|class| embeds_library(ev, class) || reaches_library(ev, class))
}

/// `struct{ pb.UnimplementedServer }` is made to stand in for what it embeds. `struct{ sync.Mutex }` is not.
fn embeds_library<'a>(ev: &Evaluator<'a>, class: Decl<'a>) -> bool {
    let is_lock = |name| ["Mutex", "RWMutex", "Once", "WaitGroup"].map(Name::fixed).contains(&name);
    let is_librarys = |layer: Layer<'a>| match layer.ty {
        Ty::External(name, _) => !is_lock(name),
        ty => ty.class().is_some_and(|class| class.is_library() && !class.is_stub()),
    };
    Levels::of(ev, ev.own_instance(class)).flatten().any(is_librarys)
}

fn reaches_library<'a>(ev: &Evaluator<'a>, class: Decl<'a>) -> bool {
    let ask = |name| Ask { unit: class.unit, name, space: Space::ALL };
    let makers = all_published(ev, class.def().shared, false, ask(MAKERS));
    let origins = makers.into_iter().chain([class]).map(Decl::name);
    let places = origins.flat_map(|origin| ev.shared_entries(HANDED_OUT, ask(origin)));
    // What a test hands to its assertions keeps no method alive.
    let mut places = places.filter(|(unit, _)| !unit.root().has(Flags::TEST) || class.has(Flags::TEST));
    let is_library = places.by_ref().take(MAX_PLACES).any(|(unit, entry)| {
        let Expr::Tuple(pair) = unit.expr(entry.value) else { return false };
        let &[value, taker] = unit.items(pair) else { return false };
        is_outside(ev, Term::new(unit, taker))
            && ev.value(unit, value).alternatives().iter().any(|ty| ty.class() == Some(class))
    });
    is_library || places.next().is_some()
}

fn is_outside<'a>(ev: &Evaluator<'a>, taker: Term<'a>) -> bool {
    match ev.find_in(taker) {
        Some(Ty::External(..) | Ty::Unknown) => true,
        // A field of the repo's may have a library's type.
        Some(found @ Ty::Defs([first, ..])) => first.decl.is_library() || matches!(ev.read(found), Ty::External(..)),
        Some(Ty::Type(value)) => value.class().is_some_and(Decl::is_library),
        _ => false,
    }
}
