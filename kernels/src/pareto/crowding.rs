//! Crowding distance.
//!
//! Few points find their neighbours by [looking at all others](direct). For many, all coordinates
//! are sorted by [position](positions) and then by [front and objective](labels), each takes its
//! [share](shares) from its neighbours, and each point [adds](add) its own.

use zekit_compiler::ir::{Kernel, Reduction};
use zekit_compiler::number::{Mask, Number, Real};
use zekit_compiler::trace::{self, Float, Long, Memory, Team, Val, Var};

use super::key::Key;
use super::objectives::Shape;
use super::{GROUP_SIZE, bit, for_each_item, partition_point};

/// Every point of a front that has no more than this many is infinitely far from the others.
pub const SPARSE: u32 = 2;

/// A coordinate as a finite number that is lower where it is better, and is never -0.
#[inline(always)]
pub fn position<R: Real>(coordinate: R, is_maximized: R::Mask) -> R {
    let most = largest::<R>();
    is_maximized.select(-coordinate, coordinate).at_most(most).at_least(-most) + R::of(0.0)
}

/// What one objective adds to a distance, given the positions of the point's two `neighbors` and
/// of the front's two `ends`. A point that `is_end` may give any neighbours.
#[inline(always)]
pub fn share<R: Real>(neighbors: [R; 2], ends: [R; 2], is_end: R::Mask) -> R {
    let scale = (ends[1] - ends[0]).is_at_most(largest()).select(R::of(1.0), R::of(0.5));
    let (gap, range) =
        (neighbors[1] * scale - neighbors[0] * scale, ends[1] * scale - ends[0] * scale);
    let share = is_end.select(R::of(f64::INFINITY), gap / range);
    ends[0].is_below(ends[1]).select(share, R::of(0.0))
}

#[inline(always)]
fn largest<R: Real>() -> R {
    R::of(if R::IS_DOUBLE { f64::MAX } else { f32::MAX.into() })
}

/// The first buffer and the first words of the kernels that read points.
#[derive(Clone, Copy)]
struct Points<T>(Memory<T>, Shape);

impl<T: Float> Points<T> {
    fn declare() -> Self {
        Self(Memory::buffer("points"), Shape::declare())
    }

    fn position(self, index: Val<u32>, objective: Val<u32>) -> Val<T> {
        position(self.0.load(index), self.1.is_maximized(objective))
    }
}

/// Declares the ranks and a word, which is 0 if they are left out, and gives each point's front.
fn fronts() -> impl Fn(Val<u32>) -> Val<u32> {
    let (ranks, is_given) = (Memory::<u32>::buffer("ranks"), !trace::word().equals(0.into()));
    move |point| {
        let front = Var::new(Val::from(0));
        trace::when(is_given, || front.set(ranks.load(point)));
        front.get()
    }
}

/// All in one launch, with a team for each point. It takes the points, the ranks and the distances;
/// the points' shape; whether there are ranks; and the first group's number.
pub fn direct<T: Float>(team: Team) -> Kernel {
    trace::kernel("crowding_direct", GROUP_SIZE, || {
        let (points, front_of) = (Points::<T>::declare(), fronts());
        let (distances, Points(_, shape)) = (Memory::<T>::buffer("distances"), points);
        let point =
            (trace::word() + trace::group_id()) * (GROUP_SIZE / team.width()) + team.index();
        let (own, infinity) = (point.at_most(shape.points - 1), Val::<T>::of(f64::INFINITY));
        let (front, size) = (front_of(own), Var::new(Val::from(0)));
        let distance = Var::new(Val::<T>::of(0.0));
        trace::for_range(0, shape.objectives, 1, |objective| {
            let position = |point| points.position(point * shape.objectives + objective, objective);
            let centre = position(own);
            let [low, before, after, high] = [centre, -infinity, infinity, centre].map(Var::new);
            size.set(0.into());
            trace::for_range(team.lane(), shape.points, team.width(), |other| {
                let (value, is_peer) = (position(other), front_of(other).equals(front));
                let is_tied = value.equals(centre);
                let is_before = is_peer & (value.is_below(centre) | is_tied & other.is_below(own));
                let is_after = is_peer & (value.is_above(centre) | is_tied & other.is_above(own));
                low.set(is_peer.select(value.at_most(low.get()), low.get()));
                before.set(is_before.select(value.at_least(before.get()), before.get()));
                after.set(is_after.select(value.at_most(after.get()), after.get()));
                high.set(is_peer.select(value.at_least(high.get()), high.get()));
                size.set(size.get() + bit(is_peer, 0));
            });
            let [low, after] = [low, after].map(|it| team.combine(Reduction::Minimum, it.get()));
            let [before, high] =
                [before, high].map(|it| team.combine(Reduction::Maximum, it.get()));
            let is_end = before.equals(-infinity) | after.equals(infinity);
            distance.set(distance.get() + share([before, after], [low, high], is_end));
        });
        let is_sparse = team.combine(Reduction::Sum, size.get()).is_at_most(SPARSE.into());
        trace::when(point.equals(own) & team.lane().equals(0.into()), || {
            distances.store(own, is_sparse.select(infinity, distance.get()));
        });
    })
}

/// Writes each coordinate's position and index. It takes the points and those two arrays, and the
/// points' shape.
pub fn positions<T: Float>((): ()) -> Kernel {
    trace::kernel("crowding_positions", GROUP_SIZE, || {
        let points = Points::<T>::declare();
        let (positions, order) = (Memory::buffer("positions"), Memory::buffer("order"));
        for_each_item(points.1.coordinates(), |index| {
            positions.store(index, points.position(index, index % points.1.objectives));
            order.store(index, index);
        });
    })
}

/// Writes the front and objective of each coordinate in the order, as 64 bits. It takes the ranks,
/// the order and the labels; whether there are ranks; and the numbers of coordinates and objectives.
pub fn labels((): ()) -> Kernel {
    trace::kernel("crowding_labels", GROUP_SIZE, || {
        let (front_of, [order, labels]) =
            (fronts(), ["order", "labels"].map(Memory::<u32>::buffer));
        let (coordinates, objectives) = (trace::word(), trace::word());
        for_each_item(coordinates, |place| {
            let index = order.load(place);
            Long { low: front_of(index / objectives), high: index % objectives }
                .store(labels, place);
        });
    })
}

/// Writes each coordinate's share. It takes the points, the sorted labels, the order and the
/// shares, and the points' shape.
pub fn shares<T: Float>((): ()) -> Kernel {
    trace::kernel("crowding_shares", GROUP_SIZE, || {
        let points = Points::<T>::declare();
        let [labels, order] = ["labels", "order"].map(Memory::<u32>::buffer);
        let (shares, count) = (Memory::<T>::buffer("shares"), points.1.coordinates());
        for_each_item(count, |place| {
            let label = Long::load(labels, place);
            let first = partition_point(count, |at| Long::load(labels, at).is_below(label));
            let last = partition_point(count, |at| Long::load(labels, at).is_at_most(label)) - 1;
            let is_end = place.equals(first) | place.equals(last);
            let position = |place| points.position(order.load(place), label.high);
            let neighbors = [place - 1, place + 1].map(|at| position(is_end.select(place, at)));
            let share = share(neighbors, [first, last].map(position), is_end);
            let is_sparse = (last - first).is_below(SPARSE.into());
            shares.store(order.load(place), is_sparse.select(Val::<T>::of(f64::INFINITY), share));
        });
    })
}

/// It takes the shares and the distances, and the numbers of points and objectives.
pub fn add<T: Float>((): ()) -> Kernel {
    trace::kernel("crowding_add", GROUP_SIZE, || {
        let [shares, distances] = ["shares", "distances"].map(Memory::<T>::buffer);
        let (points, objectives) = (trace::word(), trace::word());
        for_each_item(points, |point| {
            let distance = Var::new(Val::<T>::of(0.0));
            trace::for_range(0, objectives, 1, |objective| {
                distance.set(distance.get() + shares.load(point * objectives + objective));
            });
            distances.store(point, distance.get());
        });
    })
}
