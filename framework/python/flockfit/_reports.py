"""Results, as the program would write them."""
import html
import io
import json
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from ._native import core

if TYPE_CHECKING:
    from ._estimators import LSSVC, LSSVR


class Report:
    """The files of a results folder, in memory.

    It prints as the program's summary, and a notebook shows its page. report["test"]["rmse"] looks into result.json or
    comparison.json. `files` has the names, and `notes` what the program would say beside them.
    """

    def __init__(self, native: core.Report, files: Sequence[str], notes: Sequence[str]) -> None:
        self._native = native
        self._texts: dict[str, str] = {}
        self._summary = native.summary()
        self.files = list(files)
        self.notes = list(notes)

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_native": None, "_texts": {name: self.text(name) for name in self.files}}

    def __repr__(self) -> str:
        return self._summary

    def _repr_html_(self) -> str:
        # In a frame, the page's styles and scripts keep apart from the notebook's.
        return (f'<iframe sandbox="allow-scripts allow-downloads" style="width: 100%; height: 40em; border: 0" '
                f'srcdoc="{html.escape(self.text("report.html"))}"></iframe>')

    def __getitem__(self, key: str) -> Any:
        return self.document[key]

    @cached_property
    def document(self) -> dict[str, Any]:
        return json.loads(self.text(self.files[0]))

    @cached_property
    def model(self) -> "LSSVR | LSSVC":
        from ._estimators import estimator_of
        return estimator_of(core.Model.parse(self.text("model.json"), "model.json"))

    def text(self, name: str) -> str:
        """The content of one of `files`."""
        if name not in self.files:
            raise ValueError(f"there is no {name} among the results. They are {', '.join(self.files)}.")
        if name not in self._texts:
            self._texts[name] = self._native.text(name)
        return self._texts[name]

    def to_frame(self, name: str | None = None) -> Any:
        """A table, such as "evaluations", as a pandas frame. By default it is the first of runs, front, predictions
        and evaluations that there is."""
        import pandas as pd
        usual = (stem for stem in ("runs", "front", "predictions") if f"{stem}.csv" in self.files)
        table = next(usual, "evaluations") if name is None else name
        text = self.text(table.removesuffix(".csv") + ".csv")
        return pd.read_csv(io.StringIO(text), keep_default_na=False, na_values=["", "nan", "NaN"],
                           float_precision="round_trip")
