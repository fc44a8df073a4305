//! `unity_docs` reads the documentation that is installed with Unity and with the project's packages.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::editor_files::EditorFiles;
use super::get_doc;
use super::package_files::PackageFiles;
use super::page::Article;
use super::search::{self, Search};
use crate::dispatch::{Context, Family, RustTool};
use crate::reply::{Code, Failure, Outcome, Reply, quoted, suggestion};
use crate::tools::shared::paging::{Page, paged};

const MAX_QUERIES: usize = 10;
const MAX_QUERY_BYTES: usize = 2000;
const MAX_SECTIONS: usize = 100;
const MAX_PAGES_OFFERED: usize = 100;

pub fn register(family: &mut Family) {
    let tool = RustTool::on_disk(
        "unity_docs",
        "Read the documentation that is installed with Unity and the project's packages: a type or member (get_doc), \
         a page of the manual (get_manual) or of a package (get_package_doc). lookup searches them all. Needs no Editor.",
        |context, arguments: UnityDocs| arguments.answer(context).map_err(with_found),
    );
    family.add(tool.read_only().slow().unlisted());
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Action {
    GetDoc,
    GetManual,
    GetPackageDoc,
    Lookup,
}

#[derive(Deserialize, JsonSchema)]
struct UnityDocs {
    action: Action,
    /// A type, such as Rigidbody or UnityEngine.UI.Button.
    #[schemars(extend("x-actions" = ["get_doc"], "x-needed" = true))]
    class_name: Option<String>,
    /// Leave it out for the type itself, with its members.
    #[schemars(extend("x-actions" = ["get_doc"]))]
    member_name: Option<String>,
    /// The page's name in the manual's addresses, such as execution-order.
    #[schemars(extend("x-actions" = ["get_manual"], "x-needed" = true))]
    slug: Option<String>,
    /// A package's name, such as com.unity.inputsystem. It narrows the packages that are searched.
    #[schemars(extend("x-actions" = ["get_doc", "get_package_doc", "lookup"]))]
    package: Option<String>,
    /// The page's name, without .md. The default is the package's first page.
    #[schemars(extend("x-actions" = ["get_package_doc"]))]
    page: Option<String>,
    /// Words to look for.
    #[schemars(extend("x-actions" = ["lookup"]))]
    query: Option<String>,
    /// Up to 10 queries, separated by commas.
    #[schemars(extend("x-actions" = ["lookup"]))]
    queries: Option<String>,
    /// Another installed version of Unity, such as 6000.0. The default is the project's.
    version: Option<String>,
    /// Only the installed version can be read, and the reply says if that is another.
    pkg_version: Option<String>,
    /// The last reply's next_cursor.
    #[schemars(extend("x-actions" = ["get_manual", "get_package_doc"]))]
    cursor: Option<usize>,
}

impl UnityDocs {
    fn answer(&self, context: &Context) -> Outcome {
        let editor = || EditorFiles::find(context, self.version.as_deref());
        let packages = || PackageFiles::of(&context.project, self.package.as_deref());
        match self.action {
            Action::GetDoc => {
                let class = self.class_name.as_deref().unwrap_or_default();
                get_doc::describe(editor(), &packages()?, class, self.member_name.as_deref())
            }
            Action::GetManual => self.manual_page(&editor()?),
            Action::GetPackageDoc if self.package.is_none() => {
                let message =
                    "Argument 'package' is missing. Give a name such as com.unity.inputsystem.";
                Err(Failure::new(Code::MissingArgument, message))
            }
            Action::GetPackageDoc => self.package_page(&packages()?[0]),
            Action::Lookup => self.lookup(editor(), &packages()?),
        }
    }

    fn manual_page(&self, editor: &EditorFiles) -> Outcome {
        let pages = editor.manual();
        if pages.is_empty() {
            let message = "Unity's manual is not installed, and this tool connects to no website. Ask the user to add \
                           the Documentation module in Unity Hub, or read it at https://docs.unity3d.com/Manual/.";
            return Err(Failure::new(Code::NotFound, message));
        }
        let (slug, file) = find_page(
            &pages,
            self.slug.as_deref().unwrap_or_default(),
            "The manual",
        )?;
        Ok((self.sections(file)?)
            .with_datum("url", editor.url(&format!("Manual/{slug}")))
            .with_datum("unity_version", editor.version.clone()))
    }

    fn package_page(&self, package: &PackageFiles) -> Outcome {
        let PackageFiles {
            name,
            version,
            pages,
            ..
        } = package;
        let first = ["index", name, "README"]
            .into_iter()
            .find(|it| pages.iter().any(|page| page.0 == *it));
        let wanted = self.page.as_deref().or(first).unwrap_or("index");
        let names =
            || Value::from_iter(pages.iter().take(MAX_PAGES_OFFERED).map(|it| it.0.as_str()));
        let (page, file) = find_page(pages, wanted, name)
            .map_err(|failure| failure.with_data(json!({ "pages": names() })))?;
        let mut reply = self.sections(file)?;
        if (self.pkg_version.as_ref())
            .is_some_and(|it| !format!("{version}.").starts_with(&format!("{it}.")))
        {
            let message = format!(
                "{} It is from the installed version, {version}.",
                reply.message()
            );
            reply = reply.with_message(message);
        }
        if self.page.is_none() {
            reply = reply.with_datum("pages", names());
        }
        let stream = Vec::from_iter(version.split('.').take(2)).join(".");
        let url = (name.starts_with("com.unity.") && page != "README").then(|| {
            format!("https://docs.unity3d.com/Packages/{name}@{stream}/manual/{page}.html")
        });
        Ok(reply
            .with_datum("url", url)
            .with_datum("pkg_version", version.as_str()))
    }

    fn sections(&self, file: &std::path::Path) -> Outcome {
        let article = Article::read(file)?;
        let page = Page::new(self.cursor, None, MAX_SECTIONS)?;
        let wanted = || {
            article
                .sections
                .iter()
                .skip(page.items.start)
                .take(page.items.len())
        };
        let shown = Vec::from_iter(wanted().take(page.fitting(wanted()).len()));
        let sections = shown
            .iter()
            .map(|it| json!({ "heading": it.heading, "content": it.content }));
        let data = json!({
            "found": true,
            "title": article.title(),
            "sections": Value::from_iter(sections),
            "code_examples": Value::from_iter(shown.iter().flat_map(|it| it.examples.clone())),
        });
        let total = article.sections.len();
        let reply = Reply::success(
            format!("{} has {total} sections.", quoted(article.title())),
            data,
        );
        Ok(paged(reply, page.items.start, shown.len(), total))
    }

    fn lookup(&self, editor: Result<EditorFiles, Failure>, packages: &[PackageFiles]) -> Outcome {
        let several = self.queries.iter().flat_map(|it| it.split(','));
        let queries = self
            .query
            .as_deref()
            .into_iter()
            .chain(several)
            .map(str::trim);
        let queries = Vec::from_iter(queries.filter(|it| !it.is_empty()));
        if !(1..=MAX_QUERIES).contains(&queries.len()) || queries.concat().len() > MAX_QUERY_BYTES {
            let message = format!(
                "Give 'query', or up to {MAX_QUERIES} in 'queries', with at most {MAX_QUERY_BYTES} bytes in all."
            );
            return Err(Failure::new(Code::InvalidArgument, message));
        }
        let mut searches = Vec::from_iter(queries.into_iter().map(Search::new));
        let gap = match &editor {
            Ok(editor) if editor.offline("Manual").is_some() => String::new(),
            Ok(_) => " Unity's manual is not installed, so it was not searched.".to_owned(),
            Err(failure) => format!(" Only packages were searched. {}", failure.message),
        };
        editor
            .iter()
            .for_each(|it| search::in_editor(&mut searches, it));
        packages
            .iter()
            .for_each(|it| search::in_package(&mut searches, it));
        let (total, found) = (
            searches.len(),
            searches.iter().filter(|it| it.has_hits()).count(),
        );
        let data = json!({
            "found": found > 0,
            "results": Value::from_iter(searches.into_iter().map(Search::into_result)),
            "summary": { "total": total, "found": found, "missed": total - found },
        });
        let message = format!(
            "{found} of {total} queries have hits. Each hit has the arguments that read it.{gap}"
        );
        Ok(Reply::success(message, data))
    }
}

/// The name is only compared with those of the listed pages, so it cannot reach any other file.
fn find_page<'a>(
    pages: &'a [(String, PathBuf)],
    wanted: &str,
    owner: &str,
) -> Result<&'a (String, PathBuf), Failure> {
    let name = wanted.split('#').next().unwrap_or(wanted);
    let name = name.trim_end_matches(".html").trim_end_matches(".md");
    let is_whole = |page: &&(String, PathBuf)| page.0.eq_ignore_ascii_case(name);
    let is_last_part =
        |page: &&(String, PathBuf)| page.0.rsplit('/').next() == name.rsplit('/').next();
    (pages
        .iter()
        .find(is_whole)
        .or_else(|| pages.iter().find(is_last_part)))
    .ok_or_else(|| {
        let nearest = suggestion(name, pages.iter().map(|it| it.0.as_str()));
        let message = format!(
            "{owner} has no page {}.{nearest} The action lookup searches by words.",
            quoted(name)
        );
        Failure::new(Code::NotFound, message)
    })
}

/// Clients of MCP for Unity read `found`.
fn with_found(mut failure: Failure) -> Failure {
    failure.data["found"] = false.into();
    failure
}
