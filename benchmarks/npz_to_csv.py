"""Turn each .npz set in a folder into a folder of CSV files that `flickcue evaluate` and `import` read.

    python benchmarks/npz_to_csv.py SETS OUT [NAME...]

A set holds `samples` (ax ay az in m/s², then any gx gy gz in rad/s), `offsets` (where each recording starts,
and the end), a `label`, `user` and `session` for each recording, and `rate` in Hz or times `t`. Streams add
`event_recording`, `event_start`, `event_end` (rows, exclusive) and `event_label`.
"""

import argparse
import csv
from pathlib import Path
from urllib.parse import quote

import numpy as np

from flickcue import Recording
from flickcue.files import write_csv
from flickcue.files.writing import csv_header, csv_rows


def convert(source: Path, out: Path) -> int:
    """Takes go to USER/SESSION/GESTURE, and streams to USER/SESSION with a label column. Returns how many."""
    data = dict(np.load(source))
    for number in range(len(data["label"])):
        user, session = data["user"][number], data["session"][number]
        folder = out / folder_name(user or "unknown" * bool(session)) / folder_name(session)
        if "event_label" in data:
            write_stream(new_file(folder, number), recording(data, number), row_labels(data, number))
        else:
            write_csv(new_file(folder / folder_name(data["label"][number]), number), recording(data, number))
    return len(data["label"])


def folder_name(text: str) -> str:
    return quote(text, safe=" ").replace(".", "%2E")


def new_file(folder: Path, number: int) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    return folder / f"{number:05}.csv"


def recording(data: dict[str, np.ndarray], number: int) -> Recording:
    rows = slice(*data["offsets"][number : number + 2])
    samples = data["samples"][rows]
    clock = {"times": data["t"][rows]} if "t" in data else {"rate": float(data["rate"])}
    return Recording(samples[:, :3], samples[:, 3:] if samples.shape[1] == 6 else None, **clock)


def row_labels(data: dict[str, np.ndarray], number: int) -> np.ndarray:
    labels = np.full(np.diff(data["offsets"])[number], "", dtype=object)
    for event in np.flatnonzero(data["event_recording"] == number):
        labels[data["event_start"][event] : data["event_end"][event]] = data["event_label"][event]
    return labels


def write_stream(path: Path, stream: Recording, labels: np.ndarray) -> None:
    rows = csv.reader((csv_header(stream) + csv_rows(stream)).splitlines())
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([*row, label] for row, label in zip(rows, ["label", *labels], strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sets", type=Path, help="a folder of .npz files")
    parser.add_argument("out", type=Path, help="where each gets a folder of its name")
    parser.add_argument("names", nargs="*", help="only these sets")
    arguments = parser.parse_args()
    sources = [arguments.sets / f"{name}.npz" for name in arguments.names] or sorted(arguments.sets.glob("*.npz"))
    if missing := [source for source in sources or [arguments.sets / "*.npz"] if not source.is_file()]:
        parser.error(f"there is no {missing[0]}")
    for source in sources:
        print(f"{source.stem}: {convert(source, arguments.out / source.stem):,} recordings")


if __name__ == "__main__":
    main()
