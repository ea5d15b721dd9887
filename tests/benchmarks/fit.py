"""The time of `flockfit fit` beside scikit-learn's Gaussian process and KernelRidge, and its growth with the rows."""
import json
import resource
import warnings

import numpy as np
from sklearn.gaussian_process import GaussianProcessRegressor, kernels
from sklearn.kernel_ridge import KernelRidge
from sklearn.preprocessing import scale

from harness import friedman, print_row, save, seconds, study


def beside_peer(rows: int, features: int) -> tuple[float, str, float]:
    """Our seconds, the peer, and its seconds."""
    frame = friedman(rows, features)
    x = scale(frame.drop(columns="y"))
    ours = study("fit", save(frame), ["data.test_fraction=0"], repeats=3 if rows < 8000 else 1)[0]
    if rows < 8000:
        kernel = kernels.ConstantKernel() * kernels.Matern(np.full(features, 3.0)) + kernels.WhiteKernel(0.1)
        name, peer = "Gaussian process, a width per feature", GaussianProcessRegressor(kernel, normalize_y=True)
    else:
        name, peer = "one untuned KernelRidge", KernelRidge(kernel="rbf")
    return ours, name, seconds(lambda: peer.fit(x, frame.y))


def growth(rows: int) -> None:
    taken, out = study("fit", save(friedman(rows, 10)), [f"data.test_path={save(friedman(5000, 10, seed=1))}"])
    result = json.loads((out / "result.json").read_text())
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 2 ** 20
    print_row([rows, taken, peak, f"{result['test']['rmse']:.3f}", result["approximation"]])


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    print_row(["Rows", "Seconds", "Peer", "Its seconds", "Ratio"], header=True)
    for count in (250, 800, 8000):
        taken, rival, its_time = beside_peer(count, 8)
        print_row([count, taken, rival, its_time, its_time / taken])
    print()
    print_row(["Rows", "Seconds", "Peak GB", "Test RMSE (noise 1)", "Solver"], header=True)
    for count in (100_000, 1_000_000):
        growth(count)
