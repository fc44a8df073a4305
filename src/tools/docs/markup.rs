//! Turns XML documentation and the manual's HTML into plain text. Neither is always well formed, so no parser is used.

use std::sync::LazyLock;

use regex::{Captures, Regex};

pub fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is valid")
}

/// Returns the attributes and the content of each element of this name. Such elements must not nest.
pub fn elements<'a>(markup: &'a str, name: &str) -> Vec<(&'a str, &'a str)> {
    let (opener, closer) = (format!("<{name}"), format!("</{name}>"));
    let mut found = Vec::new();
    for piece in markup.split(&opener).skip(1) {
        if let Some((attributes, rest)) = piece.split_once('>')
            && (attributes.is_empty() || attributes.starts_with(char::is_whitespace))
        {
            found.push((attributes, rest.split_once(&closer).map_or("", |it| it.0)));
        }
    }
    found
}

pub fn first_text(markup: &str, name: &str) -> String {
    let all = elements(markup, name);
    all.first().map(|it| prose(it.1)).unwrap_or_default()
}

pub fn attribute(attributes: &str) -> &str {
    attributes.split(['"', '\'']).nth(1).unwrap_or_default()
}

/// Keeps one line for each paragraph, list item and table row.
pub fn prose(markup: &str) -> String {
    static REFERENCE: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r#"<(?:see|seealso|paramref|typeparamref) +[a-z]+="(?:[A-Z]:)?([^"]*)" */>"#)
    });
    static BREAK: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"</(?:p|para|div|li|item|tr|h[1-6])>|<br */?>"));
    let markup = Vec::from_iter(markup.split_whitespace()).join(" ");
    let markup = REFERENCE.replace_all(&markup, "$1");
    let markup = BREAK.replace_all(&markup, "\n");
    let text = without_tags(&markup.replace("</td>", " |").replace("</th>", " |"));
    let lines = text.lines().map(|line| line.trim().trim_end_matches(" |"));
    Vec::from_iter(lines.filter(|line| !line.is_empty())).join("\n")
}

/// Keeps the line breaks and the indentation.
pub fn code(markup: &str) -> String {
    let markup = markup
        .replace("<br />", "\n")
        .replace("<br/>", "\n")
        .replace("<br>", "\n");
    match markup.split_once("<![CDATA[") {
        Some((_, text)) => text.split("]]>").next().unwrap_or(text).trim().to_owned(),
        None => without_tags(&markup).trim().to_owned(),
    }
}

fn without_tags(markup: &str) -> String {
    static TAG: LazyLock<Regex> = LazyLock::new(|| pattern(r"<[/!a-zA-Z][^<>]*>"));
    unescaped(&TAG.replace_all(markup, ""))
}

pub fn unescaped(text: &str) -> String {
    static ENTITY: LazyLock<Regex> = LazyLock::new(|| pattern(r"&(#?[0-9a-zA-Z]{1,8});"));
    let numbered = |name: &str| match name.strip_prefix("#x") {
        Some(digits) => char::from_u32(u32::from_str_radix(digits, 16).ok()?),
        None => char::from_u32(name.strip_prefix('#')?.parse().ok()?),
    };
    let letter = |found: &Captures| match &found[1] {
        "lt" => Some('<'),
        "gt" => Some('>'),
        "amp" => Some('&'),
        "quot" | "ldquo" | "rdquo" => Some('"'),
        "apos" | "lsquo" | "rsquo" => Some('\''),
        "nbsp" => Some(' '),
        "ndash" | "mdash" => Some('-'),
        other => numbered(other),
    };
    let replace = |found: &Captures| letter(found).map_or(found[0].to_owned(), String::from);
    ENTITY.replace_all(text, replace).into_owned()
}
