//! Limits what a scenario may cost an agent: the number of its calls, and the size of their replies.

use serde::Deserialize;
use serde_json::Value;

use super::pattern::Mismatch;
use crate::reply::Object;

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Cost {
    calls: usize,
    reply_bytes: usize,
}

impl Cost {
    /// Each step of a batch counts as a call.
    pub fn add(&mut self, arguments: &Object, reply: &Value) {
        let steps = arguments.get("commands").and_then(Value::as_array);
        self.calls += steps.map_or(1, Vec::len);
        self.reply_bytes += reply.to_string().len();
    }

    pub fn require_within(self, budget: Self) -> Result<(), Mismatch> {
        match self.calls <= budget.calls && self.reply_bytes <= budget.reply_bytes {
            true => Ok(()),
            false => Err(Mismatch::new(format!("at most {budget}"), self)),
        }
    }
}

impl std::fmt::Display for Cost {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let Self { calls, reply_bytes } = self;
        write!(out, "{calls} calls and {reply_bytes} bytes of replies")
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_batch_costs_as_many_calls_as_it_has_steps() {
        let mut cost = Cost::default();
        cost.add(&Object::new(), &json!({}));
        let batch = Object::from_iter([("commands".to_owned(), json!([{}, {}]))]);
        cost.add(&batch, &json!([]));
        let fits = |calls, reply_bytes| cost.require_within(Cost { calls, reply_bytes }).is_ok();
        assert!(fits(3, 4) && !fits(2, 4) && !fits(3, 3));
    }
}
