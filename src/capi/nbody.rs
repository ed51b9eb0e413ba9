//! Forces between every two bodies, their energy, and the leapfrog integrator.

use std::ffi::{c_char, c_void};

use super::arguments::{not_one_of, text};
use super::buffer::zekit_buffer;
use super::guard::guard;
use super::status::{Outcome, zekit_status};
use super::workspace::{Given, with_element, with_workspace, zekit_workspace};
use crate::nbody::{Force, Law, require_count};

/// What every function starts with.
struct Call {
    workspace: *mut zekit_workspace,
    element_type: *const c_char,
    law: *const c_char,
    constant: f64,
    softening: f64,
    count: usize,
}

impl Call {
    /// The force, and the elements in an array with a row for each body.
    ///
    /// # Safety
    /// Here and below: the header's conventions.
    unsafe fn read(&self) -> Outcome<(Force, usize)> {
        // SAFETY: the caller's promise.
        let name = unsafe { text("law", self.law) }?;
        let law = Law::ALL.into_iter().find(|law| law.name() == name);
        let law = law.ok_or_else(|| not_one_of("law", name, Law::ALL.map(Law::name)))?;
        require_count(self.count)?;
        let force = Force { law, constant: self.constant, softening: self.softening };
        Ok((force, self.count * law.dimensions() as usize))
    }

    unsafe fn accelerations(self, [positions, masses, output]: [Given; 3]) -> Outcome {
        // SAFETY: the caller's promise.
        unsafe {
            let (force, length) = self.read()?;
            with_element!(self.element_type, [f32, f64], T => {
                let (positions, masses) = (positions.input::<T>(length)?, masses.input(self.count)?);
                let output = output.output(length)?;
                with_workspace(self.workspace, |it| it.nbody_accelerations(force, positions, masses, output))
            })
        }
    }

    unsafe fn energy(self, [positions, velocities, masses, output]: [Given; 4]) -> Outcome {
        // SAFETY: the caller's promise.
        unsafe {
            let (force, length) = self.read()?;
            with_element!(self.element_type, [f32, f64], T => {
                let (positions, masses) = (positions.input::<T>(length)?, masses.input(self.count)?);
                let velocities = velocities.input(if velocities.is_null() { 0 } else { length })?;
                let output = output.output(2)?;
                with_workspace(self.workspace, |it| {
                    it.nbody_energy(force, positions, velocities, masses, output)
                })
            })
        }
    }

    unsafe fn leapfrog(self, arrays: [Given; 3], step: f64, steps: u64) -> Outcome {
        let [positions, velocities, masses] = arrays;
        // SAFETY: the caller's promise.
        unsafe {
            let (force, length) = self.read()?;
            with_element!(self.element_type, [f32, f64], T => {
                let (positions, velocities) = (positions.output::<T>(length)?, velocities.output(length)?);
                let masses = masses.input(self.count)?;
                with_workspace(self.workspace, |it| {
                    it.nbody_leapfrog(force, positions, velocities, masses, step, steps)
                })
            })
        }
    }
}

/// Each of `count` bodies' acceleration: the force on it over its mass, which may be 0.
///
/// `element_type` is "f32" or "f64". With `d` from a body to another of mass `m`, and
/// `s^2 = |d|^2 + softening^2`, the law "gravity" adds `constant*m*d/s^3` in three dimensions, and
/// "repulsion" adds `-constant*m*d/s^2` in two. `positions` and `accelerations` have a row for each
/// body. Coincident bodies add nothing. If a position or a mass is not finite, every result is NaN.
/// Results beyond the range of lengths and masses in docs/nbody.md are NaN too. `count` is at most
/// 16,777,216.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_nbody_accelerations(
    workspace: *mut zekit_workspace,
    element_type: *const c_char,
    law: *const c_char,
    constant: f64,
    softening: f64,
    positions: *const c_void,
    masses: *const c_void,
    count: usize,
    accelerations: *mut c_void,
) -> zekit_status {
    let call = Call { workspace, element_type, law, constant, softening, count };
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        call.accelerations([
            Given::host("positions", positions),
            Given::host("masses", masses),
            Given::host("accelerations", accelerations),
        ])
    })
}

/// As zekit_nbody_accelerations, on buffers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_nbody_accelerations_buffers(
    workspace: *mut zekit_workspace,
    element_type: *const c_char,
    law: *const c_char,
    constant: f64,
    softening: f64,
    positions: *const zekit_buffer,
    positions_offset: usize,
    masses: *const zekit_buffer,
    masses_offset: usize,
    count: usize,
    accelerations: *mut zekit_buffer,
    accelerations_offset: usize,
) -> zekit_status {
    let call = Call { workspace, element_type, law, constant, softening, count };
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        call.accelerations([
            Given::buffer("positions", positions, positions_offset)?,
            Given::buffer("masses", masses, masses_offset)?,
            Given::buffer("accelerations", accelerations, accelerations_offset)?,
        ])
    })
}

/// Two doubles, whatever the element type: the kinetic and then the potential energy. `velocities`
/// is NULL for bodies at rest. The rest is as for zekit_nbody_accelerations.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_nbody_energy(
    workspace: *mut zekit_workspace,
    element_type: *const c_char,
    law: *const c_char,
    constant: f64,
    softening: f64,
    positions: *const c_void,
    velocities: *const c_void,
    masses: *const c_void,
    count: usize,
    energy: *mut f64,
) -> zekit_status {
    let call = Call { workspace, element_type, law, constant, softening, count };
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        call.energy([
            Given::host("positions", positions),
            Given::host("velocities", velocities),
            Given::host("masses", masses),
            Given::host("energy", energy),
        ])
    })
}

/// As zekit_nbody_energy, on buffers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_nbody_energy_buffers(
    workspace: *mut zekit_workspace,
    element_type: *const c_char,
    law: *const c_char,
    constant: f64,
    softening: f64,
    positions: *const zekit_buffer,
    positions_offset: usize,
    velocities: *const zekit_buffer,
    velocities_offset: usize,
    masses: *const zekit_buffer,
    masses_offset: usize,
    count: usize,
    energy: *mut zekit_buffer,
    energy_offset: usize,
) -> zekit_status {
    let call = Call { workspace, element_type, law, constant, softening, count };
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        call.energy([
            Given::buffer("positions", positions, positions_offset)?,
            Given::buffer("velocities", velocities, velocities_offset)?,
            Given::buffer("masses", masses, masses_offset)?,
            Given::buffer("energy", energy, energy_offset)?,
        ])
    })
}

/// Moves the bodies by `steps` kick-drift-kick steps, each of the time `step`, which may be
/// negative. On one device, splitting a run into several calls changes no bit. Where none is named,
/// the choice of device depends on `steps`. The rest is as for zekit_nbody_accelerations.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_nbody_leapfrog(
    workspace: *mut zekit_workspace,
    element_type: *const c_char,
    law: *const c_char,
    constant: f64,
    softening: f64,
    positions: *mut c_void,
    velocities: *mut c_void,
    masses: *const c_void,
    count: usize,
    step: f64,
    steps: u64,
) -> zekit_status {
    let call = Call { workspace, element_type, law, constant, softening, count };
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        call.leapfrog(
            [
                Given::host("positions", positions),
                Given::host("velocities", velocities),
                Given::host("masses", masses),
            ],
            step,
            steps,
        )
    })
}

/// As zekit_nbody_leapfrog, on buffers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zekit_nbody_leapfrog_buffers(
    workspace: *mut zekit_workspace,
    element_type: *const c_char,
    law: *const c_char,
    constant: f64,
    softening: f64,
    positions: *mut zekit_buffer,
    positions_offset: usize,
    velocities: *mut zekit_buffer,
    velocities_offset: usize,
    masses: *const zekit_buffer,
    masses_offset: usize,
    count: usize,
    step: f64,
    steps: u64,
) -> zekit_status {
    let call = Call { workspace, element_type, law, constant, softening, count };
    // SAFETY: the header's conventions.
    guard(|| unsafe {
        call.leapfrog(
            [
                Given::buffer("positions", positions, positions_offset)?,
                Given::buffer("velocities", velocities, velocities_offset)?,
                Given::buffer("masses", masses, masses_offset)?,
            ],
            step,
            steps,
        )
    })
}
