//! Finding devices, and what each can do.

use std::ptr::null_mut;

use bytemuck::Pod;
use zekit_compiler::emit::text;
use zekit_compiler::inspect::Format;

use super::api::*;
use super::driver::{Driver, check, query};
use crate::Result;
use crate::backend::{DeviceKind, Properties};

/// A device's own limit holds only for its lightest kernels, and OpenCL cannot be asked for one
/// that holds for all. NVIDIA's and AMD's drivers give this one to any kernel.
const LARGEST_TRACED_GROUP: usize = 256;

/// Local memory left for what a driver adds to a kernel's own.
const LOCAL_MARGIN: u32 = 64;

/// OpenCL states no limit, so this is the tightest that GPUs' hardware has.
const MAX_GROUPS: [u32; 3] = [i32::MAX as u32, 65_535, 65_535];

/// A major and a minor number.
pub type Version = (u8, u8);

/// A device that zekit can use.
#[derive(Clone)]
pub struct Found {
    pub driver: &'static Driver,
    pub platform: cl_platform_id,
    pub device: cl_device_id,
    /// The OpenCL that it supports.
    pub version: Version,
    /// Whether its compiler can be told to round binary32 quotients and roots correctly.
    pub can_round_correctly: bool,
    pub properties: Properties,
}

/// Every platform's usable devices, in the loader's order, or why there are none.
pub fn find(driver: &'static Driver) -> Result<Vec<Found>, String> {
    // SAFETY: `handles` passes a list with room for `room`, or none, and a live count.
    let ask = |room, list, count| unsafe { (driver.core.clGetPlatformIDs)(room, list, count) };
    let platforms = handles(driver, "clGetPlatformIDs", CL_PLATFORM_NOT_FOUND_KHR, ask)
        .map_err(|error| error.to_string())?;
    if platforms.is_empty() {
        return Err("the OpenCL loader is installed, but finds no platform: install your \
                    device's OpenCL driver, and check OCL_ICD_VENDORS if it is set"
            .into());
    }
    // One broken driver or device must not hide the others.
    let (mut found, mut reasons) = (Vec::new(), Vec::new());
    for platform in platforms {
        for outcome in devices_of(driver, platform) {
            match outcome {
                Ok(device) => found.push(device),
                Err(reason) => {
                    log::info!("OpenCL: {reason}");
                    reasons.push(reason);
                }
            }
        }
    }
    match found.is_empty() {
        true => Err(format!("OpenCL is installed, but has no device: {}", reasons.join("; "))),
        false => Ok(found),
    }
}

/// The platform's devices, and the reason for each that is missing.
fn devices_of(driver: &'static Driver, platform: cl_platform_id) -> Vec<Result<Found, String>> {
    // SAFETY: the loader listed the platform.
    let name = unsafe { query!(driver, clGetPlatformInfo(platform, CL_PLATFORM_NAME)).text() };
    let name = name.unwrap_or_else(|_| "a platform".into());
    // SAFETY: as above, and `handles` passes a list with room for `room`, or none, and a live count.
    let ask = |room, list, count| unsafe {
        (driver.core.clGetDeviceIDs)(platform, CL_DEVICE_TYPE_ALL, room, list, count)
    };
    let describe = |device| {
        let described = Questions { driver, device }.describe(platform);
        described.map_err(|error| format!("a device of {name} is left out: {error}"))
    };
    match handles(driver, "clGetDeviceIDs", CL_DEVICE_NOT_FOUND, ask) {
        Ok(devices) if devices.is_empty() => vec![Err(format!(
            "{name} sees none, so check that one is present and that you may use it (on Linux, \
             join the `render` group)"
        ))],
        Ok(devices) => devices.into_iter().map(describe).collect(),
        Err(error) => vec![Err(format!("in {name}, {error}"))],
    }
}

/// Counts objects and then lists them, by a function that returns `none` if there are none.
fn handles(
    driver: &Driver,
    name: &str,
    none: cl_int,
    ask: impl Fn(u32, *mut Handle, *mut u32) -> cl_int,
) -> Result<Vec<Handle>> {
    let mut count = 0;
    let status = driver.status(name, || ask(0, null_mut(), &mut count))?;
    if status == none || (status, count) == (CL_SUCCESS, 0) {
        return Ok(Vec::new());
    }
    check(name, status)?;
    let mut list = vec![0; count as usize];
    driver.call(name, || ask(count, list.as_mut_ptr(), &mut count))?;
    list.truncate(count as usize);
    Ok(list)
}

/// A device that the loader listed.
struct Questions {
    driver: &'static Driver,
    device: cl_device_id,
}

impl Questions {
    fn value<T: Pod>(&self, name: cl_uint) -> Result<T> {
        // SAFETY: a listed device stays valid.
        unsafe { query!(self.driver, clGetDeviceInfo(self.device, name)).value() }
    }

    fn sizes(&self, name: cl_uint) -> Result<Vec<u32>> {
        // SAFETY: a listed device stays valid.
        let sizes = unsafe { query!(self.driver, clGetDeviceInfo(self.device, name)).list() }?;
        Ok(sizes.into_iter().map(saturated::<usize>).collect())
    }

    fn text(&self, name: cl_uint) -> Result<String> {
        // SAFETY: a listed device stays valid.
        unsafe { query!(self.driver, clGetDeviceInfo(self.device, name)).text() }
    }

    fn flag(&self, name: cl_uint) -> Result<bool> {
        Ok(self.value::<cl_uint>(name)? != CL_FALSE)
    }

    /// The device's version, if zekit can use it.
    fn usable_version(&self) -> Result<Version> {
        let version = self.text(CL_DEVICE_VERSION)?;
        let version = version.split(' ').nth(1).and_then(parse_version).unwrap_or_default();
        let obstacle = if version < (1, 2) {
            "it is older than OpenCL 1.2"
        } else if !self.flag(CL_DEVICE_AVAILABLE)? {
            "it is not available"
        } else if !self.flag(CL_DEVICE_COMPILER_AVAILABLE)? {
            "it has no compiler"
        } else if self.flag(CL_DEVICE_ENDIAN_LITTLE)? != cfg!(target_endian = "little") {
            "its byte order is not the host's"
        } else {
            return Ok(version);
        };
        Err(crate::Error::Unsupported(obstacle.into()))
    }

    fn describe(&self, platform: cl_platform_id) -> Result<Found> {
        let (version, extensions) = (self.usable_version()?, self.text(CL_DEVICE_EXTENSIONS)?);
        let has = |wanted: &str| extensions.split_whitespace().any(|name| name == wanted);
        let has_il = version >= (2, 1) && self.driver.intermediate.is_some();
        let spirv_version = match has_il || has("cl_khr_il_program") {
            true => newest_spirv(&self.text(CL_DEVICE_IL_VERSION)?),
            false => None,
        };
        let extent = self.sizes(CL_DEVICE_MAX_WORK_ITEM_SIZES)?;
        let max_group_extent = [0, 1, 2].map(|axis| extent.get(axis).copied().unwrap_or(1));
        let largest = self.value::<usize>(CL_DEVICE_MAX_WORK_GROUP_SIZE)?.min(LARGEST_TRACED_GROUP);
        let max_group_size = 1 << saturated(largest).min(max_group_extent[0]).max(1).ilog2();
        let reserved = text::scratch_bytes(max_group_size) + LOCAL_MARGIN;
        let uuid = has("cl_khr_device_uuid").then(|| self.value(CL_DEVICE_UUID_KHR)).transpose()?;
        let properties = Properties {
            f64_slowdown: None,
            name: self.text(CL_DEVICE_NAME)?,
            vendor: self.text(CL_DEVICE_VENDOR)?,
            uuid,
            driver_version: self.text(CL_DRIVER_VERSION)?,
            target: None,
            kind: self.kind()?,
            memory: self.value(CL_DEVICE_GLOBAL_MEM_SIZE)?,
            max_buffer: self.value(CL_DEVICE_MAX_MEM_ALLOC_SIZE)?,
            offset_alignment: (self.value::<u32>(CL_DEVICE_MEM_BASE_ADDR_ALIGN)? / 8).max(1),
            compute_units: self.value(CL_DEVICE_MAX_COMPUTE_UNITS)?,
            max_group_size,
            max_group_extent,
            max_groups: MAX_GROUPS,
            max_argument_bytes: saturated(self.value::<usize>(CL_DEVICE_MAX_PARAMETER_SIZE)?),
            local_memory: saturated(self.value::<u64>(CL_DEVICE_LOCAL_MEM_SIZE)?)
                .saturating_sub(reserved),
            sub_group_size: text::SUB_GROUP_SIZE.min(max_group_size),
            sub_group_sizes: self.sub_group_sizes(has)?,
            f64: has("cl_khr_fp64"),
            f16: has("cl_khr_fp16"),
            atomics_64: has("cl_khr_int64_base_atomics"),
            has_forward_progress: false,
            // PoCL has written outside a buffer for such a loop.
            has_fragile_barriers: true,
            cache: 0,
            formats: spirv_version
                .map(|_| Format::Spirv)
                .into_iter()
                .chain([Format::OpenClC])
                .collect(),
            spirv_version,
        };
        let binary32 = self.value::<cl_bitfield>(CL_DEVICE_SINGLE_FP_CONFIG)?;
        let can_round_correctly = binary32 & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT != 0;
        let Self { driver, device } = *self;
        Ok(Found { driver, platform, device, version, can_round_correctly, properties })
    }

    fn kind(&self) -> Result<DeviceKind> {
        // OpenCL 2.0 deprecates this question, so a driver may refuse it.
        let is_unified = self.flag(CL_DEVICE_HOST_UNIFIED_MEMORY).unwrap_or(false);
        Ok(if self.value::<cl_bitfield>(CL_DEVICE_TYPE)? & CL_DEVICE_TYPE_CPU != 0 {
            DeviceKind::Cpu
        } else if is_unified {
            DeviceKind::Integrated
        } else {
            DeviceKind::Discrete
        })
    }

    /// Only vendors' extensions say, and AMD's CPU devices refuse.
    fn sub_group_sizes(&self, has: impl Fn(&str) -> bool) -> Result<Vec<u32>> {
        if has("cl_intel_required_subgroup_size") {
            // PoCL lists every number from 0 to 4095.
            let sizes = self.sizes(CL_DEVICE_SUB_GROUP_SIZES_INTEL)?.into_iter();
            Ok(sizes.filter(|size| size.is_power_of_two()).collect())
        } else if has("cl_nv_device_attribute_query") {
            Ok(vec![self.value(CL_DEVICE_WARP_SIZE_NV)?])
        } else if has("cl_amd_device_attribute_query") {
            Ok(self.value(CL_DEVICE_WAVEFRONT_WIDTH_AMD).into_iter().collect())
        } else {
            Ok(Vec::new())
        }
    }
}

pub fn saturated<T: TryInto<u32>>(number: T) -> u32 {
    number.try_into().unwrap_or(u32::MAX)
}

fn parse_version(text: &str) -> Option<Version> {
    let (major, minor) = text.split_once('.')?;
    Some((major.parse().ok()?, minor.parse().ok()?))
}

fn newest_spirv(languages: &str) -> Option<Version> {
    languages.split_whitespace().filter_map(|il| parse_version(il.strip_prefix("SPIR-V_")?)).max()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_newest_spirv_is_found_among_other_languages() {
        assert_eq!(newest_spirv("SPIR-V_1.3 SPIR-V_1.10 Other_2.0 SPIR-V_1.0 "), Some((1, 10)));
        assert_eq!(newest_spirv("SPIR-V_ SPIR-V_x.1"), None);
        assert_eq!(newest_spirv(""), None);
    }
}
