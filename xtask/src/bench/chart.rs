//! Draws the headline ratios as an SVG. Each bar also stores its ratio, so a run of some suites keeps the other bars.

use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use anyhow::Result;

use super::headlines::{Description, HEADLINES, Headline, Ratios};

pub const PATH: &str = "docs/development/performance.svg";

const WIDTH: f64 = 800.0;
const TOP: f64 = 76.0;
const ROW: f64 = 44.0;
/// Where the bars begin.
const LEFT: f64 = 310.0;
/// The length of a bar whose ratio is 1.
const SCALE: f64 = 230.0;
/// A higher ratio is drawn at this length.
const LONGEST: f64 = 1.6;

/// The picture has its own background, because a page's theme may differ from the one that the browser tells it.
const STYLE: &str = "\
text { font: 14px system-ui, 'Segoe UI', Helvetica, Arial, sans-serif; fill: #1f2328 }
.strong { font-weight: 600 } .note { font-size: 12px; fill: #59636e }
.card { fill: #ffffff; stroke: #d1d9e0 } .grid { stroke: #d1d9e0 } .target { stroke: #1f2328; stroke-width: 2 }
.met { fill: #218bff } .missed { fill: #e16f24 }
@media (prefers-color-scheme: dark) {
  text { fill: #f0f6fc } .note { fill: #9198a1 }
  .card { fill: #0d1117; stroke: #3d444d } .grid { stroke: #3d444d } .target { stroke: #f0f6fc }
}";

pub fn update(path: &Path, measured: &Ratios) -> Result<()> {
    let mut ratios = match fs::read_to_string(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ratios::new(),
        svg => ratios_in(&svg?),
    };
    ratios.extend(measured);
    Ok(fs::write(path, draw(&ratios))?)
}

fn start_of_bar(headline: Headline) -> String {
    format!(r#"<g id="{headline:?}" data-ratio=""#)
}

fn ratios_in(svg: &str) -> Ratios {
    let stored = |it: &Description| {
        let (_, rest) = svg.split_once(&start_of_bar(it.headline))?;
        Some((it.headline, rest.split_once('"')?.0.parse().ok()?))
    };
    HEADLINES.iter().filter_map(stored).collect()
}

fn x_of(ratio: f64) -> f64 {
    (LEFT + ratio.clamp(0.0, LONGEST) * SCALE).round()
}

fn draw(ratios: &Ratios) -> String {
    let (mut bars, mut bottom) = (String::new(), TOP);
    for it in &HEADLINES {
        if let Some(ratio) = ratios.get(&it.headline) {
            bars += &bar(it, *ratio, bottom);
            bottom += ROW;
        }
    }
    let grid = String::from_iter([0.0, 0.5, 1.0, 1.5].map(|ratio| {
        let (x, baseline) = (x_of(ratio), bottom + 16.0);
        format!(
            r#"<path class="grid" d="M{x} {TOP}V{bottom}"/><text class="note" x="{x}" y="{baseline}" text-anchor="middle">{ratio}×</text>
"#
        )
    }));
    let height = bottom + 32.0;
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" viewBox="0 0 {WIDTH} {height}" role="img">
<!-- Drawn by the benchmark. See performance.md. -->
<title>The benchmark's headline ratios, each with its target</title>
<style>
{STYLE}
</style>
<rect class="card" x="0.5" y="0.5" width="{}" height="{}" rx="6"/>
<text class="strong" x="20" y="32">Our cost divided by a yardstick's. Shorter is better.</text>
<text class="note" x="20" y="52">Measured without Unity, in a stand-in Editor on Linux. The mark on each row is its target.</text>
{grid}{bars}</svg>
"#,
        WIDTH - 1.0,
        height - 1.0
    )
}

fn bar(it: &Description, ratio: f64, top: f64) -> String {
    let (class, verdict) = if ratio <= it.target {
        ("met", "target")
    } else {
        ("missed", "misses")
    };
    let (length, mark, figures) = (x_of(ratio) - LEFT, x_of(it.target), WIDTH - 20.0);
    let decimals = if ratio < 0.2 { 3 } else { 2 };
    format!(
        r#"{}{ratio:.4}" transform="translate(0 {top})">
  <text x="20" y="18">{}</text><text class="note" x="20" y="34">against {}</text>
  <rect class="{class}" x="{LEFT}" y="13" width="{length}" height="18"/><path class="target" d="M{mark} 8v28"/>
  <text class="strong" x="{figures}" y="18" text-anchor="end">{ratio:.decimals$}×</text><text class="note" x="{figures}" y="34" text-anchor="end">{verdict} {}×</text>
</g>
"#,
        start_of_bar(it.headline),
        it.subject,
        it.yardstick,
        it.target
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_run_of_some_suites_keeps_the_other_bars() -> Result<()> {
        let folder = tempfile::tempdir()?;
        let path = folder.path().join("chart.svg");
        let first = [(Headline::Reload, 0.9), (Headline::HotReload, 0.125)];
        update(&path, &first.into())?;
        update(&path, &[(Headline::Reload, 0.25)].into())?;
        let expected = [(Headline::Reload, 0.25), (Headline::HotReload, 0.125)];
        assert_eq!(ratios_in(&fs::read_to_string(path)?), expected.into());
        Ok(())
    }
}
