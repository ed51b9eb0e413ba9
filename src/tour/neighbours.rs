//! The points near each point, by a k-d tree.

use super::metric::Point;

/// For each of the first two axes, whether a point must be beyond the centre or must not.
type Quadrant = [bool; 2];

/// A city, the axis that it splits, and the bounds of the range that it splits.
type Node = (u32, usize, [Point; 2]);

/// Each range of it has its splitting point in the middle.
pub struct Tree<'a> {
    points: &'a [Point],
    nodes: Vec<Node>,
}

struct Query {
    city: u32,
    quadrant: Option<Quadrant>,
    wanted: usize,
    /// Squared distances and cities, nearest first.
    found: Vec<(f64, u32)>,
}

impl<'a> Tree<'a> {
    pub fn new(points: &'a [Point]) -> Self {
        let mut nodes =
            Vec::from_iter((0..points.len() as u32).map(|city| (city, 0, [[0.0; 3]; 2])));
        split(points, &mut nodes);
        Self { points, nodes }
    }

    /// The nearest in each quadrant, which join clusters up, and then the nearest of all.
    pub fn candidates(&self, city: u32, count: usize) -> Vec<u32> {
        let nearest = |quadrant, wanted| {
            let mut query = Query { city, quadrant, wanted, found: Vec::new() };
            self.search(&self.nodes, &mut query);
            query.found.into_iter().map(|(_, city)| city)
        };
        let quadrants = [[false, false], [false, true], [true, false], [true, true]];
        let quadrants = quadrants.into_iter().filter(|_| count >= quadrants.len());
        let mut chosen = Vec::from_iter(quadrants.flat_map(|it| nearest(Some(it), 1)));
        for city in nearest(None, count) {
            if chosen.len() < count && !chosen.contains(&city) {
                chosen.push(city);
            }
        }
        chosen
    }

    fn search(&self, nodes: &[Node], query: &mut Query) {
        let Some(&(city, axis, [low, high])) = nodes.get(nodes.len() / 2) else { return };
        let (centre, point) = (self.points[query.city as usize], self.points[city as usize]);
        // An empty quadrant, which every city on a line has, must not be searched to its end.
        let reaches = |at: usize, is_beyond: bool| {
            if is_beyond { high[at] > centre[at] } else { low[at] <= centre[at] }
        };
        if query.quadrant.is_some_and(|[x, y]| !reaches(0, x) || !reaches(1, y)) {
            return;
        }
        let gaps = [0, 1, 2].map(|axis| point[axis] - centre[axis]);
        let quadrant = [gaps[0] > 0.0, gaps[1] > 0.0];
        if city != query.city && query.quadrant.is_none_or(|wanted| wanted == quadrant) {
            let square = gaps.iter().map(|gap| gap * gap).sum();
            query.found.insert(query.found.partition_point(|it| it.0 <= square), (square, city));
            query.found.truncate(query.wanted);
        }
        let sides = [&nodes[..nodes.len() / 2], &nodes[nodes.len() / 2 + 1..]];
        let is_beyond = gaps[axis] > 0.0;
        self.search(sides[usize::from(!is_beyond)], query);
        let is_outside = query.quadrant.is_some_and(|it| it.get(axis) == Some(&!is_beyond));
        let reach = query.found.get(query.wanted - 1).map_or(f64::INFINITY, |it| it.0);
        if !is_outside && gaps[axis] * gaps[axis] < reach {
            self.search(sides[usize::from(is_beyond)], query);
        }
    }
}

/// The least and the greatest coordinate along each axis.
pub fn bounds(points: impl Iterator<Item = Point>) -> [Point; 2] {
    points.fold([[f64::INFINITY; 3], [f64::NEG_INFINITY; 3]], |[low, high], point| {
        [[0, 1, 2].map(|at| low[at].min(point[at])), [0, 1, 2].map(|at| high[at].max(point[at]))]
    })
}

fn split(points: &[Point], nodes: &mut [Node]) {
    if nodes.is_empty() {
        return;
    }
    let [low, high] = bounds(nodes.iter().map(|node| points[node.0 as usize]));
    let extent = |axis: usize| high[axis] - low[axis];
    let axis =
        (1..3).fold(0, |widest, axis| if extent(axis) > extent(widest) { axis } else { widest });
    // A stable sort settles ties the same way in every version of Rust.
    nodes.sort_by(|a, b| points[a.0 as usize][axis].total_cmp(&points[b.0 as usize][axis]));
    let (below, rest) = nodes.split_at_mut(nodes.len() / 2);
    (rest[0].1, rest[0].2) = (axis, [low, high]);
    split(points, below);
    split(points, &mut rest[1..]);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn candidates_are_the_nearest_and_reach_a_far_cluster() {
        let at = |city: u32| [city * 37 % 101 + city / 50 * 5000, city * 53 % 97, 0].map(f64::from);
        let points = Vec::from_iter((0..100).map(at));
        let (tree, mut crossings) = (Tree::new(&points), 0);
        for city in 0..100 {
            let gap =
                |other: &u32| (at(city)[0] - at(*other)[0]).hypot(at(city)[1] - at(*other)[1]);
            let chosen = tree.candidates(city, 10);
            let mut gaps = Vec::from_iter(chosen.iter().map(gap));
            gaps.sort_by(f64::total_cmp);
            let left_out = (0..100).filter(|other| *other != city && !chosen.contains(other));
            assert_eq!(left_out.clone().count(), 89);
            assert!(left_out.clone().all(|other| gap(&other) >= gaps[5] - 1e-9), "{city}");
            crossings += usize::from(gaps[9] > 4000.0);
        }
        assert!(crossings >= 2);
    }

    #[test]
    fn a_city_on_a_line_has_the_next_on_each_side() {
        for slope in [0.0, 1.0, -1.0] {
            let along = (0..200).map(|city| f64::from(city + city / 100 * 5000));
            let points = Vec::from_iter(along.map(|x| [x, slope * x, 0.0]));
            let tree = Tree::new(&points);
            for city in 1..199 {
                let chosen = tree.candidates(city, 4);
                assert!(chosen.contains(&(city - 1)) && chosen.contains(&(city + 1)), "{city}");
            }
        }
    }
}
