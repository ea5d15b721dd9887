"""Builds beside_pagmo.cpp against the library beside the program, and runs it. It needs libpagmo-dev."""
import subprocess
from pathlib import Path

from harness import PROGRAM, fresh


def main() -> None:
    prefix, built = PROGRAM.parents[1], fresh()
    subprocess.run(["c++", "-std=c++20", "-O2", Path(__file__).with_suffix(".cpp"), "-o", built,
                    f"-I{prefix}/include", "-I/usr/include/eigen3", f"-L{prefix}/lib", f"-Wl,-rpath,{prefix}/lib",
                    "-lflockfit", "-lpagmo", "-lboost_serialization"], check=True)
    subprocess.run([built], check=True)


if __name__ == "__main__":
    main()
