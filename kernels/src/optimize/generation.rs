//! The kernel that advances a population.

use std::marker::PhantomData;

use zekit_compiler::ir::{Kernel, Scope};
use zekit_compiler::number::{Number, Real};
use zekit_compiler::trace::{self, Float, Memory, Team, Val};

use super::attraction::Lights;
use super::coding::decode_at;
use super::control::Controls;
use super::draws::{self, Purpose, Ration};
use super::election::{Held, TRAIL, Table, Traced, best_in_group};
use super::rows::{Piece, Row, Walker};
use super::rule::{Gene, Peers};
use super::{Objective, Rule, Shape, Standing};

/// Which stages a kernel runs.
#[derive(Clone, Copy)]
pub enum Stages<'a> {
    /// All three, fused.
    All(&'a Objective, Workplace),
    /// Writes the candidates to `batch`, and [decoded](super::decode) and without padding to
    /// `decoded`. It changes no state.
    Propose,
    /// Reads the candidates from `batch`, and their ranks from `ranks`.
    Select,
}

/// Where a fused kernel keeps what it works on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Workplace {
    /// Candidates are evaluated in their rows, however long those are.
    Rows,
    /// Candidates are evaluated in local memory, and written out only if they are needed.
    Tile,
    /// As `Tile`, but one group holds up to this many individuals in local memory, and runs many
    /// generations in one launch.
    Resident(u32),
}

/// Describes a kernel that runs a generation, with one team for each individual.
///
/// Its buffers are `points`; `standings`; `constants`; `control`; and the two that a single
/// stage names. After its [`TRAIL`], `standings` has one half for even generations to read and one
/// for odd ones; each holds a standing for every individual, then the best of each group.
///
/// Its words are the population; the `step`; 1 for generation 0 and otherwise 0; the first and the
/// end of the individuals to advance; and 1 if others have been advanced in this generation already.
/// Every launch of a run must have as many groups.
///
/// Once the best rank is below the [goal](super::Control::goal), steps only carry the state on.
#[derive(Clone, Copy)]
pub struct Generation<'a> {
    /// The size of a point.
    pub shape: Shape,
    /// What it runs.
    pub stages: Stages<'a>,
    /// Who shares an individual.
    pub team: Team,
    /// The widest team that the device has.
    pub sub_group: Team,
    /// Work-items in a group.
    pub group_size: u32,
}

impl Generation<'_> {
    /// Elements from one candidate of a tile to the next: an odd multiple of the team's width,
    /// which keeps the teams of a sub-group in different banks of local memory.
    pub fn tile_stride(shape: Shape, team: Team) -> u32 {
        let unit = team.width().max(shape.load_width());
        if unit == Team::MAX_WIDTH {
            shape.stride
        } else {
            (shape.stride.div_ceil(unit) | 1) * unit
        }
    }

    /// Traces the kernel.
    pub fn kernel<T: Float, U: Rule>(self) -> Kernel {
        trace::kernel(U::NAME, self.group_size, || {
            let tracer = Tracer::<T, U>::new(self);
            match self.stages {
                Stages::All(_, Workplace::Resident(capacity)) => tracer.resident(capacity),
                _ => tracer.one_generation(),
            }
        })
    }

    fn teams(self) -> u32 {
        self.group_size / self.team.width()
    }
}

/// The kernel's arguments.
struct Tracer<'a, T: Float, U> {
    layout: Generation<'a>,
    points: Memory<T>,
    standings: Memory<u32>,
    constants: Memory<T>,
    /// Where candidates wait to be evaluated, if not in their rows.
    candidates: Option<Memory<T>>,
    decoded: Option<Memory<T>>,
    ranks: Option<Memory<T::Unsigned>>,
    control: Controls<T>,
    population: Val<u32>,
    step: Val<u32>,
    starts: Val<bool>,
    range: [Val<u32>; 2],
    continues: Val<bool>,
    rule: PhantomData<U>,
}

/// The state that one generation reads and writes.
#[derive(Clone, Copy)]
struct Round<T: Float> {
    generation: Val<u32>,
    is_first: Val<bool>,
    points: Memory<T>,
    before: Table<T>,
    after: Table<T>,
    leader: Traced<T>,
}

impl<T: Float, U> Peers<Val<T>> for (&Tracer<'_, T, U>, Round<T>) {
    fn population(&self) -> Val<u32> {
        self.0.population
    }
    fn dimensions(&self) -> u32 {
        self.0.layout.shape.dimensions
    }
    fn standing(&self, individual: Val<u32>) -> Traced<T> {
        self.1.before.get(individual)
    }
    fn leader(&self) -> Traced<T> {
        self.1.leader
    }
}

impl<'a, T: Float, U: Rule> Tracer<'a, T, U> {
    fn new(layout: Generation<'a>) -> Self {
        let (points, standings) = (Memory::buffer("points"), Memory::buffer("standings"));
        let (constants, control) =
            (Memory::buffer("constants"), Memory::<T::Unsigned>::buffer("control"));
        let tile = layout.teams() * Generation::tile_stride(layout.shape, layout.team);
        let candidates = match layout.stages {
            Stages::All(_, Workplace::Rows) => None,
            Stages::All(..) => Some(Memory::local("tile", tile)),
            _ => Some(Memory::buffer("batch")),
        };
        let decoded = matches!(layout.stages, Stages::Propose).then(|| Memory::buffer("decoded"));
        let ranks = matches!(layout.stages, Stages::Select).then(|| Memory::buffer("ranks"));
        let control = Controls::read(control);
        let [population, step, starts, first, end, continues] = [(); 6].map(|()| trace::word());
        Self {
            layout,
            points,
            standings,
            constants,
            candidates,
            decoded,
            ranks,
            control,
            population,
            step,
            starts: starts.equals(1.into()),
            range: [first, end],
            continues: continues.equals(1.into()),
            rule: PhantomData,
        }
    }

    /// The half of the `standings` buffer that the generation `step` reads.
    fn stored(&self, step: Val<u32>) -> Table<T> {
        let half = self.population + trace::group_count();
        Table::new(self.standings).from((step & 1) * half + TRAIL)
    }

    /// The best of the first `count` standings of `table`.
    fn leader(&self, table: Table<T>, count: Val<u32>, is_first: Val<bool>) -> Traced<T> {
        table.best(self.layout.sub_group, Val::select(is_first, 0.into(), count))
    }

    fn leave_trail(&self, step: Val<u32>, leader: Traced<T>) {
        Table::new(self.standings).set(step, leader);
    }

    fn one_generation(&self) {
        let Generation { stages, sub_group, group_size, .. } = self.layout;
        let (before, after) = (self.stored(self.step), self.stored(self.step + 1));
        let (group, groups, [first, end]) = (trace::group_id(), trace::group_count(), self.range);
        let leader = self.leader(before.from(self.population), groups, self.starts);
        let (generation, is_first) = (self.control.base + self.step, self.starts);
        let round = Round { generation, is_first, points: self.points, before, after, leader };
        let (best, teams) = (Held::new(Standing::last()), self.layout.teams());
        trace::for_range(first + group * teams, end, groups * teams, |batch| {
            best.offer(self.advance(round, batch, end));
        });
        if !matches!(stages, Stages::Propose) {
            best.set(best_in_group(sub_group, group_size, best.get()));
            trace::when(trace::local_id().equals(0.into()), || {
                let entry = self.population + group;
                trace::when(self.continues, || best.offer(after.get(entry)));
                after.set(entry, best.get());
                trace::when(group.equals(0.into()), || self.leave_trail(self.step, leader));
            });
        }
    }

    fn resident(&self, capacity: u32) {
        let Generation { shape, group_size, .. } = self.layout;
        let points = Memory::local("resident points", capacity * U::ROWS * shape.stride);
        let standings = Table::<T>::local("resident standings", 2 * capacity);
        let held = |step: Val<u32>| standings.from((step & 1) * capacity);
        let copy = |from: (Memory<T>, Table<T>), to: (Memory<T>, Table<T>)| {
            let (elements, width) =
                (self.population * (U::ROWS * shape.stride), shape.load_width());
            trace::for_range(trace::local_id() * width, elements, group_size * width, |at| {
                to.0.store_many(at, &from.0.load_many(at, width));
            });
            trace::for_range(trace::local_id(), self.population, group_size, |individual| {
                to.1.set(individual, from.1.get(individual));
            });
        };
        trace::when(!self.starts, || {
            copy((self.points, self.stored(self.step)), (points, held(self.step)));
        });
        trace::barrier(Scope::Group);
        let end = self.step + self.control.count;
        trace::for_range(self.step, end, 1, |step| {
            let generation = self.control.base + step;
            let (is_first, before, after) =
                (generation.equals(0.into()), held(step), held(step + 1));
            let leader = self.leader(before, self.population, is_first);
            let round = Round { generation, is_first, points, before, after, leader };
            trace::for_range(0, capacity, self.layout.teams(), |batch| {
                self.advance(round, batch, self.population);
            });
            trace::when(trace::local_id().equals(0.into()), || self.leave_trail(step, leader));
            trace::barrier(Scope::Group);
        });
        copy((points, held(end)), (self.points, self.stored(end)));
        // After reaching its goal, a run goes on from a step that may be odd or even.
        trace::for_range(trace::local_id(), self.population, group_size, |individual| {
            self.stored(end + 1).set(individual, held(end).get(individual));
        });
    }

    /// Advances the individuals from `batch`, one for each team, and gives their new standings.
    fn advance(&self, round: Round<T>, batch: Val<u32>, end: Val<u32>) -> Traced<T> {
        let Generation { shape, stages, team, .. } = self.layout;
        // A team past the end keeps step with the others, and writes nothing.
        let is_live = (batch + team.index()).is_below(end);
        let individual = (batch + team.index()).at_most(end - 1);
        let own = Held::new(U::unborn(individual));
        trace::when(!round.is_first, || own.set(round.before.get(individual)));
        let own = own.get();
        let home =
            Row { memory: round.points, start: U::destination(individual, own) * shape.stride };
        let candidate = self.candidates.map_or(home, |memory| match stages {
            Stages::All(..) => {
                Row { memory, start: team.index() * Generation::tile_stride(shape, team) }
            }
            _ => Row { memory, start: individual * shape.stride },
        });
        let walker = Walker {
            shape,
            team,
            seed: self.control.seed,
            generation: round.generation,
            individual,
        };
        let (is_apart, is_over) =
            (self.candidates.is_some(), round.leader.rank.is_below(self.control.goal));
        // Writing a candidate home destroys something only if paths are remembered. Otherwise,
        // proposing need not wait for the leader.
        let writes_home = matches!(stages, Stages::All(..)) && U::REMEMBERS_PATH;
        if !matches!(stages, Stages::Select) {
            let targets = &[candidate, home][..1 + usize::from(is_apart && writes_home)];
            let proposes = if writes_home { is_live & !is_over } else { is_live };
            let lights = U::IS_ATTRACTED.then(|| {
                Lights::find::<U>(
                    walker,
                    (own, round.before),
                    [round.points, self.constants],
                    (self.population, round.is_first),
                    self.control.parameters,
                )
            });
            trace::when(proposes, || self.propose(round, walker, (own, lights), targets));
        }
        let rank = match (stages, self.ranks) {
            (Stages::All(objective, _), _) => {
                match is_apart {
                    true => self.meet(),
                    // Teams past the end read the row that the last live one has just written.
                    false => trace::barrier(Scope::Group),
                }
                let rank = objective.rank(shape, team, candidate, self.constants);
                self.meet();
                rank
            }
            (Stages::Select, Some(ranks)) => ranks.load(individual),
            _ => {
                trace::when(is_live, || self.decode(walker, candidate));
                return Standing::last();
            }
        };
        let (next, is_adopted) = U::select(individual, own, rank, round.is_first);
        let next = Standing::select(is_over, own, next);
        trace::when(is_live & team.lane().equals(0.into()), || round.after.set(individual, next));
        if is_apart && !writes_home {
            let copy = |piece: Piece<'_>| piece.store(home, &piece.load(candidate));
            let is_needed = is_adopted | U::REMEMBERS_PATH;
            trace::when(is_live & is_needed, || walker.walk(Purpose::Candidate, U::RATION, copy));
        }
        Standing::select(is_live, next, Standing::last())
    }

    /// Each lane decodes the coordinates that it has just proposed.
    fn decode(&self, walker: Walker, candidate: Row<T>) {
        let (shape, decoded) = (self.layout.shape, self.decoded.expect("proposing has the buffer"));
        walker.walk(Purpose::Candidate, U::RATION, |piece| {
            for (offset, coordinate) in (0..).zip(piece.load(candidate)) {
                let at = piece.at + offset;
                trace::when(at.is_below(shape.dimensions.into()), || {
                    let value = decode_at(shape, self.constants, at, None, coordinate);
                    decoded.store(walker.individual * shape.dimensions + at, value);
                });
            }
        });
    }

    /// Lets the lanes of a team see each other's coordinates.
    fn meet(&self) {
        if self.layout.team != Team::SOLO {
            trace::barrier(Scope::SubGroup);
        }
    }

    /// Writes the individual's next candidate to each of `targets`.
    fn propose(
        &self,
        round: Round<T>,
        walker: Walker,
        (own, lights): (Traced<T>, Option<Lights<T>>),
        targets: &[Row<T>],
    ) {
        let stride = self.layout.shape.stride;
        let row = |row: Val<u32>| Row { memory: round.points, start: row * stride };
        let bounds = [0, stride].map(|start| Row { memory: self.constants, start: start.into() });
        let scatter = |purpose, targets: &[Row<T>]| {
            walker.walk(purpose, Ration::Word, |piece| {
                let [lower, upper] = bounds.map(|row| piece.load(row));
                let uniform = |k: usize| draws::uniform(piece.random[k], lower[k], upper[k]);
                let values: Vec<_> = (0..piece.random.len()).map(uniform).collect();
                targets.iter().for_each(|&target| piece.store(target, &values));
            });
        };
        let start = || {
            let [count, first] = self.control.starts;
            let given = Row { memory: self.constants, start: first + walker.individual * stride };
            let copy = |piece: Piece<'_>| {
                let values = piece.load(given);
                targets.iter().for_each(|&target| piece.store(target, &values));
            };
            trace::branch(
                walker.individual.is_below(count),
                || walker.walk(Purpose::Candidate, Ration::Word, copy),
                || scatter(Purpose::Candidate, targets),
            );
            if U::REMEMBERS_PATH {
                scatter(Purpose::Origin, &[row(own.row())]);
            }
        };
        trace::branch(round.is_first, start, || {
            let random = walker.draw(Purpose::Plan, 0.into());
            let plan = U::plan(walker.individual, own, random, &(self, round));
            walker.walk(Purpose::Candidate, U::RATION, |piece| {
                let parents = plan.parents.map(|parent| piece.load(row(parent)));
                let [lower, upper] = bounds.map(|row| piece.load(row));
                let pulls = lights.map(|lights| lights.pull(piece, &parents[0]));
                let gene = |k: usize| Gene {
                    parents: parents.each_ref().map(|parent| parent[k]),
                    pull: pulls.as_ref().map_or(Real::of(0.0), |pulls| pulls[k]),
                    lower: lower[k],
                    upper: upper[k],
                    random: piece.random[k],
                    is_marked: (piece.at + k as u32).equals(plan.marked),
                };
                let coordinate = |k| U::coordinate(gene(k), self.control.parameters);
                let values: Vec<_> = (0..piece.random.len()).map(coordinate).collect();
                targets.iter().for_each(|&target| piece.store(target, &values));
            });
        });
    }
}
