//! Turns uses of names into references, and works out what the file tells of their receivers.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Interner;
use super::definitions::{Outline, names_in};
use super::layout::Layout;
use super::marks::{Local, Marks, Object, Use, unquoted};
use super::scopes::{Bindings, InForce};
use super::tokens::bare_tokens;
use super::values::{Meaning, Values};
use crate::facts::rules::Mark;
use crate::facts::{DefId, Facts, Import, RefId, Reference, Usage, Value};
use crate::lang::{Kind, Node};

/// How many steps are followed from an expression to what tells its type.
const MAX_STEPS: u8 = 24;

/// How many of a function's `return`s tell its result.
const MAX_RESULTS: u8 = 3;

/// Fills in the definitions, references, values and imports.
pub(super) fn resolve<'a>(
    facts: &mut Facts,
    marks: &Marks<'a>,
    mut outline: Outline<'a>,
    layout: &Layout<'a>,
    names: &mut Interner<'a>,
) {
    facts.imports = imports(marks, &outline, layout, names);
    let mut extra: Vec<_> =
        marks.with(Mark::Tokens).flat_map(|node| bare_tokens(node.span(), layout.text)).collect();
    let mut exports = FxHashSet::default();
    for (_, import) in &marks.imports {
        let Some(member) = import.member else { continue };
        if import.module.is_empty() {
            exports.insert(member.text());
        } else {
            extra.push(Use::unmatched(marks.name_span(member), Usage::Import, Object::None));
        }
    }
    let mut uses: Vec<&Use<'a>> = marks.uses.iter().chain(&extra).collect();
    uses.sort_by_key(|name_use| name_use.name.start);

    let bindings = Bindings::new(marks, &outline);
    let mut values = Values::new(marks, names);
    let (slots, aliased) = (slots(marks), aliased(marks));
    let mut referring = Vec::new();
    for name_use in uses {
        let (name, offset) = (name_use.name.of(layout.text), name_use.name.start);
        let is_bare = name_use.may_be_local && matches!(name_use.object, Object::None);
        let local = if is_bare { bindings.find(name, offset, name_use.usage) } else { None };
        let called = name_use.usage == Usage::Call;
        let may_be_function = local.is_some_and(|found| {
            let is_skipped = || may_be_skipped(&marks.locals[found.local as usize], marks);
            found.rivals_function || (called && is_skipped())
        });
        let named = match local {
            None => Some((name, name_use.object)),
            Some(_) if may_be_function => Some((name, name_use.object)),
            Some(InForce { local, .. }) if called => {
                stands_for(&marks.locals[local as usize], marks, &aliased, layout.text)
            }
            Some(_) => None,
        };
        let id = RefId(facts.references.len() as u32);
        if let Some((name, object)) = named {
            referring.push((name_use, object));
            facts.references.push(Reference {
                name: values.names.id(unquoted(name)),
                usage: name_use.usage,
                line: layout.line(offset),
                within: outline.within(offset),
                receiver: None,
                arguments: name_use.arguments.and_then(|list| count_arguments(list, marks)),
                slot: slots.get(&name_use.name.end).copied(),
                quoted: name_use.nodes.is_some_and(|[name, _]| marks.has(name, Mark::Quoted))
                    || may_be_function,
                has_other_this: matches!(object, Object::None)
                    && values.other_this(offset).is_some(),
            });
        }
        let meaning = match local {
            Some(binding) => Meaning::Local { binding, offset, called },
            None => Meaning::Reference(id),
        };
        name_use.nodes.into_iter().flatten().for_each(|node| values.mean(node.id, meaning));
    }

    for (reference, (_, object)) in facts.references.iter_mut().zip(&referring) {
        reference.receiver = match *object {
            Object::None => None,
            Object::Unknown => Some(values.add(Value::Unknown)),
            Object::Node(node) => Some(values.of(node, MAX_STEPS)),
        };
    }
    for (definition, source) in outline.definitions.iter_mut().zip(&outline.sources) {
        definition.private &= definition.parent.is_some() || !exports.contains(source.name);
        let declared = source.holds.iter().find(|holds| holds.declared.is_some());
        let all = declared.map_or(&source.holds[..], std::slice::from_ref).iter().take(4);
        let all: Vec<_> = all.filter_map(|holds| values.held(*holds, MAX_STEPS)).collect();
        let value = all.into_iter().reduce(|one, other| values.either(one, other));
        definition.value = value.filter(|value| values.table[value.0 as usize] != Value::Unknown);
    }
    infer_results(&mut outline, &mut values);
    for node in marks.with(Mark::Supertype) {
        let mut around = outline.nest.around(node.span().start).map(|id| id as usize);
        if let Some(id) = around.find(|id| outline.definitions[*id].kind != Kind::Field) {
            outline.definitions[id].supertypes.push(values.of(node, MAX_STEPS));
        }
    }
    let uses: Vec<_> = referring.into_iter().map(|(name_use, _)| name_use).collect();
    add_overload_clues(facts, &uses, &mut outline, &mut values);
    facts.values = values.table;
    facts.definitions = outline.definitions;
}

fn imports<'a>(
    marks: &Marks<'a>,
    outline: &Outline<'a>,
    layout: &Layout<'a>,
    names: &mut Interner<'a>,
) -> Vec<Import> {
    let mut imports = Vec::new();
    for (statement, import) in &marks.imports {
        let member_name = |member| unquoted(marks.name_span(member).of(layout.text));
        imports.push(Import {
            line: layout.line(import.member.unwrap_or(*statement).span().start),
            module: names.id(import.module.clone()),
            member: import.member.map(|member| names.id(member_name(member))),
            alias: import.alias.map(|alias| names.id(alias)),
            within: outline.within(statement.span().start),
        });
    }
    imports
}

/// Records what tells namesakes apart in this language: selectors, or the types of arguments and
/// parameters. `uses` has one for each reference.
fn add_overload_clues<'a>(
    facts: &mut Facts,
    uses: &[&Use<'a>],
    outline: &mut Outline<'a>,
    values: &mut Values<'_, 'a>,
) {
    let marks = values.marks;
    for (id, name_use) in (0..).map(RefId).zip(uses) {
        let selector = name_use.nodes.and_then(|[name, _]| (marks.language.selector)(name));
        facts.arguments.extend(selector.map(|text| (id, values.named(text))));
    }
    for (id, source) in (0..).map(DefId).zip(&mut outline.sources) {
        facts.parameters.extend(source.selector.take().map(|text| (id, values.named(text))));
    }
    let rules = marks.language.types;
    if !rules.conversions.is_empty() {
        for (id, name_use) in (0..).map(RefId).zip(uses) {
            let passed = counted(name_use.arguments, marks);
            facts.arguments.extend(passed.map(|node| (id, values.of(node, MAX_STEPS))));
        }
    }
    if !rules.conversions.is_empty() || rules.structural {
        for (id, source) in (0..).map(DefId).zip(&outline.sources) {
            for node in counted(source.parameters, marks) {
                let value = values.of(node.field("type").unwrap_or(node), MAX_STEPS);
                facts.parameters.extend((0..names_in(node, marks)).map(|_| (id, value)));
            }
        }
    }
}

/// The place of each element of a `@slots` list, by where it ends, as a name does after `&` or a cast.
fn slots(marks: &Marks<'_>) -> FxHashMap<u32, u8> {
    let places = marks.with(Mark::Slots).flat_map(|list| {
        list.named_children()
            .take_while(|element| !marks.has(*element, Mark::Rest))
            .zip(0..=u8::MAX)
    });
    places.map(|(element, slot)| (element.span().end, slot)).collect()
}

/// The reads that a local is another name for when it holds them, by the node that it would hold:
/// a destructured member's name, or a whole expression where constants are aliases.
fn aliased<'m, 'a>(marks: &'m Marks<'a>) -> FxHashMap<u32, &'m Use<'a>> {
    let rules = marks.language.types;
    let mut aliased = FxHashMap::default();
    for read in &marks.uses {
        let (Usage::Value, Object::Node(_), Some([name, whole])) =
            (read.usage, read.object, read.nodes)
        else {
            continue;
        };
        if rules.dynamic {
            aliased.insert(name.id, read);
        }
        if rules.constants_alias {
            aliased.insert(whole.id, read);
        }
    }
    aliased
}

/// Whether a call may pass over this local, as `label = label(1)` does after `var label = ""`.
fn may_be_skipped(local: &Local<'_>, marks: &Marks<'_>) -> bool {
    if !marks.language.types.calls_skip_variables {
        return false;
    }
    match (local.holds.declared, local.holds.value) {
        (Some(declared), _) => marks.language.is_in_prelude(declared.text().trim_end_matches('?')),
        (None, Some(value)) => !marks.has(value, Mark::Scope),
        (None, None) => false,
    }
}

/// The name and receiver that a call of this local is a call of, if the file tells.
fn stands_for<'a>(
    local: &Local<'a>,
    marks: &Marks<'a>,
    aliased: &FxHashMap<u32, &Use<'a>>,
    text: &'a str,
) -> Option<(&'a str, Object<'a>)> {
    let rules = marks.language.types;
    if rules.constructing.contains(&local.name.text()) && marks.has(local.name, Mark::This) {
        return Some((local.name.text(), Object::Node(local.name)));
    }
    // `load(1)` is `load.invoke(1)` when `load` is declared with a named type.
    if let Some((operator, declared)) = rules.call_operator.zip(local.holds.declared)
        && declared.text().starts_with(char::is_uppercase)
    {
        return Some((operator, Object::Node(declared)));
    }
    aliased.get(&local.holds.value?.id).map(|read| (read.name.of(text), read.object))
}

/// A function that declares no result has what it returns, or what an override does, which is unknown.
fn infer_results<'a>(outline: &mut Outline<'a>, values: &mut Values<'_, 'a>) {
    let mut counts = vec![0; outline.sources.len()];
    for node in values.marks.with(Mark::Returned) {
        let Some(DefId(id)) = outline.within(node.span().start) else { continue };
        let (definition, count) = (&mut outline.definitions[id as usize], &mut counts[id as usize]);
        let is_declared = outline.sources[id as usize].holds[0].declared.is_some();
        if is_declared || !definition.kind.is_callable() || *count == MAX_RESULTS {
            continue;
        }
        let value = values.of(node, MAX_STEPS);
        if !matches!(values.table[value.0 as usize], Value::Unknown | Value::Builtin) {
            let others = definition.value.unwrap_or_else(|| values.add(Value::Unknown));
            definition.value = Some(values.either(value, others));
            *count += 1;
        }
    }
}

fn count_arguments<'a>(list: Node<'a>, marks: &Marks<'a>) -> Option<u8> {
    let add = |count: u8, argument| {
        if marks.has(argument, Mark::Rest) { None } else { count.checked_add(1) }
    };
    counted(Some(list), marks).try_fold(0, add)
}

/// The arguments or parameters in a list.
fn counted<'a>(list: Option<Node<'a>>, marks: &Marks<'a>) -> impl Iterator<Item = Node<'a>> {
    list.into_iter()
        .flat_map(Node::named_children)
        .filter(|item| !marks.has(*item, Mark::Uncounted))
}
