//! A search that is saved at any moment goes on exactly as it would have.

use safetensors::{Dtype, SafeTensors};
use zekit_checkpoint::{Archive, Element};
use zekit_strategies::cma::Covariance;
use zekit_strategies::{CmaOptions, Space, Strategy};

use crate::{Search, rastrigin, space, whole};

fn objective(x: &[f64], constraints: &mut Vec<f64>) -> f64 {
    constraints.extend([x[0] + x[1] - 1.0, x[1] - x[2] * x[2]]);
    if x[1] > 4.0 { f64::NAN } else { rastrigin(x) }
}

fn everything() -> Space {
    let bounds = [(-5.0, 5.0), (-5.0, 5.0), (-5.0, 5.0), (1.1, 5.0)];
    let mut space =
        Space { inequalities: 1, equalities: 1, starts: vec![2.0; 8], ..space(&bounds) };
    space.axes[0] = whole(-5.0, 5.0);
    space
}

fn saved(search: &mut Search) -> Vec<u8> {
    let mut archive = Archive::new("optimizer");
    search.cma.exchange(&mut archive).unwrap();
    archive.to_bytes().unwrap()
}

fn renew(search: &mut Search, options: CmaOptions) {
    let bytes = saved(search);
    search.cma = Search::new(&search.space, options).cma;
    search.cma.exchange(&mut Archive::from_bytes("optimizer", &bytes).unwrap()).unwrap();
}

#[test]
fn pauses_change_nothing() {
    for covariance in [Covariance::Full, Covariance::Diagonal] {
        let options = CmaOptions { covariance, ..CmaOptions::default() };
        let [mut unbroken, mut paused] = [(); 2].map(|()| Search::new(&everything(), options));
        let mut sizes = Vec::new();
        while sizes.len() < 3 {
            for step in [Search::propose, |search: &mut Search| search.select(&objective)] {
                renew(&mut paused, options);
                step(&mut unbroken);
                step(&mut paused);
            }
            assert_eq!(unbroken.points, paused.points);
            assert_eq!(unbroken.cma.has_converged(), paused.cma.has_converged());
            sizes.push(paused.points.len());
            sizes.dedup();
        }
        assert_eq!(saved(&mut unbroken), saved(&mut paused));
    }
}

#[test]
fn other_options_are_refused_by_name() {
    let bytes = saved(&mut Search::new(&everything(), CmaOptions::default()));
    let others = [
        (CmaOptions { population: Some(50), ..CmaOptions::default() }, "first_population"),
        (CmaOptions { covariance: Covariance::Diagonal, ..CmaOptions::default() }, "is_full"),
    ];
    for (options, name) in others {
        let mut archive = Archive::from_bytes("optimizer", &bytes).unwrap();
        let refusal = Search::new(&everything(), options).cma.exchange(&mut archive).unwrap_err();
        assert!(refusal.to_string().contains(name), "{refusal}");
    }
}

/// Saves `data` again, or else as many copies of `forged`.
fn resave<T: Element>(archive: &mut Archive, name: &str, data: &[u8], forged: Option<T>) {
    let values = data.chunks(T::BYTES).map(|bytes| forged.or(T::decode(bytes)).unwrap());
    archive.vector(name, &mut values.collect()).unwrap();
}

#[test]
fn a_forged_state_is_refused_or_harmless() {
    let mut search =
        Search::new(&everything(), CmaOptions::default())
            .until(&objective, 200, |search| search.evaluations > 100);
    let bytes = saved(&mut search);
    let tensors = SafeTensors::deserialize(&bytes).unwrap();
    for target in tensors.names() {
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
            let (bytes, mut search) =
                (archive.to_bytes().unwrap(), Search::new(&everything(), CmaOptions::default()));
            match search.cma.exchange(&mut Archive::from_bytes("optimizer", &bytes).unwrap()) {
                Ok(()) => _ = search.until(&objective, 500, |search| search.evaluations > 400),
                Err(refusal) => assert!(refusal.to_string().contains(target), "{refusal}"),
            }
        }
    }
}
