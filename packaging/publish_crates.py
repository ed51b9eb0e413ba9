"""Publishes each crate that crates.io lacks, after those that it depends on."""

import json
import subprocess
import sys
import time
from graphlib import TopologicalSorter

# After a first burst, crates.io takes one new crate in ten minutes.
SECONDS_BEFORE_EACH_TRY = 0, 630, 630


def is_published(name: str, version: str) -> bool:
    command = ["cargo", "info", "--registry=crates-io", f"{name}@{version}"]
    return subprocess.run(command, capture_output=True, check=False).returncode == 0


def publish(name: str, version: str) -> None:
    for seconds in SECONDS_BEFORE_EACH_TRY:
        time.sleep(seconds)
        command = ["cargo", "publish", "--locked", f"--package={name}"]
        if is_published(name, version) or subprocess.run(command, check=False).returncode == 0:
            return
    sys.exit(f"{name} {version} could not be published")


def main() -> None:
    metadata = subprocess.check_output(["cargo", "metadata", "--no-deps", "--format-version=1"])
    crates = {it["name"]: it for it in json.loads(metadata)["packages"] if it["publish"] != []}
    needs = {
        name: {it["name"] for it in crate["dependencies"]} & crates.keys()
        for name, crate in crates.items()
    }
    for name in TopologicalSorter(needs).static_order():
        publish(name, crates[name]["version"])


if __name__ == "__main__":
    main()
