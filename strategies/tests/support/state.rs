//! Saving, restoring and forging a strategy's state.

use safetensors::{Dtype, SafeTensors};
use zekit_checkpoint::{Archive, Damage, Element};
use zekit_strategies::{Space, Strategy};

use super::{rastrigin, space, whole};

/// Has failures, and the constraints of [`everything`].
pub fn objective(x: &[f64], constraints: &mut Vec<f64>) -> f64 {
    constraints.extend([x[0] + x[1] - 1.0, x[1] - x[2] * x[2]]);
    if x[1] > 4.0 { f64::NAN } else { rastrigin(x) }
}

pub fn everything() -> Space {
    let bounds = [(-5.0, 5.0), (-5.0, 5.0), (-5.0, 5.0), (1.1, 5.0)];
    let mut space =
        Space { inequalities: 1, equalities: 1, starts: vec![2.0; 8], ..space(&bounds) };
    space.axes[0] = whole(-5.0, 5.0);
    space
}

pub fn saved(strategy: &mut impl Strategy) -> Vec<u8> {
    let mut archive = Archive::new("optimizer");
    strategy.exchange(&mut archive).unwrap();
    archive.to_bytes().unwrap()
}

pub fn restored<S: Strategy>(mut strategy: S, bytes: &[u8]) -> Result<S, Damage> {
    strategy.exchange(&mut Archive::from_bytes("optimizer", bytes)?).map(|()| strategy)
}

/// Saves `data` again, or else as many copies of `forged`.
fn resave<T: Element>(archive: &mut Archive, name: &str, data: &[u8], forged: Option<T>) {
    let values = data.chunks(T::BYTES).map(|bytes| forged.or(T::decode(bytes)).unwrap());
    archive.vector(name, &mut values.collect()).unwrap();
}

/// Calls `check` with the name of each array that `is_chosen`, and with checkpoints in which it has wild values.
pub fn forge(bytes: &[u8], is_chosen: fn(&str) -> bool, mut check: impl FnMut(&str, &[u8])) {
    let tensors = SafeTensors::deserialize(bytes).unwrap();
    for target in tensors.names().into_iter().filter(|name| is_chosen(name)) {
        for number in [0.0, 1.0, -2.0, f64::MAX, f64::NEG_INFINITY, f64::NAN] {
            let mut archive = Archive::new("optimizer");
            for (name, tensor) in tensors.iter() {
                let (data, forged) = (tensor.data(), (name == target).then_some(number));
                match tensor.dtype() {
                    Dtype::F64 => resave(&mut archive, name, data, forged),
                    Dtype::F32 => resave(&mut archive, name, data, forged.map(|x| x as f32)),
                    Dtype::U64 => resave(&mut archive, name, data, forged.map(|x| x as u64)),
                    Dtype::U32 => resave(&mut archive, name, data, forged.map(|x| x as u32)),
                    Dtype::U8 => resave(&mut archive, name, data, forged.map(|x| x as u8)),
                    _ => resave(&mut archive, name, data, forged.map(|x| x > 0.0)),
                }
            }
            check(target, &archive.to_bytes().unwrap());
        }
    }
}
