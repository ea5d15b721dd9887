"""The processor time of the CEC 2022 protocol: 12 functions, in 10 and 20 dimensions, for one optimizer.

Usage: cec2022.py FOLDER [REPEATS [OPTIMIZER]], where FOLDER is the organizers' input_data. The protocol has 30 repeats.
"""
import json
import resource
import sys
from pathlib import Path

from harness import call, fresh, print_row


def main(folder: str, repeats: str = "30", optimizer: str = "lshade") -> None:
    file = fresh(".toml")
    file.write_text(f"""
        [problem]
        name = "cec2022"
        dimensions = [10, 20]
        [problem.cec2022]
        data = {json.dumps(str(Path(folder).resolve()))}
        [compare]
        optimizers = ["{optimizer}"]
        budgets = [200_000, 1_000_000]
        repeats = {repeats}""")
    call("compare", file, "--out", fresh())
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    print_row(["Optimizer", "Evaluations", "Processor seconds"], header=True)
    print_row([optimizer, f"{12 * 1_200_000 * int(repeats):,}", f"{usage.ru_utime + usage.ru_stime:.1f}"])


if __name__ == "__main__":
    main(*sys.argv[1:])
