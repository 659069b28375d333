//! Shortens a signature to one line of a map, keeping what says most: its name and its parameters'.

/// A longer signature is cut: a map says where things are, and `read` has the rest.
const LIMIT: usize = 88;

/// What a long signature loses first.
const MODIFIERS: [&str; 9] = [
    "export", "default", "public", "internal", "final", "override", "virtual", "partial", "inline",
];

pub(super) fn shortened(signature: &str, name: &str) -> String {
    let signature = signature.trim_end_matches([':', '{', ';', ' ']);
    if signature.len() <= LIMIT {
        let is_open = signature.ends_with(['(', '[', '=']);
        return signature.to_owned() + if is_open { "…" } else { "" };
    }
    let mut bare = signature;
    while let Some((_, rest)) = bare.split_once(' ').filter(|(word, _)| MODIFIERS.contains(word)) {
        bare = rest;
    }
    if bare.len() <= LIMIT {
        return bare.to_owned();
    }
    let named = bare.find(name).map_or(0, |at| at + name.len()).min(3 * LIMIT);
    let named = bare.floor_char_boundary(named);
    let short = with_parameter_names(bare, named).unwrap_or(bare.to_owned());
    if short.len() <= LIMIT - 16 { short } else { cut(&short, named) }
}

/// `const move = (element, by)…` for a signature whose parameters are written `name: Type`.
fn with_parameter_names(signature: &str, named: usize) -> Option<String> {
    let (mut depth, mut opened) = (0u32, None);
    let (mut start, mut parameters) = (0, Vec::new());
    let rest = &signature[named..];
    for (offset, letter) in rest.char_indices() {
        let is_arrow = letter == '>' && rest[..offset].ends_with(['=', '-']);
        match letter {
            '(' if depth == 0 => (opened, start, depth) = (Some(offset), offset + 1, 1),
            '(' | '[' | '{' | '<' => depth += 1,
            ',' | ')' | '…' if depth == 1 && opened.is_some() => {
                parameters.push(&rest[start..offset]);
                start = offset + 1;
                if letter != ',' {
                    break;
                }
            }
            ')' | ']' | '}' | '>' if !is_arrow => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    let is_annotated = |parameter: &&str| parameter.replace("::", "").contains(':');
    if !parameters.iter().any(is_annotated) {
        return None;
    }
    let names: Vec<_> = parameters.iter().map(|parameter| parameter_name(parameter)).collect();
    // Type parameters go, and the `=` of an arrow function stays.
    let between = rest[..opened?].split('<').next().unwrap_or_default();
    Some(format!("{}{between}({})…", &signature[..named], names.join(", ")))
}

/// `id` in `private val id: String = ""`. A pattern such as `{ a, b }` stays whole.
fn parameter_name(parameter: &str) -> &str {
    let parameter = parameter.trim();
    if parameter.starts_with('{') {
        return parameter.rfind("}:").map_or(parameter, |end| &parameter[..=end]);
    }
    let declared = parameter.split([':', '=']).next().unwrap_or(parameter);
    declared.split_whitespace().next_back().unwrap_or(declared)
}

/// Cuts after the name, between parameters if it can.
fn cut(signature: &str, named: usize) -> String {
    let head = &signature[..signature.floor_char_boundary(named.max(LIMIT - 16))];
    let after_name = |at: &usize| *at >= named;
    let end = head
        .rfind(',')
        .filter(after_name)
        .or_else(|| head.rfind([' ', '(', '<']).filter(after_name));
    format!("{}…", head[..end.map_or(head.len(), |at| at + 1)].trim_end())
}

#[cfg(test)]
mod tests {
    use super::shortened;

    #[test]
    fn a_long_signature_keeps_its_parameters_names() {
        let arrow = "export const mutateElement = <TElement extends Mutable<ExcalidrawElement>>(element: TElement, \
                     elementsMap: Map<string, Element>, onDone: (changed: boolean) => void): TElement =>";
        assert_eq!(
            shortened(arrow, "mutateElement"),
            "const mutateElement = (element, elementsMap, onDone)…"
        );
        let class = "class NiaPreferences @Inject constructor(private val userPreferences: DataStore<UserPreferences>)";
        assert_eq!(
            shortened(class, "NiaPreferences"),
            "class NiaPreferences @Inject constructor(userPreferences)…"
        );
    }

    #[test]
    fn one_whose_types_come_first_is_cut_between_parameters() {
        let method = "public static Task<Results> GetItems(PaginationRequest request, CatalogServices services, string name)";
        assert_eq!(
            shortened(method, "GetItems"),
            "static Task<Results> GetItems(PaginationRequest request,…"
        );
    }
}
