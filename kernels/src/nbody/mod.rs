//! Forces between every two bodies, their energy, and the leapfrog integrator.
//!
//! | Module | Serves |
//! |---|---|
//! | [`native`] | The CPU |
//! | [`direct`] | Any device and any number of bodies |
//! | [`mutual`] | Many bodies, on a GPU with shuffles of its own |
//! | [`resident`] | Long runs of a few bodies |
//!
//! All of them work in the units of a [`Scale`].

pub(crate) mod bodies;
pub mod direct;
pub mod energy;
mod law;
pub mod mutual;
pub mod native;
pub mod resident;
mod rounds;
mod scale;

pub use bodies::{GROUP_SIZE, Settings, phase};
pub use law::{Law, Stride, Total};
pub use scale::{Field, Scale, Survey, Unit};
