//! The kernel that takes every neuron through a step.
//!
//! A step's input is complete only when its launches have ended. So a launch first gives each neuron
//! the input and the reset of the step before, and a slice ends with one that does no more than that.

use std::collections::HashMap;

use zekit_compiler::number::{Mask, Number, Real};
use zekit_compiler::trace::{self, Float, Long, Team, Val, Var};

use super::delivery::Crew;
use super::memory::{Network, Subject};
use super::{
    Column, Delays, Input, Launch, Layout, Neurons, Pathway, Population, Routine, Schedule,
    TIDY_STEPS, receive, tidy,
};

/// A team's share of one population.
struct Share<'a> {
    population: &'a Population,
    pathways: Vec<&'a Pathway>,
    /// Whether the team has one.
    is_taken: Val<bool>,
    copy: Val<u32>,
    first_word: Val<u32>,
}

pub fn kernel<T: Float>(layout: &Layout, schedule: Schedule) -> Launch {
    let (team, mut groups) = (Team::new(schedule.team_width), 0_u32);
    let kernel = trace::kernel("snn_neurons", schedule.group_size, || {
        let (network, goes_on) = (Network::<T>::declare(layout), !trace::word().equals(0.into()));
        let shares = shares(layout, schedule, &mut groups);
        let items = schedule.team_words * 32 / team.width();
        let fired: Vec<_> = (0..items).map(|_| Var::new(Val::from(0_u32))).collect();
        for share in &shares {
            let Some(neurons) = &share.population.neurons else { continue };
            trace::when(share.is_taken, || {
                share.advance(network, neurons, goes_on, (team, &fired))
            });
        }
        // Some drivers miscompile a collective inside a branch, so this stands between two.
        let ballots: Vec<_> =
            fired.iter().map(|it| team.ballot(!it.get().equals(0.into()))).collect();
        let join = |parts: &[Val<u32>]| {
            let shifted =
                parts.iter().enumerate().map(|(at, &part)| part << (at * team.width() as usize));
            shifted.fold(Val::from(0), |word, part| word | part)
        };
        let words: Vec<_> = ballots.chunks(32 / team.width() as usize).map(join).collect();
        for share in &shares {
            trace::when(share.is_taken & goes_on, || share.spread(network, team, &words));
        }
    });
    (kernel, groups.max(1))
}

fn shares<'a>(layout: &'a Layout, schedule: Schedule, groups: &mut u32) -> Vec<Share<'a>> {
    let (team, group_teams) =
        (Team::new(schedule.team_width), schedule.group_size / schedule.team_width);
    let share = |(number, population): (usize, &'a Population)| {
        let is_own = |it: &&Pathway| it.population == number && it.is_owned();
        let pathways: Vec<_> = layout.pathways.iter().filter(is_own).collect();
        if population.neurons.is_none() && pathways.is_empty() {
            return None;
        }
        let copy_teams = population.words().div_ceil(schedule.team_words);
        let (teams, index) = (
            copy_teams * layout.copies,
            (trace::group_id() - *groups) * group_teams + team.index(),
        );
        *groups += teams.div_ceil(group_teams);
        let (copy, index_in_copy) = match layout.copies {
            1 => (0.into(), index),
            _ => (index / copy_teams, index % copy_teams),
        };
        let (is_taken, first_word) =
            (index.is_below(teams.into()), index_in_copy * schedule.team_words);
        Some(Share { population, pathways, is_taken, copy, first_word })
    };
    layout.populations.iter().enumerate().filter_map(share).collect()
}

/// The word at `place`, which is not known while tracing.
fn pick(words: &[Val<u32>], place: Val<u32>) -> Val<u32> {
    (0..)
        .zip(words)
        .fold(words[0], |other, (at, &word)| place.equals(at.into()).select(word, other))
}

impl Share<'_> {
    /// Each work-item takes several neurons, and asks for all their numbers before it uses any.
    fn advance<T: Float>(
        &self,
        network: Network<T>,
        neurons: &Neurons,
        goes_on: Val<bool>,
        (team, fired): (Team, &[Var<u32>]),
    ) {
        let (size, pitch) = (self.population.size, self.population.words() * 32);
        let indices = (0..fired.len() as u32)
            .map(|item| self.first_word * 32 + team.lane() + item * team.width());
        // Whatever lies past a population's end is another's to write, so it is not even read.
        let is_whole = pitch.is_multiple_of(fired.len() as u32 * team.width());
        let load = |index: Val<u32>| {
            let element = if is_whole {
                index
            } else {
                index
                    .is_below(pitch.into())
                    .select(index, index % team.width() + self.first_word * 32)
            };
            let subject = Subject { copy: self.copy, element, ends: [element; 2], pitch };
            (index, Neuron::load(network, neurons, subject))
        };
        for ((index, neuron), fired) in indices.map(load).collect::<Vec<_>>().into_iter().zip(fired)
        {
            let is_there =
                if is_whole && size == pitch { true.into() } else { index.is_below(size.into()) };
            trace::when(is_there, || {
                neuron.settle(network.earlier());
                trace::when(goes_on, || {
                    neuron.begin(network);
                    fired.set(neuron.has_fired().select(1.into(), 0.into()));
                });
                neuron.store(network);
            });
        }
    }

    /// Adds the team's spikes to the history, and delivers those that are due.
    fn spread<T: Float>(&self, network: Network<T>, team: Team, found: &[Val<u32>]) {
        let (population, count) = (self.population, found.len() as u32);
        let row = |delay: u32| population.row(network.layout, network.step - delay, self.copy);
        let is_there =
            |place: Val<u32>| (self.first_word + place).is_below(population.words().into());
        if population.neurons.is_some() {
            trace::for_range(team.lane(), count, team.width(), |place| {
                trace::when(is_there(place), || {
                    network.words.store(row(0) + self.first_word + place, pick(found, place))
                });
            });
        }
        let crew = Crew { copy: self.copy, lane: team.lane(), lanes: team.width() };
        for pathway in &self.pathways {
            let Delays::Shared(delay) = pathway.delays else { continue };
            let earlier = |place: u32| {
                let index = is_there(place.into()).select(self.first_word + place, self.first_word);
                network.words.load(row(delay) + index)
            };
            let is_fresh = delay == 0 && population.neurons.is_some();
            let words = if is_fresh { found.to_vec() } else { (0..count).map(earlier).collect() };
            let any = words.iter().fold(Val::from(0), |any, &word| any | word);
            trace::when(!any.equals(0.into()), || {
                trace::for_range(0, count, 1, |place| {
                    pathway.deliver(
                        network,
                        crew,
                        [self.first_word + place, pick(&words, place)],
                        delay.into(),
                    );
                });
            });
        }
    }
}

/// One neuron, in registers.
struct Neuron<'a, T> {
    model: &'a Neurons,
    subject: Subject,
    /// The variables that are in use at every step, as loaded and as they are now.
    variables: Vec<(Column, Val<T>, Var<T>)>,
    /// The rest of what its update reads from memory.
    fixed: HashMap<Input, Val<T>>,
    /// Each channel's sum, and its quantum.
    sums: Vec<(Long, Val<T>)>,
}

impl<'a, T: Float> Neuron<'a, T> {
    fn load(network: Network<T>, model: &'a Neurons, subject: Subject) -> Self {
        let inputs = model.update.inputs();
        let is_read = |column: &Column| inputs.contains(&Input::Own(*column));
        let mut columns: Vec<_> =
            model.reset.stores.iter().map(|store| store.0).filter(is_read).collect();
        columns.extend(model.update.stores.iter().map(|store| store.0).chain([model.wait]));
        columns.extend(model.channels.iter().map(|channel| channel.variable));
        columns.extend(model.integrated.iter().map(|variable| variable.0));
        columns.sort_by_key(|column| column.offset);
        columns.dedup();
        let is_fixed = |input: &Input| match input {
            Input::Own(column) => !columns.contains(column),
            _ => matches!(input, Input::Shared(_)),
        };
        let fixed = inputs
            .iter()
            .copied()
            .filter(is_fixed)
            .map(|it| (it, network.read(it, subject)))
            .collect();
        let variable = |column| {
            let value = network.read(Input::Own(column), subject);
            (column, value, Var::new(value))
        };
        let sums = model.channels.iter().map(|&channel| {
            let at = network.earlier().sum(channel, subject.copy, subject.element);
            let sum = match channel.is_wide {
                true => Long { low: network.sums.load(at), high: network.sums.load(at + 1) },
                false => Long::signed(network.sums.load(at)),
            };
            (sum, network.read(Input::Shared(channel.scale), subject))
        });
        Self {
            model,
            subject,
            fixed,
            sums: sums.collect(),
            variables: columns.into_iter().map(variable).collect(),
        }
    }

    fn variable(&self, column: Column) -> Option<Var<T>> {
        self.variables.iter().find(|variable| variable.0 == column).map(|variable| variable.2)
    }

    fn loaded(&self, column: Column) -> Var<T> {
        self.variable(column).expect("it is in use at every step")
    }

    fn read(&self, network: Network<T>, input: Input) -> Val<T> {
        match input {
            Input::Own(column) if self.variable(column).is_some() => self.loaded(column).get(),
            _ => {
                self.fixed.get(&input).copied().unwrap_or_else(|| network.read(input, self.subject))
            }
        }
    }

    fn run(&self, network: Network<T>, routine: &Routine) {
        let values = routine.terms.trace(&routine.outputs(), |input| self.read(network, input));
        network.check(routine, &values);
        for (&(column, _), value) in routine.stores.iter().zip(values) {
            match self.variable(column) {
                Some(variable) => variable.set(value),
                None => network.reals.store(self.subject.own(column), value),
            }
        }
    }

    fn has_fired(&self) -> Val<bool> {
        self.loaded(self.model.wait).get().is_below(Real::of(0.0))
    }

    /// Ends a step: takes its input, and resets the neuron if it fired.
    fn settle(&self, network: Network<T>) {
        let (model, subject) = (self.model, self.subject);
        let is_refractory = !self.loaded(model.wait).get().equals(Real::of(0.0));
        for (&channel, &(sum, quantum)) in model.channels.iter().zip(&self.sums) {
            let (quanta, any) = match channel.is_wide {
                true => (sum.to_real(), sum.low | sum.high),
                false => (Val::from_signed(sum.low), sum.low),
            };
            let variable = self.loaded(channel.variable);
            variable.set(receive(variable.get(), quanta, quantum, is_refractory & channel.is_held));
            trace::when(!any.equals(0.into()), || {
                let at = network.sum(channel, subject.copy, subject.element);
                (0..=u32::from(channel.is_wide))
                    .for_each(|word| network.sums.store(at + word, 0.into()));
            });
        }
        trace::when(self.has_fired(), || {
            self.run(network, &model.reset);
            // An atomic that gives no result is not waited for.
            network.words.atomic_add(subject.own(model.counts), 1.into());
        });
    }

    fn begin(&self, network: Network<T>) {
        let (model, subject) = (self.model, self.subject);
        let is_due = |every: u32| (network.step % every).equals(0.into());
        trace::when(is_due(TIDY_STEPS), || {
            for &(column, code) in &model.integrated {
                let (value, is_finite) = tidy(self.loaded(column).get());
                self.loaded(column).set(value);
                network.fail_unless(is_finite, code);
            }
        });
        for probe in &model.probes {
            let index = subject.element - probe.neurons.start;
            trace::when(
                index.is_below((probe.neurons.len() as u32).into()) & is_due(probe.every),
                || {
                    let row = probe.row(network.layout, network.place, subject.copy);
                    network
                        .reals
                        .store(row + index, self.read(network, Input::Own(probe.variable)));
                },
            );
        }
        self.run(network, &model.update);
    }

    /// Most variables that are not integrated seldom change.
    fn store(&self, network: Network<T>) {
        for &(column, before, variable) in &self.variables {
            let (now, always) =
                (variable.get(), self.model.integrated.iter().any(|it| it.0 == column));
            let has_changed = !now.to_bits().equals(before.to_bits());
            trace::when(has_changed | always, || {
                network.reals.store(self.subject.own(column), now)
            });
        }
    }
}
