"""Reading a table at two sizes, beside `pandas.read_csv` told the dialect, each the best of five processes.

python -m benchmarks.reading
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

MEASURE = """
import sys, time, pandas
from ordinal_core import read_dataset
def peak(): return int(next(line for line in open("/proc/self/status") if "VmHWM" in line).split()[1]) / 1024
def read(path): {call}
read(sys.argv[1])
before, start = peak(), time.perf_counter()
read(sys.argv[2])
print(time.perf_counter() - start, peak() - before)
"""
READERS = {"ours": "read_dataset(path)", "pandas": "pandas.read_csv(path, sep=';', decimal=',')"}


def write_table(path: Path, rows: int) -> Path:
    values = np.random.RandomState(0).normal(size=(rows, 5)).tolist()
    names = "low", "medium", "high"
    lines = (";".join([*(f"{value:.4f}" for value in row), names[i % 3]]) for i, row in enumerate(values))
    path.write_text("a;b;c;d;e;grade\n" + "\n".join(lines).replace(".", ","))
    return path


def main() -> None:
    print("| rows | ours | pandas | ratio | our memory | pandas's | ratio |\n|---|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        warm_up = write_table(Path(folder, "small.csv"), 30_000)  # so that both have imported what they need
        results = []
        for rows in (100_000, 1_000_000):
            path = write_table(Path(folder, "table.csv"), rows)
            commands = (
                [sys.executable, "-c", MEASURE.format(call=call), str(warm_up), str(path)] for call in READERS.values()
            )
            runs = [[subprocess.check_output(command).split() for _ in range(5)] for command in commands]
            ours, peer = np.array(runs, dtype=float).min(axis=1)
            results.append(ours)
            times = f"{ours[0]:.2f} s | {peer[0]:.2f} s | {ours[0] / peer[0]:.1f}×"
            print(f"| {rows:,} | {times} | {ours[1]:.0f} MB | {peer[1]:.0f} MB | {ours[1] / peer[1]:.1f}× |")
    growth = results[1] / results[0]
    print(f"| growth | {growth[0]:.1f}× | | | {growth[1]:.1f}× | | |")


if __name__ == "__main__":
    main()
