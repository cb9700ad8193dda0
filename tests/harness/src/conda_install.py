"""Installs a conda-forge package where there is no micromamba: conda_install.py SPEC PREFIX."""

import asyncio
import os
import sys

import rattler


async def main(spec, prefix):
    records = await rattler.solve(
        ["conda-forge"], [spec], virtual_packages=rattler.VirtualPackage.detect()
    )
    await rattler.install(records, prefix, show_progress=False)


asyncio.run(main(*sys.argv[1:]))
# The library's worker threads can crash the interpreter while it shuts down.
os._exit(0)
