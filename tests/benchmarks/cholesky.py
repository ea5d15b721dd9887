"""Builds cholesky.cpp against the program's numerics and an OpenBLAS, and runs it."""
import argparse
import os
import subprocess
from pathlib import Path

from harness import PROGRAM, PROJECT, fresh


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("openblas", nargs="?", type=Path, default=Path("/usr/lib/x86_64-linux-gnu/libopenblas.so.0"))
    openblas = parser.parse_args().openblas.absolute()
    numerics, built = PROGRAM.parents[1] / "lib/flockfit", fresh()
    subprocess.run(["c++", "-std=c++20", "-O2", Path(__file__).with_suffix(".cpp"), "-o", built,
                    f"-I{PROJECT}/framework", f"-L{numerics}", "-lflockfit_numerics", openblas,
                    f"-Wl,-rpath,{numerics}:{openblas.parent}"], check=True)
    subprocess.run([built], check=True, env={**os.environ, "OPENBLAS_NUM_THREADS": "1"})


if __name__ == "__main__":
    main()
