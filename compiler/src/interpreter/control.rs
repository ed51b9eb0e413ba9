//! Branches and loops.

use super::frame::{File, Step};
use super::registers::{Register, Scalar};
use crate::ir::Input;

/// The lanes that are running: all ones for each, zero for the rest.
#[derive(Clone, Copy)]
pub struct Active {
    pub mask: Register,
    /// The group's size, past which lanes only pad.
    pub lanes: usize,
}

impl Active {
    fn any(self, file: File) -> bool {
        (0..self.lanes).any(|lane| file.read::<u32>(self.mask, lane) != 0)
    }
}

pub fn input(input: Input, to: Scalar) -> Step {
    Box::new(move |frame| {
        let value = match input {
            Input::GroupId => frame.group,
            Input::GroupCount => frame.launch.groups,
            Input::Word(index) => frame.launch.words[index as usize],
            Input::LocalId => unreachable!("the local id is known beforehand"),
        };
        frame.file.set(to, value);
        Ok(())
    })
}

pub fn uniform_branch(condition: Scalar, then: Vec<Step>, otherwise: Vec<Step>) -> Step {
    Box::new(move |frame| {
        frame.run(if frame.file.get::<u32>(condition) != 0 { &then } else { &otherwise })
    })
}

/// Skips `body` when no lane would run it, so uniform work inside always has a lane that wants it.
pub fn masked(active: Active, body: Vec<Step>) -> Step {
    Box::new(move |frame| if active.any(frame.file) { frame.run(&body) } else { Ok(()) })
}

pub fn uniform_loop(index: Scalar, [start, end, step]: [Scalar; 3], body: Vec<Step>) -> Step {
    Box::new(move |frame| {
        let [mut value, end, step] = [start, end, step].map(|scalar| frame.file.get::<u32>(scalar));
        while value < end {
            frame.file.set(index, value);
            frame.run(&body)?;
            frame.poll()?;
            value = value.saturating_add(step);
        }
        Ok(())
    })
}

/// Runs `body`, which ends by updating the mask, until no lane is left.
pub fn masked_loop(active: Active, body: Vec<Step>) -> Step {
    Box::new(move |frame| {
        while active.any(frame.file) {
            frame.run(&body)?;
            frame.poll()?;
        }
        Ok(())
    })
}

/// Ends a turn of a loop that may be waiting for a group on another thread, which needs a core.
pub fn give_way(active: Active) -> Step {
    Box::new(move |frame| {
        if frame.is_poll_due() && active.any(frame.file) {
            std::thread::yield_now();
        }
        Ok(())
    })
}
