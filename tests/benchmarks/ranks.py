"""Two MPI ranks of one thread each, beside one process of one thread."""
import os
import subprocess

from harness import PROGRAM, fresh, friedman, pipeline_for, print_row, save, seconds

STUDIES = {"run": ["search.optimizer=pso", "search.evaluations=3200", "islands.count=4"],
           "compare": ["search.evaluations=400", "compare.optimizers=[gwo, pso]", "compare.repeats=4"]}
ON_LOOPBACK = ["--mca", "btl", "self,vader", "--mca", "oob_tcp_if_include", "lo"]


def main() -> None:
    file = pipeline_for(save(friedman(1000, 8)))
    mpirun = ["mpirun", *(["--allow-run-as-root"] if os.geteuid() == 0 else []), "--oversubscribe", *ON_LOOPBACK]
    print_row(["Command", "One process (s)", "Two ranks (s)", "Times as fast"], header=True)
    for command, settings in STUDIES.items():
        call = [str(PROGRAM), command, str(file), "--out", str(fresh()), "--force", "--quiet", "--threads", "1",
                *(f"--set={setting}" for setting in settings)]
        one, two = (seconds(lambda: subprocess.run(words, check=True, stdout=subprocess.DEVNULL))
                    for words in (call, [*mpirun, "-n", "2", *call]))
        print_row([command, one, two, one / two])


if __name__ == "__main__":
    main()
