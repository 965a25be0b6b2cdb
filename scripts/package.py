"""Packs the programs and the plugin as a tarball, a Python wheel and an npm package, and prints their paths.

Usage: package.py PROGRAMS_DIR OUT_DIR

Each holds the programs themselves, for the system that this runs on. None runs anything when it is installed.
"""

import base64
import hashlib
import io
import json
import platform
import sys
import tarfile
import tomllib
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# `uvx NAME` and `npx NAME` run the program that is named as its package is.
NAME = "graphify-driver"
VERSION: str = tomllib.loads((ROOT / "Cargo.toml").read_text())["workspace"]["package"]["version"]
SUMMARY = "A code graph for coding agents: who calls what, resolved through scopes, imports and types"
LICENSE = "MIT AND Bitstream-Vera"
PROGRAMS = ("graphify-driver", "graphify-host")
LICENSE_FILES = (ROOT / "LICENSE", ROOT / "driver/crates/diagram/LICENSE-FONT")

Files = dict[str, bytes]


def contents(*paths: Path) -> Files:
    return {path.name: path.read_bytes() for path in paths}


def below(folder: str, files: Files) -> Files:
    return {f"{folder}/{name}": data for name, data in files.items()}


def mode(name: str) -> int:
    return 0o755 if Path(name).name in PROGRAMS else 0o644


def write_tar(path: Path, files: Files) -> Path:
    with tarfile.open(path, "w:gz", compresslevel=6) as archive:
        for name, data in files.items():
            entry = tarfile.TarInfo(name)
            entry.size, entry.mode, entry.mtime = len(data), mode(name), int(ROOT.stat().st_mtime)
            archive.addfile(entry, io.BytesIO(data))
    return path


def tarball(programs: Files, out: Path) -> Path:
    name = f"graphify-{VERSION}-{sys.platform}-{platform.machine()}"
    pages = sorted(path for path in (ROOT / "docs").rglob("*") if path.is_file())
    docs = {str(path.relative_to(ROOT)): path.read_bytes() for path in pages}
    files = programs | docs | contents(*LICENSE_FILES, ROOT / "README.md", ROOT / "CHANGELOG.md")
    return write_tar(out / f"{name}.tar.gz", below(name, files))


def wheel_platform() -> str:
    """The programs need a system as new as the one that linked them: `manylinux_2_36_x86_64`, `macosx_14_0_arm64`."""
    if sys.platform == "darwin":
        return f"macosx_{platform.mac_ver()[0].split('.')[0]}_0_{platform.machine()}"
    library, version = platform.libc_ver()
    system = "manylinux_" + "_".join(version.split(".")[:2]) if library == "glibc" else "linux"
    return f"{system}_{platform.machine()}"


def wheel(programs: Files, out: Path) -> Path:
    stem, tag = f"{NAME.replace('-', '_')}-{VERSION}", f"py3-none-{wheel_platform()}"
    metadata = [
        "Metadata-Version: 2.4",
        f"Name: {NAME}",
        f"Version: {VERSION}",
        f"Summary: {SUMMARY}",
        f"License-Expression: {LICENSE}",
        *(f"License-File: {path.name}" for path in LICENSE_FILES),
        "Description-Content-Type: text/markdown",
        "",
        (ROOT / "README.md").read_text(encoding="utf-8"),
    ]
    about = {
        "METADATA": "\n".join(metadata).encode(),
        "WHEEL": f"Wheel-Version: 1.0\nGenerator: graphify\nRoot-Is-Purelib: false\nTag: {tag}\n".encode(),
        **below("licenses", contents(*LICENSE_FILES)),
    }
    # graphify-host loads the plugin that is beside it, so that is installed as a script too.
    files = below(f"{stem}.data/scripts", programs) | below(f"{stem}.dist-info", about)

    def listed(name: str, data: bytes) -> str:
        digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")
        return f"{name},sha256={digest},{len(data)}\n"

    record = f"{stem}.dist-info/RECORD"
    files[record] = ("".join(listed(name, data) for name, data in files.items()) + f"{record},,\n").encode()
    path = out / f"{stem}-{tag}.whl"
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (0o100000 | mode(name)) << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return path


def npm_package(programs: Files, out: Path) -> Path:
    processor = {"x86_64": "x64", "aarch64": "arm64"}.get(platform.machine(), platform.machine())
    manifest = {
        "name": NAME,
        "version": VERSION,
        "description": SUMMARY,
        "license": f"({LICENSE})",
        "os": [sys.platform],
        "cpu": [processor],
        "bin": {program: f"bin/{program}" for program in PROGRAMS},
    }
    files = {"package.json": json.dumps(manifest, indent=2).encode()} | below("bin", programs)
    files |= contents(*LICENSE_FILES, ROOT / "README.md")
    return write_tar(out / f"{NAME}-{VERSION}-{sys.platform}-{processor}.tgz", below("package", files))


def main() -> None:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    built, out = map(Path, sys.argv[1:])
    programs = contents(*(built / name for name in (*PROGRAMS, "plugin.wasm")))
    for pack in (tarball, wheel, npm_package):
        print(pack(programs, out))


if __name__ == "__main__":
    main()
