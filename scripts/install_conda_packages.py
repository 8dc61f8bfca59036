"""Install packages from conda-forge. Usage: install_conda_packages.py PREFIX SPEC...

scripts/setup runs this with the system's Python to get Python 3.15, so it must run on 3.11.
"""

import asyncio
import sys

from rattler import VirtualPackage, install, solve


async def install_packages(prefix: str, *specs: str) -> None:
    packages = await solve(["conda-forge"], specs, virtual_packages=VirtualPackage.detect())
    await install(packages, prefix, show_progress=False)


asyncio.run(install_packages(*sys.argv[1:]))
