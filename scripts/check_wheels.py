"""Checks that pip and uv would build nothing from source, on each system and Python that we support.

By default an installer takes the newest release even if it has only a source package for the system.
So each target is resolved twice, by default and from wheels alone, and the two must agree.

Needs `uv` and `packaging`. The argument is a pyproject.toml; the default is ours.
"""

import os
import subprocess
import sys
import tomllib
from dataclasses import dataclass
from pathlib import Path

from packaging.requirements import Requirement

PYTHONS = ("3.11", "3.12", "3.13", "3.14")
DARWIN_OF_MACOS = {"13": 22, "14": 23, "15": 24, "26": 25}


@dataclass(frozen=True)
class System:
    name: str
    triple: str  # as uv names it
    markers: dict[str, str]  # uv leaves a target's kernel version blank, so we evaluate our markers ourselves
    macos: str = ""


def systems() -> list[System]:
    found = []
    for machine in ("x86_64", "aarch64"):
        markers = markers_of("Linux", machine, "6.8.0-45-generic", "#45-Ubuntu SMP")
        found.append(System(f"Linux {machine}", f"{machine}-manylinux_2_28", markers))
    for machine, processor in (("x86_64", "x86_64"), ("arm64", "aarch64")):
        for macos, darwin in DARWIN_OF_MACOS.items():
            markers = markers_of("Darwin", machine, f"{darwin}.1.0", f"Darwin Kernel Version {darwin}.1.0")
            found.append(System(f"macOS {macos} {machine}", f"{processor}-apple-darwin", markers, macos))
    return found


def markers_of(kernel: str, machine: str, release: str, version: str) -> dict[str, str]:
    return {
        "sys_platform": kernel.lower(),
        "platform_system": kernel,
        "platform_machine": machine,
        "platform_release": release,
        "platform_version": version,
    }


def wanted(dependencies: list[str], system: System, python: str) -> list[str]:
    markers = system.markers | {"python_version": python, "python_full_version": f"{python}.0"}
    return [
        f"{requirement.name}{requirement.specifier}"
        for requirement in map(Requirement, dependencies)
        if not requirement.marker or requirement.marker.evaluate(markers)
    ]


def resolve(requirements: list[str], system: System, python: str, *options: str) -> set[str]:
    """Raises CalledProcessError if there is no solution."""
    command = [sys.executable, "-m", "uv", "pip", "compile", "-", "--quiet", "--no-header", "--no-annotate"]
    target = ["--python", sys.executable, "--python-version", python, "--python-platform", system.triple]
    env = dict(os.environ)
    if system.macos:
        env["MACOSX_DEPLOYMENT_TARGET"] = f"{system.macos}.0"
    done = subprocess.run(
        [*command, *target, *options],
        input="\n".join(requirements),
        env=env,
        capture_output=True,
        text=True,
        check=True,
    )
    return set(done.stdout.split())


def fault(requirements: list[str], system: System, python: str) -> str | None:
    try:
        from_wheels = resolve(requirements, system, python, "--only-binary", ":all:")
        by_default = resolve(requirements, system, python)
    except subprocess.CalledProcessError as error:
        return str(error.stderr).strip()
    if built := by_default - from_wheels:
        return f"no wheel for {', '.join(sorted(built))}; bound it in pyproject.toml"
    return None


def main(pyproject: Path) -> int:
    dependencies = tomllib.loads(pyproject.read_text())["project"]["dependencies"]
    failed = False
    for system in systems():
        for python in PYTHONS:
            requirements = wanted(dependencies, system, python)
            if problem := fault(requirements, system, python):
                failed = True
                print(f"FAILED: {system.name}, Python {python}: {problem}")
            elif any(name.startswith("onnxruntime") for name in requirements):
                print(f"ok: {system.name}, Python {python}")
            else:
                print(f"ok: {system.name}, Python {python}, matching by words")
    return int(failed)


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parents[1] / "pyproject.toml"))
