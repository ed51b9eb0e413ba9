//! The generations of one run.
//!
//! A run is a series of epochs. Each starts with level trails and the tour of one scout, and ends
//! when it has long found nothing shorter. In a generation only the winner lays pheromone, or now
//! and then the epoch's best instead.

use std::sync::atomic::AtomicBool;

use zekit_kernels::tour::{Atlas, Habits, Orders, Trails};

use super::ants::{DeviceAnts, Effort, Errand, HostAnts, Leader};
use super::tariff::Tariff;
use super::{Cities, Tour, atlas};
use crate::optimize::budget::{Clock, Limits};
use crate::optimize::{Progress, Stop};
use crate::options::Settings;
use crate::platform::{self, Instant};
use crate::runtime::{Offers, faster_gpus};
use crate::{Device, Result};

const STEP_SECONDS: f64 = 0.1;
/// Winners may be worse than their guides. After this many, the colony goes back to its best.
const WANDERING: u32 = 50;
/// With no budget, a run ends after this many epochs in a row that shortened nothing. With more
/// than `FEW_CITIES` it ends after its first, since another would cost much and gain little.
const FUTILE_EPOCHS: u32 = 4;
const FEW_CITIES: u32 = 1000;

pub struct Run {
    /// Of a matrix.
    tariff: Option<Tariff>,
    atlas: Atlas,
    habits: Habits,
    trails: Trails,
    effort: Effort,
    population: u32,
    seed: u64,
    restart: u32,
    device: Device,
    host: Device,
    host_ants: HostAnts,
    device_ants: Option<DeviceAnts>,
    lanes: Option<u32>,
    /// None until its scout is back.
    epoch: Option<Epoch>,
    /// How many of this generation's ants are back, and their winner.
    returned: u32,
    leader: Leader,
    pub best: Option<Tour>,
    /// Generations, the first scout's included.
    rounds: u32,
    evaluations: u64,
    seconds: f64,
    /// The length and the round from which a stall counts.
    anchor: (f64, u32),
    /// Epochs that have ended since the best was found, its own included.
    ended: u32,
}

struct Epoch {
    best: Vec<u32>,
    best_cost: u64,
    guide_cost: u64,
    /// Generations since its best was found.
    idle: u32,
}

impl Epoch {
    /// One that has just found its `best`.
    fn at(best: Vec<u32>, cost: u64) -> Self {
        Self { best, best_cost: cost, guide_cost: cost, idle: 0 }
    }
}

fn limits(settings: &Settings, cities: u32) -> Limits {
    Limits::of_size(settings, cities as usize, true)
}

/// What one ant has to do, and how many there are.
fn workload(cities: &Cities, settings: &Settings) -> (Effort, u32) {
    let number = |name| settings.number(name).expect("its default is a number") as u32;
    let count = cities.count() as u32;
    (Effort { cities: count, new_edges: count.min(number("new_edges")) }, number("population"))
}

fn gpus_faster_than(host: &Device, cities: &Cities, settings: &Settings) -> Offers {
    let (effort, population) = workload(cities, settings);
    let threads = host.properties().compute_units.max(1);
    let on_host = effort.host_seconds() * f64::from(population.div_ceil(threads));
    let rounds = limits(settings, effort.cities).expected_rounds(population, on_host);
    // No GPU makes up for its slow ants with fewer, so its driver need not be started.
    if population < 64 * threads {
        return Offers::default();
    }
    let on_gpu = |gpu: &_| effort.generation_seconds(gpu, population).map(|it| it * rounds);
    faster_gpus(("ants", effort.cities), 0.0, on_host * rounds, false, on_gpu)
}

impl Run {
    pub fn new(
        cities: &Cities,
        device: Option<&Device>,
        settings: &Settings,
        lanes: Option<u32>,
    ) -> Result<Self> {
        let on = |device| Self::on(cities, device, settings, lanes);
        if let Some(device) = Device::named(device)? {
            return on(device);
        }
        // A GPU that turns out to be full or broken is no reason to fail a run that named none.
        let host = Device::host()?;
        let on_gpu =
            gpus_faster_than(&host, cities, settings).reproducible().find_map(|gpu| on(gpu).ok());
        on_gpu.map_or_else(|| on(host), Ok)
    }

    fn on(
        cities: &Cities,
        device: Device,
        settings: &Settings,
        lanes: Option<u32>,
    ) -> Result<Self> {
        let number = |name| settings.number(name).expect("its default is a number");
        let (effort @ Effort { cities: count, .. }, population) = workload(cities, settings);
        let host = if device.cores().is_some() { device.clone() } else { Device::host()? };
        let (cores, start) = (host.cores().expect("it is the CPU"), Instant::now());
        let tariff = cities.matrix().map(|distances| Tariff::new(distances, cities.count()));
        let atlas = atlas::survey(cities, tariff, number("candidates") as usize, cores)?;
        let [alpha, beta, evaporation, least] =
            ["alpha", "beta", "evaporation", "least_pheromone"].map(|name| number(name) as f32);
        let habits = Habits { alpha, beta, evaporation, least };
        // Three arrays like the candidates, of which one doubles as it grows, and the guide.
        platform::require_memory(u64::from(count) * (16 * u64::from(atlas.width) + 8))?;
        let trails = Trails::new(&atlas, habits);
        let seconds = start.elapsed().as_secs_f64();
        let has_kernel = count > 1 && (device.cores().is_none() || lanes.is_some());
        let device_ants =
            has_kernel.then(|| DeviceAnts::new(&device, &atlas, effort, population, lanes));
        let threads = cores.threads_for(effort.host_seconds() * f64::from(population) / 2.0);
        Ok(Self {
            device_ants: device_ants.transpose()?,
            host_ants: HostAnts::new(if has_kernel { 1 } else { threads }, count)?,
            lanes,
            tariff,
            atlas,
            habits,
            trails,
            effort,
            population,
            seed: settings.seed(),
            restart: settings.whole("restart").map_or(100 + count / 4, |it| it as u32),
            device,
            host,
            epoch: None,
            returned: 0,
            leader: Leader::default(),
            best: (count == 1).then(|| Tour { order: vec![0], length: 0.0 }),
            rounds: 0,
            evaluations: 0,
            seconds,
            anchor: (f64::INFINITY, 0),
            ended: 0,
        })
    }

    pub fn step(
        &mut self,
        cities: &Cities,
        settings: &Settings,
        cancel: &AtomicBool,
    ) -> Result<Option<Stop>> {
        let (limits, before) = (limits(settings, self.atlas.cities), self.seconds);
        let limit = limits.seconds - before;
        let clock = Clock { seconds: STEP_SECONDS, limit, ..Clock::unlimited(cancel) };
        while self.stop(&limits).is_none() {
            self.send_batch(cities, &limits, &clock)?;
            self.seconds = before + clock.start.elapsed().as_secs_f64();
            if clock.is_due() {
                break;
            }
        }
        Ok(self.stop(&limits))
    }

    /// Ants in this generation.
    fn size(&self) -> u32 {
        if self.epoch.is_some() { self.population } else { 1 }
    }

    fn stop(&self, limits: &Limits) -> Option<Stop> {
        let (length, cities) = (self.best.as_ref()?.length, self.atlas.cities);
        let has_converged = self.ended > if cities <= FEW_CITIES { FUTILE_EPOCHS } else { 0 };
        let unspent = u64::from(self.size() - self.returned);
        let reasons = [
            (limits.target.is_some_and(|target| length <= target), Stop::Target),
            (self.rounds >= limits.rounds, Stop::Generations),
            (self.evaluations + unspent > limits.evaluations, Stop::Evaluations),
            (cities == 1 || (limits.is_last_resort && has_converged), Stop::Converged),
            (limits.stall.is_some_and(|stall| self.rounds - self.anchor.1 >= stall), Stop::Stall),
            (self.seconds >= limits.seconds, Stop::Seconds),
        ];
        reasons.into_iter().find_map(|(holds, stop)| holds.then_some(stop))
    }

    fn send_batch(&mut self, cities: &Cities, limits: &Limits, clock: &Clock<'_>) -> Result<()> {
        let (is_guided, size) = (self.epoch.is_some(), self.size());
        let orders = Orders {
            seed: [self.seed as u32, (self.seed >> 32) as u32],
            generation: self.rounds,
            new_edges: if is_guided { self.effort.new_edges } else { u32::MAX },
            is_guided: is_guided.into(),
        };
        let known_cost = self.epoch.as_ref().map(|epoch| epoch.guide_cost);
        let errand = Errand { atlas: &self.atlas, trails: &self.trails, orders, known_cost };
        // A scout is long and alone, which suits only the host.
        let device_ants = self.device_ants.as_ref().filter(|_| is_guided);
        let batch = device_ants.map_or(self.host_ants.batch(self.effort), |ants| ants.batch);
        let numbers = self.returned..size.min(self.returned + batch);
        if let Some(ants) = device_ants {
            ants.send(&errand, numbers.clone(), &mut self.leader)?;
        } else {
            let cores = self.host.cores().expect("it is the CPU");
            self.host_ants
                .send(cores, &errand, numbers.clone(), &mut self.leader, &|| clock.is_over());
            if clock.is_over() {
                // Hurried ants would make the run depend on the clock, so the generation is done
                // again if it goes on. Until then, any tour is better than none.
                let hurried = std::mem::take(&mut self.leader);
                self.evaluations -= u64::from(std::mem::take(&mut self.returned));
                if self.best.is_none() {
                    self.offer(cities, &hurried.tour);
                }
                return Ok(());
            }
        }
        (self.returned, self.evaluations) = (numbers.end, self.evaluations + numbers.len() as u64);
        if self.returned == size {
            self.conclude(cities, limits);
            self.refine_costs(cities)?;
        }
        Ok(())
    }

    /// Goes on from the best tour with finer costs, if its length allows them.
    fn refine_costs(&mut self, cities: &Cities) -> Result<()> {
        let (Some(tariff), Some(distances), Some(best)) =
            (&mut self.tariff, cities.matrix(), &self.best)
        else {
            return Ok(());
        };
        let tariff @ Some(_) = tariff.refined(distances, cities.count(), best.length) else {
            return Ok(());
        };
        let cores = self.host.cores().expect("it is the CPU");
        let atlas = atlas::survey(cities, tariff, self.atlas.width as usize, cores)?;
        if let Some(ants) = &mut self.device_ants {
            *ants =
                DeviceAnts::new(&self.device, &atlas, self.effort, self.population, self.lanes)?;
        }
        let edges = best.order.iter().zip(best.order.iter().cycle().skip(1));
        let cost = edges.map(|(&from, &to)| u64::from(atlas.cost(from, to))).sum();
        self.trails = Trails::new(&atlas, self.habits);
        self.trails.lay(&atlas, &best.order);
        self.epoch = Some(Epoch::at(best.order.clone(), cost));
        (self.tariff, self.atlas) = (tariff, atlas);
        Ok(())
    }

    fn conclude(&mut self, cities: &Cities, limits: &Limits) {
        let Leader { standing, tour } = std::mem::take(&mut self.leader);
        let cost = standing.expect("a generation has an ant").cost;
        (self.returned, self.rounds) = (0, self.rounds + 1);
        let mut epoch = match self.epoch.take() {
            Some(epoch) if epoch.best_cost <= cost => Epoch { idle: epoch.idle + 1, ..epoch },
            _ => {
                self.offer(cities, &tour);
                Epoch::at(tour.clone(), cost)
            }
        };
        let length = self.best.as_ref().map_or(f64::INFINITY, |best| best.length);
        if length < self.anchor.0 - limits.stall_tolerance {
            self.anchor = (length, self.rounds);
        }
        if epoch.idle >= self.restart {
            self.ended += 1;
            return self.trails.level();
        }
        let goes_back = epoch.idle.is_multiple_of(WANDERING);
        self.trails.lay(&self.atlas, if goes_back { &epoch.best } else { &tour });
        epoch.guide_cost = if goes_back { epoch.best_cost } else { cost };
        self.epoch = Some(epoch);
    }

    /// Keeps a tour if it is the shortest yet by the true distances.
    fn offer(&mut self, cities: &Cities, tour: &[u32]) {
        // One way of writing each tour gives it one length, however the sum rounds.
        let mut order = tour.to_vec();
        order.rotate_left(tour.iter().position(|&city| city == 0).expect("it has every city"));
        let mut length = cities.length(&order);
        if self.atlas.shape.is_symmetric {
            let mut other = order.clone();
            other[1..].reverse();
            let other_length = cities.length(&other);
            if (other_length.total_cmp(&length).then(other[1].cmp(&order[1]))).is_lt() {
                (order, length) = (other, other_length);
            }
        }
        if self.best.as_ref().is_none_or(|best| length < best.length) {
            (self.best, self.ended) = (Some(Tour { order, length }), 0);
        }
    }

    pub fn progress(&self, settings: &Settings) -> Progress {
        let limits = limits(settings, self.atlas.cities);
        let fraction = limits.fraction(self.rounds, self.evaluations, self.seconds);
        Progress {
            generations: self.rounds.saturating_sub(1).into(),
            evaluations: self.evaluations,
            seconds: self.seconds,
            fraction: if self.stop(&limits).is_some() { 1.0 } else { fraction },
            best: self.best.as_ref().map(|best| best.length).filter(|length| length.is_finite()),
            device: Some(self.device.info().selector.clone()),
            ..Progress::default()
        }
    }
}
