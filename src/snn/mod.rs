//! Spiking networks, written in Brian2's notation.
//!
//! ```
//! use zekit::snn::{Network, NeuronModel};
//!
//! let mut network = Network::new(None)?;
//! let leaky = NeuronModel {
//!     equations: "dv/dt = (2 - v)/10",
//!     threshold: "v > 1",
//!     reset: "v = 0",
//!     ..NeuronModel::default()
//! };
//! network.add_neurons("cells", 100, &leaky)?;
//! network.record("cells[0].spikes", 1)?;
//! network.run(20.0)?;
//! assert_eq!(network.recorded("cells[0].spikes")?.steps, [69, 139]);
//! # Ok::<(), zekit::Error>(())
//! ```
//!
//! The `model` has what the user gave, as terms and tables. A `plan` lays that out in memory, and
//! leaves to the host whatever is the same at every step or for every neuron. An `engine` follows the
//! plan, and a `binding` moves values between it and the model.

mod binding;
mod checkpoint;
mod choice;
mod engine;
mod evaluate;
mod model;
mod network;
mod options;
mod path;
mod plan;
mod records;
mod sources;
mod store;
mod stream;
mod values;
mod wiring;

pub use model::{NeuronModel, SynapseModel};
pub use network::Network;
pub use options::{OPTIONS, Tuning};
pub use records::{Record, RecordKind, Spike};
pub use wiring::Rule;
