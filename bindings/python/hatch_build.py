"""Puts the library, the command and their licence notices in the wheel.

ZEKIT_PLATFORM_FOLDER names a folder, such as linux-x64, that has them. Otherwise they are built.
"""

import os
import re
import shutil
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

# Each platform's library, command and tag. The oldest macOS is that of Rust's target.
PLATFORMS = {
    "linux-x64": ("libzekit.so", "zekit", "{linux}_x86_64"),
    "linux-arm64": ("libzekit.so", "zekit", "{linux}_aarch64"),
    "osx-x64": ("libzekit.dylib", "zekit", "macosx_10_12_x86_64"),
    "osx-arm64": ("libzekit.dylib", "zekit", "macosx_11_0_arm64"),
    "win-x64": ("zekit.dll", "zekit.exe", "win_amd64"),
}
NOTICES = "LICENSE", "THIRD-PARTY-NOTICES"


def linux_tag(*binaries: Path) -> str:
    """Names the newest glibc whose symbols they use."""
    uses = [re.findall(rb"\0GLIBC_2\.(\d+)", path.read_bytes()) for path in binaries]
    minors = [int(minor) for used in uses for minor in used]
    return f"manylinux_2_{max(*minors, 17)}" if minors else "linux"


class Natives(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self.scratch = TemporaryDirectory()
        given = os.environ.get("ZEKIT_PLATFORM_FOLDER")
        folder = Path(given) if given else self.compiled()
        library, command, tag = PLATFORMS[folder.name]
        linux = linux_tag(folder / library, folder / command)
        build_data["pure_python"] = False
        build_data["tag"] = f"py3-none-{tag.format(linux=linux)}"
        build_data["force_include"][str(folder / library)] = f"zekit/{library}"
        build_data["shared_scripts"][str(self.executable(folder / command))] = command
        for notice in NOTICES:
            build_data["extra_metadata"][str(folder / notice)] = notice

    def compiled(self) -> Path:
        if not shutil.which("cargo"):
            raise RuntimeError("building zekit from source needs Rust; its wheels do not")
        script = Path(self.root, "../../packaging/platform.sh").resolve()
        # On Windows, a bare "bash" would be WSL's rather than Git's.
        subprocess.run([shutil.which("bash") or "bash", script, self.scratch.name], check=True)
        (folder,) = Path(self.scratch.name).iterdir()
        return folder

    def executable(self, command: Path) -> Path:
        """A file that has passed between the jobs of a workflow has lost its mode."""
        copy = Path(shutil.copy(command, self.scratch.name))
        copy.chmod(0o755)
        return copy

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.scratch.cleanup()
