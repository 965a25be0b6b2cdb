//! Ruby's own classes: which methods every object has, and what passes through collections and blocks.
//!
//! Ruby has no way to write a signature, so these are tables and not stubs. An array or a set is an external `Array`
//! of its element, a hash an external `Hash` of its key and value, and a proc an external `Proc` of its result.

use super::lookup::Lookup;
use super::rails::RELATION;
use super::rails::views::VIEW;
use super::vocabulary::{BLOCK, INSTANCE, YIELDS};
use graphify_facts::Name;
use graphify_resolve::{Args, Ask, Ty};
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::LazyLock;

pub(super) const ARRAY: Name = Name::fixed("Array");
const HASH: Name = Name::fixed("Hash");
const SET: Name = Name::fixed("Set");
const STRING: Name = Name::fixed("String");
const FILE: Name = Name::fixed("File");
const PROC: Name = Name::fixed("Proc");

static CLASSES: LazyLock<FxHashSet<Name>> = LazyLock::new(|| {
    names(
        "Array BasicObject Class Comparable Data Dir Enumerable Enumerator Exception FalseClass File Float Hash IO \
         Integer Kernel Module NilClass Numeric Object Proc Range Regexp StandardError String Struct Symbol Thread \
         Time TrueClass",
    )
});

static OBJECT_METHODS: LazyLock<FxHashSet<Name>> = LazyLock::new(|| {
    names(
        "! != !~ <=> == === =~ Array BigDecimal Complex Float Hash Integer Rational String __callee__ __dir__ __id__ __method__ \
         __send__ abort at_exit autoload binding block_given? caller caller_locations catch class clone \
         define_singleton_method dup enum_for eql? equal? eval exec exit exit! extend fail fork format freeze frozen? \
         gets hash inspect instance_eval instance_exec instance_of? instance_variable_defined? instance_variable_get \
         instance_variable_set instance_variables is_a? itself kind_of? lambda load loop method methods nil? object_id \
         open p pp print printf proc public_method public_methods public_send putc puts raise rand \
         remove_instance_variable require require_relative respond_to? send singleton_class singleton_methods sleep \
         spawn sprintf srand system tap then throw to_enum to_s trap warn yield_self",
    )
});

static MODULE_METHODS: LazyLock<FxHashSet<Name>> = LazyLock::new(|| {
    names(
        "< <= > >= alias_method allocate ancestors attr attr_accessor attr_reader attr_writer class_eval class_exec \
         class_variable_get class_variable_set const_defined? const_get const_set constants define_method \
         deprecate_constant include include? included_modules instance_method instance_methods method_defined? \
         module_eval module_function name prepend private private_class_method private_constant \
         private_instance_methods private_method_defined? protected public public_class_method public_instance_methods \
         refine remove_const remove_method ruby2_keywords subclasses superclass undef_method using",
    )
});

/// What a method gives, in terms of its receiver, its first argument and its block.
#[derive(Clone, Copy, PartialEq)]
enum Gives {
    Receiver,
    Class,
    Instance,
    /// The block's result, of a method that yields its receiver or nothing.
    BlockResult,
    Proc,
    ProcResult,
    /// An array of the first argument's elements.
    Converted,
    /// From here on, methods of collections.
    Collection,
    Elements,
    Element,
    /// An element, or with an argument an array of them.
    End,
    Lookup,
    Keys,
    Values,
    Mapped,
    FlatMapped,
    MappedValues,
    Slices,
    Groups,
    Joined,
    WithIndex,
    WithObject,
    Folded,
    Plain,
}

static METHODS: LazyLock<FxHashMap<Name, Gives>> = LazyLock::new(|| {
    let table = [
        (Gives::Receiver, "tap dup clone freeze itself presence"),
        (Gives::Class, "class"),
        (Gives::Instance, "new allocate instance"),
        (Gives::BlockResult, "then yield_self synchronize instance_eval"),
        (Gives::Proc, "lambda proc"),
        (Gives::ProcResult, "call"),
        (Gives::Converted, "Array"),
        (
            Gives::Collection,
            "each each_pair find_each reverse_each select filter reject select! reject! keep_if delete_if compact compact! lazy \
             sort! sort_by! uniq! reverse! compact_blank << push append unshift prepend add - & merge merge! update except clear",
        ),
        (
            Gives::Elements,
            "to_a to_set entries sort sort_by uniq reverse shuffle rotate take drop take_while drop_while find_all grep \
             grep_v",
        ),
        (Gives::Element, "find detect"),
        (Gives::End, "first last pop shift sample min max min_by max_by"),
        (Gives::Lookup, "[] at fetch delete delete_at"),
        (Gives::Keys, "keys each_key"),
        (Gives::Values, "values each_value values_at"),
        (Gives::Mapped, "map collect filter_map map! collect!"),
        (Gives::FlatMapped, "flat_map collect_concat"),
        (Gives::MappedValues, "transform_values"),
        (Gives::Slices, "each_slice each_cons partition"),
        (Gives::Groups, "group_by"),
        (Gives::Joined, "+ | concat"),
        (Gives::WithIndex, "each_with_index with_index"),
        (Gives::WithObject, "each_with_object with_object"),
        (Gives::Folded, "inject reduce"),
        (Gives::Plain, "all? any? none? one? count sum index find_index to_h include? size length empty? join"),
    ];
    table.iter().flat_map(|&(gives, list)| list.split(' ').map(move |name| (Name::of(name), gives))).collect()
});

fn names(list: &str) -> FxHashSet<Name> {
    list.split(' ').map(Name::of).collect()
}

/// Whether Ruby has this top-level class or module, so that the repo can only reopen it.
pub(super) fn is_class(name: Name) -> bool {
    CLASSES.contains(&name)
}

/// Whether every object has this method, or every class and module.
pub(super) fn is_universal(name: Name, on_class: bool) -> bool {
    OBJECT_METHODS.contains(&name) || (on_class && MODULE_METHODS.contains(&name))
}

/// Whether Ruby or its library sends this to an object unasked, as `"#{user}"` sends `to_s`.
pub(super) fn is_called_by_runtime(method: &str) -> bool {
    static NAMES: LazyLock<FxHashSet<Name>> = LazyLock::new(|| {
        names(
            "<=> == === append_features as_json call coerce const_missing deconstruct deconstruct_keys each encode_with \
             eql? extended hash included inherited init_with initialize_clone initialize_copy initialize_dup inspect \
             marshal_dump marshal_load method_added method_missing prepended pretty_print readpartial rewind respond_to_missing? succ to_a \
             to_ary to_hash to_int to_io to_json to_path to_proc to_s to_str",
        )
    });
    NAMES.contains(&Name::of(method))
}

/// Whether an ancestor outside the repo may have a method. Only `Comparable` is small enough to tell.
pub(super) fn may_have(owner: Ty<'_>, name: Name) -> bool {
    owner != Ty::External(Name::fixed("Comparable"), &[])
        || ["<", "<=", ">", ">=", "between?", "clamp"].map(Name::fixed).contains(&name)
}

impl<'a> Lookup<'_, 'a> {
    fn of_class(self, class: Name, parts: &[Ty<'a>]) -> Ty<'a> {
        Ty::External(class, self.ev.list(parts))
    }

    pub fn element(self, of: Ty<'a>) -> Ty<'a> {
        match of {
            Ty::Tuple(_) | Ty::Union(_) => self.ev.element(self.unit, of),
            Ty::External(ARRAY | RELATION, [element]) => *element,
            Ty::External(HASH, pair @ [_, _]) => Ty::Tuple(pair),
            _ if of.class().is_some() => {
                let each = self.method(of, Ask { unit: self.unit, name: Name::fixed("each"), space: INSTANCE });
                let yielded = each.filter(|each| matches!(each, Ty::Defs(_))).map(|it| self.yielded(it, Ty::Unknown));
                self.ev.each(yielded.unwrap_or(Ty::Unknown), |values| match values.parts() {
                    [only] => *only,
                    _ => values,
                })
            }
            _ => Ty::Unknown,
        }
    }

    /// `collection` once `element` has been put into it. For a hash that is a value.
    pub fn filled(self, collection: Ty<'a>, element: Ty<'a>) -> Ty<'a> {
        let with = |held| self.ev.apart(|| self.ev.union([held, element]));
        match collection {
            Ty::External(HASH, _) => {
                self.of_class(HASH, &[self.of_pair(collection, 0), with(self.of_pair(collection, 1))])
            }
            Ty::Tuple(_) | Ty::External(ARRAY | SET, _) => self.of_class(ARRAY, &[with(self.element(collection))]),
            _ => collection,
        }
    }

    /// The key or the value of a hash.
    fn of_pair(self, of: Ty<'a>, index: usize) -> Ty<'a> {
        if let Ty::External(HASH, pair @ [_, _]) = of { pair[index] } else { Ty::Unknown }
    }

    /// A tuple of what `callee` yields, when its first argument is `first`.
    pub fn yielded(self, callee: Ty<'a>, first: Ty<'a>) -> Ty<'a> {
        let (ev, tuple) = (self.ev, |values: &[Ty<'a>]| Ty::Tuple(self.ev.list(values)));
        let (name, of) = match callee {
            Ty::External(name, &[of]) => (name, of),
            Ty::Type(&made @ Ty::External(name, [])) if !is_class(name) => return tuple(&[made]),
            Ty::Defs(_) | Ty::Type(_) => {
                let yields = ev.functions(callee, self.unit).iter().flat_map(|method| {
                    let value = move |entry: &graphify_facts::Entry| ev.value(method.decl.unit, entry.value);
                    method.decl.entries(YIELDS).iter().map(move |entry| ev.substitute(value(entry), method.env))
                });
                return ev.union(yields);
            }
            _ => return Ty::Unknown,
        };
        match METHODS.get(&name) {
            _ if let Some(record) = self.query_yield(name, of) => tuple(&[record]),
            Some(Gives::Receiver | Gives::BlockResult) => tuple(&[of]),
            _ if matches!(of, Ty::External(STRING, _) | Ty::Type(Ty::External(FILE, _))) => tuple(&[Ty::OUTSIDE]),
            None | Some(Gives::Class | Gives::Instance | Gives::Proc | Gives::ProcResult | Gives::Lookup) => {
                Ty::Unknown
            }
            Some(Gives::Keys) => tuple(&[self.of_pair(of, 0)]),
            Some(Gives::Values | Gives::MappedValues) => tuple(&[self.of_pair(of, 1)]),
            Some(Gives::WithIndex) => tuple(&[self.element(of), Ty::OUTSIDE]),
            Some(Gives::WithObject) => tuple(&[self.element(of), first]),
            Some(Gives::Folded) => {
                tuple(&[if first == Ty::Nothing { self.element(of) } else { first }, self.element(of)])
            }
            Some(Gives::Slices) if name != Name::fixed("partition") => {
                tuple(&[self.of_class(ARRAY, &[self.element(of)])])
            }
            Some(_) => tuple(&[self.element(of)]),
        }
    }

    /// What the library's method `name` gives for the receiver `of`.
    pub fn library_result(self, name: Name, of: Ty<'a>, args: Args<'a>) -> Ty<'a> {
        let ev = self.ev;
        let labelled = |label| args.values.iter().find(|it| it.label == label).map(|it| ev.value(args.unit, it.value));
        let first = || labelled(args.values.iter().map(|it| it.label).find(|&label| label != BLOCK)?);
        let block = || labelled(BLOCK);
        let array = |element| self.of_class(ARRAY, &[element]);
        let is_hash = matches!(of, Ty::External(HASH, _));
        let is_collection = matches!(of, Ty::Tuple(_) | Ty::External(ARRAY | HASH, _));
        let result = match METHODS.get(&name) {
            _ if let Some(found) = self.query_result(name, of, args.values.iter().any(|it| it.label != BLOCK)) => {
                Some(found)
            }
            Some(Gives::Receiver) => Some(of),
            Some(Gives::Class) => Some(ev.type_of(of)),
            Some(Gives::Instance) => matches!(of, Ty::Type(_)).then(|| ev.instance(of, &[])),
            Some(Gives::BlockResult) => block(),
            Some(Gives::Proc) => block().map(|result| self.of_class(PROC, &[result])),
            Some(Gives::ProcResult) if let Ty::External(PROC, parts) = of => {
                parts.first().copied().or(Some(Ty::Unknown))
            }
            Some(Gives::Converted) => first().map(|given| array(ev.element(self.unit, given))),
            Some(Gives::Mapped) => Some(array(block().unwrap_or_else(|| self.element(of)))),
            _ if !is_collection && !self.element(of).is_known() => None,
            Some(Gives::Collection) if is_collection => Some(of),
            Some(Gives::Collection | Gives::Elements) => Some(array(self.element(of))),
            Some(Gives::End) if first().is_some() => Some(array(self.element(of))),
            Some(Gives::Element | Gives::End) => Some(self.element(of)),
            Some(Gives::Lookup) if is_hash => Some(ev.union([self.of_pair(of, 1)].into_iter().chain(block()))),
            Some(Gives::Lookup) if args.values.len() > 1 && name == Name::fixed("[]") => Some(of),
            Some(Gives::Lookup) if first() == Some(Ty::External(Name::fixed("Range"), &[])) => Some(of),
            Some(Gives::Lookup) => Some(self.element(of)),
            Some(Gives::Keys) => Some(array(self.of_pair(of, 0))),
            Some(Gives::Values) => Some(array(self.of_pair(of, 1))),
            Some(Gives::FlatMapped) => block().map(|each| array(ev.element(self.unit, each))),
            Some(Gives::MappedValues) => block().map(|value| self.of_class(HASH, &[self.of_pair(of, 0), value])),
            Some(Gives::Slices) => Some(array(array(self.element(of)))),
            Some(Gives::Groups) => block().map(|key| self.of_class(HASH, &[key, array(self.element(of))])),
            Some(Gives::Joined) => first().map(|more| array(ev.union([self.element(of), self.element(more)]))),
            Some(Gives::WithIndex) if block().is_some() => Some(array(Ty::Unknown)),
            Some(Gives::WithIndex) => Some(array(Ty::Tuple(ev.list(&[self.element(of), Ty::OUTSIDE])))),
            Some(Gives::WithObject) => first(),
            Some(Gives::Folded) => block().or(Some(Ty::Unknown)),
            Some(Gives::Plain) if name != Name::fixed("sum") && name != Name::fixed("to_h") => Some(Ty::OUTSIDE),
            _ => None,
        };
        // A library can only give back a value of the repo's if it was given one, or holds values of no known kind.
        result.map(|result| if result == Ty::Nothing { Ty::Unknown } else { result }).unwrap_or_else(|| {
            let is_foreign = |arg: &graphify_facts::Arg| ev.value(args.unit, arg.value).is_foreign();
            let is_closed = of.is_foreign()
                && !is_collection
                && !matches!(of, Ty::External(VIEW, _))
                && of != super::lookup::OBJECT;
            if is_closed && args.values.iter().all(is_foreign) { Ty::OUTSIDE } else { Ty::Unknown }
        })
    }
}
