//! The ratios that the README's chart shows. Each is ours divided by a yardstick, so less is better.

use std::collections::BTreeMap;

use super::print_heading;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Headline {
    Call,
    HotReload,
    Reload,
    Freshness,
    Scan,
    References,
    Memory,
}

pub struct Description {
    pub headline: Headline,
    pub subject: &'static str,
    pub yardstick: &'static str,
    /// The highest ratio that meets the aim.
    pub target: f64,
}

/// In the order of the chart.
pub const HEADLINES: [Description; 7] = [
    Description {
        headline: Headline::Call,
        subject: "An Editor call",
        yardstick: "the same call through MCP for Unity",
        target: 0.033,
    },
    Description {
        headline: Headline::HotReload,
        subject: "From edit to effect with hot_reload",
        yardstick: "compile and reload, at 1,000 scripts",
        target: 0.2,
    },
    Description {
        headline: Headline::Reload,
        subject: "Time added to a reload",
        yardstick: "a reload without the package",
        target: 0.3,
    },
    Description {
        headline: Headline::Freshness,
        subject: "Freshness check, 20,000 scripts, Wine",
        yardstick: "the same check at 200 scripts",
        target: 1.5,
    },
    Description {
        headline: Headline::Scan,
        subject: "A call that scans 5,000 scripts",
        yardstick: "a call through MCP for Unity",
        target: 0.5,
    },
    Description {
        headline: Headline::References,
        subject: "A later find_references",
        yardstick: "rg -l, at 10,000 files",
        target: 0.1,
    },
    Description {
        headline: Headline::Memory,
        subject: "Idle memory added to the Editor",
        yardstick: "the server of MCP for Unity",
        target: 0.2,
    },
];

pub type Ratios = BTreeMap<Headline, f64>;

/// What the suites of one run have reported.
pub struct Headlines {
    /// Whether a suite should skip the measurements that give no headline.
    pub is_quick: bool,
    pub ratios: Ratios,
}

impl Headlines {
    /// `ratio` is our figure divided by the yardstick's.
    pub fn report(&mut self, headline: Headline, ratio: f64) {
        self.ratios.insert(headline, ratio);
    }

    pub fn print(&self) {
        if !self.ratios.is_empty() {
            print_heading("Headline | Against | Ratio | Target | Met");
        }
        for it in &HEADLINES {
            if let Some(ratio) = self.ratios.get(&it.headline) {
                let is_met = if *ratio <= it.target { "yes" } else { "no" };
                println!(
                    "| {} | {} | {ratio:.3} | {} | {is_met} |",
                    it.subject, it.yardstick, it.target
                );
            }
        }
    }
}
