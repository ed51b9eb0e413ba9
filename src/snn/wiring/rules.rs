//! Making synapses. Each row has its own random stream, so threads change nothing.

use std::ops::Range;

use super::{Adjacency, MAX_SYNAPSES, Wiring, sort_by_counting};
use crate::error::{require, suggestion};
use crate::runtime::Cores;
use crate::snn::stream::{Stream, Trials, WIRING};
use crate::{Error, Result, platform};

/// About how many synapses a thread makes at a time.
const BATCH: usize = 1 << 15;

/// Which pairs of neurons get a synapse. A flag says whether a neuron may connect to itself.
#[derive(Clone, Copy, Debug)]
pub enum Rule<'a> {
    /// From each of these sources to the target in the same place.
    List(&'a [u32], &'a [u32]),
    /// From each source to the target of the same index.
    OneToOne,
    /// Each pair, with this chance.
    Probability(f64, bool),
    /// To each target, from so many different sources.
    InDegree(usize, bool),
    /// From each source, to so many different targets.
    OutDegree(usize, bool),
}

impl Rule<'_> {
    /// The rule of this name, with a probability or a degree if it takes one.
    pub fn named(name: &str, amount: f64, autapses: bool) -> Result<Self> {
        let degree = || {
            require!(
                amount >= 0.0 && amount.fract() == 0.0,
                "a degree must be a whole number, not {amount}"
            );
            Ok(amount as usize)
        };
        match name {
            "one_to_one" => Ok(Self::OneToOne),
            "all_to_all" => Ok(Self::Probability(1.0, autapses)),
            "probability" => Ok(Self::Probability(amount, autapses)),
            "in_degree" => Ok(Self::InDegree(degree()?, autapses)),
            "out_degree" => Ok(Self::OutDegree(degree()?, autapses)),
            _ => {
                let hint = suggestion(
                    name,
                    ["one_to_one", "all_to_all", "probability", "in_degree", "out_degree"],
                );
                Err(Error::InvalidArgument(format!("there is no rule `{name:.64}`{hint}")))
            }
        }
    }
}

pub struct Wirer<'a> {
    pub cores: &'a Cores,
    pub key: [u32; 2],
    /// The projection's number.
    pub block: u32,
    /// Its sources and its targets.
    pub spans: [Range<u32>; 2],
    /// Whether they are of one population.
    pub is_recurrent: bool,
}

/// The neurons that one may be joined to.
struct Candidates {
    first: u32,
    count: u32,
    /// Itself, if it is left out.
    skipped: u32,
}

impl Candidates {
    fn get(&self, index: u32) -> u32 {
        self.first + index + u32::from(self.first + index >= self.skipped)
    }
}

fn require_count(count: f64) -> Result<usize> {
    require!(
        count <= MAX_SYNAPSES as f64,
        "a projection has at most {MAX_SYNAPSES} synapses, and this would have {count:.0}"
    );
    Ok(count as usize)
}

impl Wirer<'_> {
    pub fn wire(&self, rule: Rule) -> Result<Wiring> {
        let [sources, targets] = self.spans.each_ref().map(ExactSizeIterator::len);
        let forward = match rule {
            Rule::List(sources, targets) => return self.listed(sources, targets),
            Rule::OneToOne => {
                require!(
                    sources == targets,
                    "one_to_one needs as many sources as targets, not {sources} and {targets}"
                );
                self.rows(0, |_, _| 1, |_, row, out| out[0] = self.spans[1].start + row)?
            }
            Rule::Probability(chance, autapses) => self.by_chance(chance, autapses)?,
            Rule::OutDegree(degree, autapses) => self.by_degree(0, degree, autapses)?,
            Rule::InDegree(degree, autapses) => {
                let spans = [self.spans[1].clone(), self.spans[0].clone()];
                let forward = Wiring::new(self.by_degree(1, degree, autapses)?, spans, Vec::new())
                    .backward()?;
                Adjacency { synapses: Vec::new(), ..forward }
            }
        };
        Ok(Wiring::new(forward, self.spans.clone(), Vec::new()))
    }

    fn stream(&self) -> Stream {
        Stream::new(self.cores.level(), self.key, WIRING + self.block)
    }

    fn candidates(&self, side: usize, row: u32, autapses: bool) -> Candidates {
        let (own, others) = (self.spans[side].start + row, &self.spans[1 - side]);
        let is_skipped = !autapses && self.is_recurrent && others.contains(&own);
        let count = others.len() as u32 - u32::from(is_skipped);
        Candidates { first: others.start, count, skipped: if is_skipped { own } else { u32::MAX } }
    }

    /// A row for each neuron of a side. `count` and `fill` each get its stream from the start.
    fn rows(
        &self,
        side: usize,
        count: impl Fn(&mut Stream, u32) -> u32 + Sync,
        fill: impl Fn(&mut Stream, u32, &mut [u32]) + Sync,
    ) -> Result<Adjacency> {
        let rows = self.spans[side].len();
        let (mut starts, streams) = (platform::zeros::<u32>(rows + 1)?, || {
            (0..self.cores.threads()).map(|_| self.stream())
        });
        self.cores.for_each(
            streams(),
            starts[1..].chunks_mut(256).enumerate(),
            |stream, (batch, counts)| {
                for (row, own) in (batch as u32 * 256..).zip(counts) {
                    stream.start(row, 0);
                    *own = count(stream, row);
                }
            },
        );
        let total = require_count(starts.iter().map(|&count| f64::from(count)).sum())?;
        (1..=rows).for_each(|row| starts[row] += starts[row - 1]);
        let (mut ends, batch_rows) =
            (platform::zeros::<u32>(total)?, BATCH.div_ceil(total / rows + 1));
        let mut rest = &mut ends[..];
        let batches = (0..rows).step_by(batch_rows).map(|first| {
            let edges = &starts[first..=rows.min(first + batch_rows)];
            let own = rest.split_off_mut(..(edges[edges.len() - 1] - edges[0]) as usize);
            (first as u32, edges, own.expect("the rows add up"))
        });
        self.cores.for_each(streams(), batches, |stream, (first, edges, ends)| {
            for (row, edge) in (first..).zip(edges.windows(2)) {
                stream.start(row, 0);
                fill(
                    stream,
                    row,
                    &mut ends[(edge[0] - edges[0]) as usize..(edge[1] - edges[0]) as usize],
                );
            }
        });
        Ok(Adjacency { starts, ends, ..Adjacency::default() })
    }

    /// Jumps from each synapse to the next, so that pairs without one cost nothing.
    fn by_chance(&self, chance: f64, autapses: bool) -> Result<Adjacency> {
        require!((0.0..=1.0).contains(&chance), "a probability must be from 0 to 1, not {chance}");
        platform::require_memory(
            4 * require_count(chance * self.spans[0].len() as f64 * self.spans[1].len() as f64)?
                as u64,
        )?;
        let trials = Trials::new(self.cores.level(), chance);
        let walk = |stream: &mut Stream, row, visit: &mut dyn FnMut(u32)| {
            let (candidates, mut index) = (self.candidates(0, row, autapses), 0);
            loop {
                index += if chance == 1.0 { 0 } else { stream.failures(trials) };
                if index >= candidates.count.into() {
                    break;
                }
                visit(candidates.get(index as u32));
                index += 1;
            }
        };
        let count = |stream: &mut Stream, row| {
            let mut count = 0;
            walk(stream, row, &mut |_| count += 1);
            count
        };
        self.rows(0, count, |stream, row, out| {
            let mut out = out.iter_mut();
            walk(stream, row, &mut |end| *out.next().expect("it was counted") = end);
        })
    }

    fn by_degree(&self, side: usize, degree: usize, autapses: bool) -> Result<Adjacency> {
        let rows = 0..self.spans[side].len() as u32;
        let fewest =
            rows.clone().map(|row| self.candidates(side, row, autapses).count).min().unwrap_or(0);
        require!(
            degree <= fewest as usize,
            "a degree of {degree} needs as many partners, and a neuron has only {fewest}"
        );
        require_count(degree as f64 * rows.len() as f64)?;
        self.rows(
            side,
            |_, _| degree as u32,
            |stream, row, out| {
                let candidates = self.candidates(side, row, autapses);
                sample(stream, candidates.count, out);
                out.iter_mut().for_each(|index| *index = candidates.get(*index));
            },
        )
    }

    fn listed(&self, sources: &[u32], targets: &[u32]) -> Result<Wiring> {
        require!(
            sources.len() == targets.len(),
            "{} sources need as many targets, not {}",
            sources.len(),
            targets.len()
        );
        let count = require_count(sources.len() as f64)?;
        for ((list, span), what) in
            [sources, targets].iter().zip(&self.spans).zip(["source", "target"])
        {
            if let Some(at) = list.iter().position(|&index| index as usize >= span.len()) {
                let (index, size) = (list[at], span.len());
                return Err(Error::InvalidArgument(format!(
                    "synapse {at} has the {what} {index}, and there are only {size}"
                )));
            }
        }
        let is_in_order = sources.iter().zip(targets).is_sorted_by(|a, b| a < b);
        let (mut ends, mut numbers) =
            (platform::zeros(count)?, platform::zeros(if is_in_order { 0 } else { count })?);
        let entries = |visit: &mut dyn FnMut(u32, usize)| {
            sources.iter().enumerate().for_each(|(at, &source)| visit(source, at))
        };
        let starts = sort_by_counting(self.spans[0].len(), entries, |at, number| {
            ends[at] = self.spans[1].start + targets[number];
            numbers.get_mut(at).into_iter().for_each(|own| *own = number as u32);
        })?;
        let mut wiring = Wiring::new(
            Adjacency { starts, ends, ..Adjacency::default() },
            self.spans.clone(),
            numbers,
        );
        if !is_in_order {
            wiring.reorder(&[])?;
        }
        Ok(wiring)
    }
}

/// Fills `out` with different numbers below `count`, in order. Every such set is as likely.
fn sample(stream: &mut Stream, count: u32, out: &mut [u32]) {
    let mut found = 0;
    if out.len() as u64 * 8 >= count.into() {
        // Each is taken with the chance of those still wanted among those left.
        for index in 0..count {
            if found < out.len() {
                out[found] = index;
                found += usize::from((stream.below(count - index) as usize) < out.len() - found);
            }
        }
    }
    while found < out.len() {
        out[found..].fill_with(|| stream.below(count));
        out.sort_unstable();
        found = 1;
        for at in 1..out.len() {
            out[found] = out[at];
            found += usize::from(out[found] != out[found - 1]);
        }
    }
}
