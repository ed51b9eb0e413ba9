//! What is saved comes back, and everything else is refused with its cause.

use std::fs;

use safetensors::{Dtype, SafeTensors};
use zekit_checkpoint::{Archive, Damage, FINITE};

const KIND: &str = "optimizer";

#[derive(Debug, Default, PartialEq)]
struct State {
    sigma: f64,
    count: usize,
    is_done: bool,
    mean: [f32; 3],
    history: Vec<i64>,
    nothing: Vec<u32>,
    name: String,
    phase: u8,
}

impl State {
    fn example() -> Self {
        let (mean, history, name) = ([1.5, -2.0, f32::INFINITY], vec![i64::MIN, 7], "σ".into());
        Self { sigma: 0.1, count: 9, is_done: true, mean, history, nothing: vec![], name, phase: 1 }
    }

    fn exchange(&mut self, archive: &mut Archive) -> Result<(), Damage> {
        archive.check("seed", 7_u64)?;
        archive.check_array("bounds", &[f64::NAN, 1.0])?;
        archive.check_text("formula", "x^2")?;
        archive.within("run", |archive| {
            archive.number_in("sigma", &mut self.sigma, FINITE)?;
            archive.number("count", &mut self.count)?;
            archive.array("mean", &mut self.mean)
        })?;
        archive.flag("is_done", &mut self.is_done)?;
        archive.vector("history", &mut self.history)?;
        archive.vector("nothing", &mut self.nothing)?;
        archive.choice("phase", &mut self.phase, &[("early", 0), ("late", 1)])?;
        archive.text("name", &mut self.name)
    }
}

fn saved() -> Archive<'static> {
    let mut archive = Archive::new(KIND);
    State::example().exchange(&mut archive).unwrap();
    archive
}

fn restored(bytes: &[u8]) -> Result<State, Damage> {
    let mut state = State::default();
    state.exchange(&mut Archive::from_bytes(KIND, bytes)?).map(|()| state)
}

#[track_caller]
fn assert_refused<T>(result: Result<T, Damage>, cause: &str) {
    let message = result.err().expect("it was accepted").to_string();
    assert!(message.contains(cause), "{message}");
}

fn with_header(header: &str) -> Vec<u8> {
    [&(header.len() as u64).to_le_bytes(), header.as_bytes()].concat()
}

#[test]
fn state_comes_back_from_any_alignment() {
    let bytes = saved().to_bytes().unwrap();
    for offset in 0..8 {
        let shifted = [&vec![0; offset][..], &bytes].concat();
        assert_eq!(restored(&shifted[offset..]), Ok(State::example()));
    }
}

/// The file was written by `format-1.py`, with Python's safetensors and zlib.
#[test]
fn format_1_opens() {
    assert_eq!(restored(include_bytes!("format-1.safetensors")), Ok(State::example()));
}

#[test]
fn bytes_repeat_and_are_aligned_safetensors() {
    let bytes = saved().to_bytes().unwrap();
    assert!((0..20).all(|_| saved().to_bytes().unwrap() == bytes));
    let tensors = SafeTensors::deserialize(&bytes).unwrap();
    let sigma = tensors.tensor("run.sigma").unwrap();
    assert_eq!((sigma.dtype(), sigma.data()), (Dtype::F64, &0.1_f64.to_le_bytes()[..]));
    for (name, tensor) in tensors.iter() {
        let offset = tensor.data().as_ptr().addr() - bytes.as_ptr().addr();
        assert_eq!(8 * offset % tensor.dtype().bitsize(), 0, "{name}");
    }
}

#[test]
fn every_flipped_bit_and_every_cut_is_refused() {
    let mut bytes = saved().to_bytes().unwrap();
    for length in 0..bytes.len() {
        assert_refused(restored(&bytes[..length]), "truncated");
    }
    for bit in 0..8 * bytes.len() {
        bytes[bit / 8] ^= 1 << (bit % 8);
        assert!(Archive::from_bytes(KIND, &bytes).is_err(), "bit {bit}");
        bytes[bit / 8] ^= 1 << (bit % 8);
    }
    *bytes.last_mut().unwrap() ^= 1;
    assert_refused(restored(&bytes), "checksum");
    bytes.push(0);
    assert_refused(restored(&bytes), "follow its end");
}

#[test]
fn other_files_are_told_apart() {
    assert_refused(restored(b"x,y\n1,2\n3,4\n"), "not a checkpoint");
    assert_refused(restored(&with_header("{}")), "not a zekit checkpoint");
    assert_refused(restored(&with_header(r#"{"__metadata__":{"zekit.format":"2"}}"#)), "newer");
    assert_refused(restored(&Archive::new("network").to_bytes().unwrap()), "kind is \"network\"");
    let claims_much = r#"{"__metadata__":{"zekit.format":"1"},
        "a":{"dtype":"U8","shape":[400000000],"data_offsets":[0,400000000]}}"#;
    assert_refused(restored(&with_header(claims_much)), "truncated");
}

#[test]
fn arrays_that_do_not_fit_are_refused_by_name() {
    let bytes = saved().to_bytes().unwrap();
    let mut archive = Archive::from_bytes(KIND, &bytes).unwrap();
    assert_refused(
        archive.within("run", |run| run.number("tau", &mut 0.0)),
        "`run.tau` is missing",
    );
    assert_refused(archive.number("run.sigma", &mut 0_u64), "`run.sigma` holds F64, not U64");
    assert_refused(archive.array("run.mean", &mut [0_f32; 4]), "`run.mean` has 3 elements, not 4");
    assert_refused(archive.number_in("run.count", &mut 0_usize, ..9), "holds 9, which is outside");
    assert_refused(archive.array_in("bounds", &mut [0.0; 2], FINITE), "holds NaN");
    assert_refused(archive.check("seed", 8_u64), "`seed` is 7, but here it is 8");
    assert_refused(archive.check_array("bounds", &[f64::NAN, 2.0]), "is 1.0 at index 1");
    assert_refused(archive.check_text("formula", "x^3"), "is \"x^2\", but here it is \"x^3\"");
    assert_refused(archive.choice("phase", &mut 0, &[("early", 0)]), "unknown late");
    assert_refused(archive.require("history", false), "`history` is out of range");
    assert_refused(saved().number("seed", &mut 0_u8), "taken");
}

#[test]
fn a_file_is_replaced_and_failures_name_it() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("state");
    assert_refused(Archive::read_file(&path), "state");
    Archive::new("network").write_file(&path).unwrap();
    saved().write_file(&path).unwrap();
    assert_eq!(Archive::read_file(&path), saved().to_bytes());
    assert_refused(saved().write_file(&folder.path().join("absent/state")), "absent");
    assert_refused(saved().write_file(folder.path()), "not a regular file");
    assert_refused(Archive::read_file(folder.path()), "not a regular file");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[cfg(unix)]
#[test]
fn links_and_permissions_are_kept() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = tempfile::tempdir().unwrap();
    let [link, path, plain] = ["link", "state", "plain"].map(|name| folder.path().join(name));
    let mode = |path| fs::metadata(path).unwrap().permissions().mode() & 0o777;
    symlink("state", &link).unwrap();
    saved().write_file(&link).unwrap();
    fs::write(&plain, "").unwrap();
    assert_eq!(mode(&path), mode(&plain));

    fs::set_permissions(&path, fs::Permissions::from_mode(0o640)).unwrap();
    saved().write_file(&link).unwrap();
    assert!(link.is_symlink());
    assert_eq!(mode(&path), 0o640);

    fs::set_permissions(&path, fs::Permissions::from_mode(0o440)).unwrap();
    assert_refused(Archive::new("network").write_file(&link), "read-only");
    assert_eq!(Archive::read_file(&link), saved().to_bytes());
}
