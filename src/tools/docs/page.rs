//! Splits a page of Unity's manual, or of a package's, into sections of plain text.

use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;
use serde::Serialize;

use super::markup::{code, pattern, prose};
use crate::files::text;
use crate::reply::{Code, Failure, cut};

/// A longer section is split, so that a reply can end between its parts.
const MAX_SECTION_BYTES: usize = 6000;
const MAX_EXAMPLE_BYTES: usize = 8000;
/// This stands in a section's text where each of its examples was.
pub const EXAMPLE_MARK: &str = "[code example]";

#[derive(Default, Serialize)]
pub struct Section {
    pub heading: String,
    pub content: String,
    pub examples: Vec<String>,
}

#[derive(Default)]
pub struct Article {
    pub sections: Vec<Section>,
}

impl Article {
    pub fn read(file: &Path) -> Result<Self, Failure> {
        let bytes = text::read_bytes(file).map_err(|error| {
            let message = format!(
                "{} cannot be read: {error}. Install it again.",
                file.display()
            );
            Failure::new(Code::NotFound, message)
        })?;
        let mut article = Self::default();
        match file.extension().is_some_and(|it| it == "html") {
            true => article.add_html(&text::decode(&bytes)),
            false => article.add_markdown(&text::decode(&bytes)),
        }
        Ok(article)
    }

    pub fn title(&self) -> &str {
        let mut headings = self.sections.iter().map(|it| it.heading.as_str());
        headings.find(|it| !it.is_empty()).unwrap_or_default()
    }

    fn add_html(&mut self, html: &str) {
        static BLOCK: LazyLock<Regex> =
            LazyLock::new(|| pattern(r"(?s)<h[1-4][^>]*>(.*?)</h[1-4]>|<pre[^>]*>(.*?)</pre>"));
        // The manual repeats a glossary entry at each use of its term.
        static GLOSSARY: LazyLock<Regex> =
            LazyLock::new(|| pattern(r#"(?s)<span class="tooltiptext">.*?</span>(?:\s*</span>)*"#));
        let mut body = &html[html.find("<h1").unwrap_or_default()..];
        for end in [
            r#"<div id="_content""#,
            r#"<div class="nextprev"#,
            r#"<div class="footer"#,
        ] {
            body = body.split(end).next().unwrap_or(body);
        }
        let body = GLOSSARY.replace_all(body, "");
        let mut done = 0;
        for block in BLOCK.captures_iter(&body) {
            let whole = block.get_match();
            prose(&body[done..whole.start()])
                .lines()
                .for_each(|line| self.add_line(line));
            done = whole.end();
            match block.get(1) {
                Some(heading) => self.start(&prose(heading.as_str())),
                None => self.add_example(&code(&block[2])),
            }
        }
        prose(&body[done..])
            .lines()
            .for_each(|line| self.add_line(line));
    }

    fn add_markdown(&mut self, markdown: &str) {
        let mut lines = markdown.lines().peekable();
        if lines.next_if_eq(&"---").is_some() {
            lines.find(|line| *line == "---");
        }
        let is_fence = |line: &str| line.trim_start().starts_with("```");
        while let Some(line) = lines.next() {
            if is_fence(line) && line.matches("```").count() == 1 {
                let example = lines.by_ref().take_while(|it| !is_fence(it));
                self.add_example(&Vec::from_iter(example).join("\n"));
            } else if line.starts_with('#') {
                self.start(&prose(line.trim_matches('#')));
            } else if !line.trim().is_empty() && !line.starts_with("![") {
                self.add_line(line.trim_end());
            }
        }
    }

    fn start(&mut self, heading: &str) {
        self.sections.push(Section {
            heading: cut(heading, 200),
            ..Section::default()
        });
    }

    fn add_line(&mut self, line: &str) {
        let section = self.open_section();
        if !section.content.is_empty() {
            section.content.push('\n');
        }
        section.content += &cut(line, MAX_SECTION_BYTES);
    }

    fn add_example(&mut self, example: &str) {
        self.add_line(EXAMPLE_MARK);
        let examples = self.sections.last_mut().map(|it| &mut it.examples);
        examples
            .into_iter()
            .for_each(|it| it.push(cut(example, MAX_EXAMPLE_BYTES)));
    }

    fn open_section(&mut self) -> &mut Section {
        let size =
            |it: &Section| it.content.len() + it.examples.iter().map(String::len).sum::<usize>();
        match self.sections.last() {
            None => self.start(""),
            Some(last) if size(last) > MAX_SECTION_BYTES => self.start(&last.heading.clone()),
            Some(_) => {}
        }
        self.sections.last_mut().expect("one was started")
    }
}
