//! Kernels that meet each pair once, and add it to both of its bodies.
//!
//! [`prepare`] comes first, then a launch of [`round`] for each of the [rounds](super::rounds),
//! then [`restore`] or [`leap`]. They need sub-groups of [`LANES`] that run collectives on their own.
//!
//! Each lane keeps several bodies of one tile in registers. A sub-group takes 32 visitors from the
//! other tile round its lanes, and the visitors' sums follow them by shuffles. A pair then costs 17
//! instructions, against twice 13.

use zekit_compiler::ir::{Kernel, Scope};
use zekit_compiler::number::{Mask, Number, Real};
use zekit_compiler::trace::{self, Float, Memory, Team, Val, Var};

use super::bodies::{self, Bodies, Body, GROUP_SIZE, Rows, Settings, Sum};
use super::rounds::opponents;
use super::{Law, Scale, Survey};

/// Work-items in a sub-group.
pub const LANES: u32 = 32;
/// Words in the survey, which must be zero before [`prepare`].
pub const SURVEY_WORDS: usize = 4;

/// Work-items in a group of [`round`]. So large a group has a compute unit to itself: NVIDIA's GPUs
/// deal smaller ones unevenly while the launch before is ending, which can double a round's time.
pub const ROUND_SIZE: u32 = 512;
/// The most local memory that [`round`] takes.
pub const ROUND_BYTES: u32 = 48 << 10;
/// Steps of the way round that are traced side by side.
const UNROLLED: u32 = 8;

/// Bodies that a lane keeps.
const fn kept<T: Float>() -> u32 {
    if T::IS_DOUBLE { 4 } else { 8 }
}

fn read_survey<T: Float>(survey: Memory<u32>) -> Survey<Val<T>> {
    let words = survey.load_many(0.into(), 4);
    Survey { maxima: [0, 1, 2, 3].map(|place| words[place]) }
}

/// Surveys the bodies and clears their sums, with a work-item for each. Takes `positions`,
/// `masses`, `survey` and `sums`; and the first group.
pub fn prepare<T: Float>(law: Law) -> Kernel {
    trace::kernel("prepare", GROUP_SIZE, || {
        let (settings, [first, ..]) = Settings::<Val<T>>::declare(law);
        let (bodies, survey) = (Bodies::declare(settings), Memory::<u32>::buffer("survey"));
        let (sums, start) =
            (Rows::<T>::buffer("sums", law), (first + trace::group_id()) * GROUP_SIZE);
        let index = start + trace::local_id();
        trace::when(index.is_below(bodies.count), || sums.store(index, [Real::of(0.0); 3]));
        let maxima = bodies.survey(start, start + GROUP_SIZE).maxima;
        trace::when(trace::local_id().equals(0.into()), || {
            for (place, maximum) in (0..).zip(maxima) {
                survey.atomic_max(place, maximum);
            }
        });
    })
}

/// Adds one round's forces to the sums, with a group for each task. Takes `positions`, `masses`,
/// `survey` and `sums`; and the first task, the round, and the bodies in a tile: a multiple of
/// [`GROUP_SIZE`]. If the tiles that have bodies are even in number, an empty one is added.
pub fn round<T: Float>(law: Law) -> Kernel {
    trace::kernel("round", ROUND_SIZE, || {
        let (settings, [first, round, length]) = Settings::<Val<T>>::declare(law);
        let (bodies, survey) = (Bodies::declare(settings), Memory::buffer("survey"));
        let (sums, task) = (Rows::buffer("sums", law), first + trace::group_id());
        let tiles = ((bodies.count + length - 1) / length) | 1;
        let [own, other] = opponents(tiles, round, task).map(|tile| tile * length);
        let [own_end, other_end] = [own, other].map(|it| (it + length).at_most(bodies.count));
        let (team, kept) = (Team::new(LANES), kept::<T>());
        let local = Memory::local("local", ROUND_SIZE * (kept * law.dimensions()).max(8));
        let tour = Tour {
            bodies,
            scale: Scale::new(read_survey::<T>(survey), settings.field),
            sums,
            team,
            local,
        };

        trace::for_range(own, own_end, LANES * kept, |start| {
            let host = |turn| bodies.load(start + team.lane() + turn * LANES, &tour.scale);
            let hosts: Vec<_> = (0..kept).map(|turn| (host(turn), Sum::zero())).collect();
            // A tile that meets itself has every pair from both ends.
            tour.receive(&hosts, [other, other_end], task.is_above(0.into()));
            tour.add_hosts(&hosts, start);
        });
        trace::when(tour.scale.may_blur(read_survey(survey)), || {
            tour.mark_blurred([own, own_end], LANES * kept, [other, other_end]);
            trace::when(task.is_above(0.into()), || {
                tour.mark_blurred([other, other_end], ROUND_SIZE, [own, own_end]);
            });
        });
    })
}

/// A body that is loaded a turn before it is needed.
struct Held<T>(Sum<T>, Var<T>);

impl<T: Float> Held<T> {
    fn new(body: Body<T>) -> Self {
        Self(Sum::new(body.position), Var::new(body.mass))
    }

    fn get(&self) -> Body<T> {
        Body { position: self.0.get(), mass: self.1.get() }
    }

    fn set(&self, body: Body<T>) {
        self.0.set(body.position);
        self.1.set(body.mass);
    }
}

struct Tour<T: Float> {
    bodies: Bodies<T>,
    scale: Scale<Val<T>>,
    sums: Rows<T>,
    team: Team,
    /// First each sub-group's visitors, then its hosts' sums.
    local: Memory<T>,
}

impl<T: Float> Tour<T> {
    /// Takes the bodies from `start` up to `end` past the hosts, which all sub-groups have. Each
    /// visitor is always one work-item's, which alone adds to its sum.
    fn receive(&self, hosts: &[(Body<T>, Sum<T>)], [start, end]: [Val<u32>; 2], reacts: Val<bool>) {
        let Self { bodies, scale, sums, team, local } = self;
        let (item, seat) = (trace::local_id(), team.index() * (2 * LANES) + team.lane());
        let upcoming = Held::new(bodies.fetch(start + item));
        // The shuffle tells NVIDIA's compiler that a sub-group stays together in this loop.
        let first = start + team.shuffle(team.index(), 0) * LANES;
        trace::for_range(first, end, ROUND_SIZE, |first| {
            let index = first + team.lane();
            let visitor = bodies.scaled(index, upcoming.get(), scale);
            // Twice over, so that the way round never wraps.
            trace::barrier(Scope::SubGroup);
            visitor.store(*local, seat);
            visitor.store(*local, seat + LANES);
            trace::barrier(Scope::SubGroup);
            // These loads are not needed until the tour is over.
            let (is_added, before) = (reacts & index.is_below(bodies.count), Sum::zero());
            trace::when(is_added, || before.set(sums.load(index)));
            let next = bodies.fetch(index + ROUND_SIZE);

            let reaction = self.circle(hosts, seat);
            upcoming.set(next);
            let (before, reaction) = (before.get(), reaction.get());
            trace::when(is_added, || {
                sums.store(index, [0, 1, 2].map(|it| before[it] - reaction[it]))
            });
        });
    }

    /// Sets to NaN the sums of a tile's bodies that [blur](Scale::blurs) with any of another's. The
    /// first `owners` work-items take them in turn, as they did when they added to them.
    fn mark_blurred(&self, [start, end]: [Val<u32>; 2], owners: u32, others: [Val<u32>; 2]) {
        let (item, others) = (trace::local_id(), [others[0], others[1], 1.into()]);
        trace::when(item.is_below(owners.into()), || {
            trace::for_range(start + item, end, owners, |index| {
                let blurs = self.bodies.blurs((index, &self.scale), others, Mask::of(false));
                trace::when(blurs, || self.sums.store(index, [Real::of(f64::NAN); 3]));
            });
        });
    }

    /// Takes a sub-group's visitors past all its lanes, and gives each lane minus its own's sum.
    fn circle(&self, hosts: &[(Body<T>, Sum<T>)], seat: Val<u32>) -> Sum<T> {
        let reaction = Sum::zero();
        let upcoming = Held::new(Body::load(self.local, seat));
        trace::for_range(0, LANES, UNROLLED, |first| {
            for turn in 1..=UNROLLED {
                let (visitor, mut carried) = (upcoming.get(), reaction.get());
                upcoming.set(Body::load(self.local, seat + first + turn));
                for (host, sum) in hosts {
                    let pair = host.sees(visitor, &self.scale);
                    let falloff = pair.falloff();
                    sum.set(pair.added(falloff * visitor.mass, sum.get()));
                    carried = pair.added(falloff * host.mass, carried);
                }
                for axis in self.scale.law().axes() {
                    carried[axis] = self.team.shuffle(carried[axis], self.team.lane() + 1);
                }
                reaction.set(carried);
            }
        });
        reaction
    }

    /// Adds all sub-groups' sums for the hosts, whose first is body `start`, to the output.
    fn add_hosts(&self, hosts: &[(Body<T>, Sum<T>)], start: Val<u32>) {
        let (law, item, width) = (self.scale.law(), trace::local_id(), LANES * hosts.len() as u32);
        let place = |team: Val<u32>, axis: usize| (team * law.dimensions() + axis as u32) * width;
        let index = start + item;
        let (is_added, total) =
            (item.is_below(width.into()) & index.is_below(self.bodies.count), Sum::zero());
        trace::when(is_added, || total.set(self.sums.load(index)));
        trace::barrier(Scope::Group);
        for (turn, (_, sum)) in (0..).zip(hosts) {
            for (axis, part) in law.axes().zip(sum.get()) {
                let first = place(self.team.index(), axis) + self.team.lane();
                self.local.store(first + turn * LANES, part);
            }
        }
        trace::barrier(Scope::Group);
        trace::when(is_added, || {
            let mut sum = [Real::of(0.0); 3];
            for axis in law.axes() {
                let parts = (0..ROUND_SIZE / LANES)
                    .map(|it| self.local.load(item + place(it.into(), axis)));
                sum[axis] = parts.reduce(|sum, part| sum + part).expect("a group has a sub-group");
            }
            total.add(law, sum);
            self.sums.store(index, total.get());
        });
        trace::barrier(Scope::Group);
    }
}

/// Gives `finish` the body of each work-item, with its acceleration.
fn conclude<T: Float>(
    (settings, first): (Settings<Val<T>>, Val<u32>),
    finish: impl FnOnce(Val<u32>, bodies::Point<T>, Rows<T>),
) {
    let (survey, sums) = (Memory::buffer("survey"), Rows::buffer("sums", settings.field.law));
    let unit = Scale::new(read_survey::<T>(survey), settings.field).acceleration();
    let index = (first + trace::group_id()) * GROUP_SIZE + trace::local_id();
    trace::when(index.is_below(settings.count), || {
        finish(index, sums.load(index).map(|part| unit.restore(part)), sums);
    });
}

/// Turns the sums into accelerations, with a work-item for each body. Takes `survey` and `sums`;
/// and the first group.
pub fn restore<T: Float>(law: Law) -> Kernel {
    trace::kernel("restore", GROUP_SIZE, || {
        let (settings, [first, ..]) = Settings::<Val<T>>::declare(law);
        conclude((settings, first), |index, acceleration, sums| sums.store(index, acceleration));
    })
}

/// Ends one evaluation of a leapfrog run, with a work-item for each body. Takes `positions`,
/// `velocities`, `survey` and `sums`; and the first group and the [phase](super::phase).
pub fn leap<T: Float>(law: Law) -> Kernel {
    trace::kernel("advance", GROUP_SIZE, || {
        let (settings, [first, phase, _]) = Settings::<Val<T>>::declare(law);
        let state = ["positions", "velocities"].map(|name| Rows::buffer(name, law));
        conclude((settings, first), |index, acceleration, _| {
            let [position, velocity] = state.map(|rows| rows.load(index));
            let stride = bodies::stride(settings.step, phase);
            let next = bodies::advance(stride, [position, velocity, acceleration]);
            state.into_iter().zip(next).for_each(|(rows, next)| rows.store(index, next));
        });
    })
}
