"""Run the benchmarks, on a quiet Linux machine, and print their tables in Markdown."""

import argparse
import importlib
import os

PARTS = ("peers", "start", "latency", "sizes", "soak")


def main() -> None:
    parser = argparse.ArgumentParser("scripts/benchmark", description=__doc__)
    parser.add_argument("part", nargs="?", choices=PARTS, help="default: all, in this order")
    parser.add_argument(
        "names", nargs="*", metavar="NAME", help="only the races or lessons that contain these"
    )
    parser.add_argument(
        "--rows", type=int, nargs="+", default=[1_000, 10_000, 100_000, 1_000_000], help="for sizes"
    )
    parser.add_argument(
        "--shape", default="numeric", help="for sizes: numeric, wide, nominal, duplicates, missing, classes"
    )
    parser.add_argument("--minutes", type=float, default=5, help="for soak")
    parser.add_argument(
        "--orange", metavar="PYTHON", help="for start: the Python of an environment with Orange"
    )
    options = parser.parse_args()
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    for part in [options.part] if options.part else PARTS:
        importlib.import_module(f"benchmarks.{part}").main(options)
        print()


if __name__ == "__main__":
    main()
