//! Joins what the walks over a script's `#if` branches have recorded into one set of declarations.

use std::collections::{HashMap, HashSet};

use super::{Class, Declarations, Signature};
use crate::csharp::syntax::{FaultKind, Syntax};

impl Declarations {
    pub fn of(syntax: &Syntax) -> Self {
        let (mut classes, mut numbers) = (Vec::<Class>::new(), HashMap::new());
        // The file is parsed once for each `#if` branch, so code outside the branches is collected several times.
        for (end, class) in &syntax.notes.classes {
            let number = *numbers.entry(*end).or_insert(classes.len());
            match classes.get_mut(number) {
                Some(known) => known.is_serializable |= class.is_serializable,
                None => classes.push(class.clone()),
            }
        }
        for (end, field) in &syntax.notes.fields {
            if let Some(number) = numbers.get(end) {
                classes[*number].fields.push(field.clone());
            }
        }
        for (end, name) in &syntax.notes.unserialized {
            if let Some(number) = numbers.get(end) {
                classes[*number].unserialized.push(name.clone());
            }
        }
        for ((end, name), symbols) in needed_symbols(syntax) {
            if let Some(number) = numbers.get(&end) {
                classes[*number]
                    .needed_symbols
                    .insert(name.clone(), symbols);
            }
        }
        let plain = syntax.methods.iter().filter(|it| it.type_parameters == 0);
        let plain: HashSet<_> = plain
            .map(|it| (it.owner, &it.name, it.parameters.len()))
            .collect();
        let methods = syntax.methods.iter().map(|it| {
            let parameters = it.parameters.iter();
            let expand = |type_name| syntax.notes.aliases.expand(type_name, it.span.start);
            let signature = Signature {
                name: it.name.clone(),
                parameters: parameters
                    .map(|it| format!("{}{}", it.modifiers, expand(&it.type_name)))
                    .collect(),
            };
            let is_static = syntax.notes.static_methods.contains(&it.span.start)
                || !plain.contains(&(it.owner, &it.name, it.parameters.len()));
            let is_hidden = !syntax.notes.public_methods.contains(&it.span.start);
            ((it.owner, signature, is_static), is_hidden)
        });
        let setters = syntax.notes.setters.iter().map(|it| (it.clone(), false));
        for ((end, method, is_static), is_hidden) in methods.chain(setters) {
            if let Some(number) = numbers.get(&end) {
                let class = &mut classes[*number];
                class
                    .static_methods
                    .extend(is_static.then(|| method.clone()));
                (class.hidden_methods).extend(is_hidden.then(|| method.clone()));
                class.methods.push(method);
            }
        }
        let hides_members = |kind| matches!(kind, FaultKind::Syntax | FaultKind::Unbalanced(_));
        Self {
            classes,
            enums: syntax.notes.enums.clone(),
            usings: syntax.notes.usings.clone(),
            globals: syntax.notes.globals.clone(),
            has_seen_globals: false,
            is_whole: !syntax.faults.iter().any(|it| hides_members(it.kind)),
        }
    }
}

/// Leaves out each name that has a declaration which needs no symbol.
fn needed_symbols(syntax: &Syntax) -> HashMap<(usize, &String), Vec<String>> {
    let methods = (syntax.methods.iter()).map(|it| (it.owner, &it.name, it.parameter_list.start));
    let others = (syntax.notes.names.iter()).map(|(owner, name, at)| (*owner, name, *at));
    let (mut needed, mut always) = (HashMap::<_, Vec<String>>::new(), HashSet::new());
    for (owner, name, at) in methods.chain(others) {
        match syntax
            .directives
            .around(at)
            .next()
            .map(|it| &it.needed_symbols[..])
        {
            None | Some([]) => _ = always.insert((owner, name)),
            Some(symbols) => needed
                .entry((owner, name))
                .or_default()
                .extend_from_slice(symbols),
        }
    }
    needed.retain(|key, _| !always.contains(key));
    needed
}
