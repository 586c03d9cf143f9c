"""Compare models that were trained with different losses and seeds, as a Markdown table and a plot.

    python tests/benchmarks/ablation.py RUNS GOLD... [--plot FILE]

RUNS holds model folders named VARIANT-SEED, such as baseline-1. Each p compares a run with the baseline of its seed.
A model's parses are kept in its folder, and used again.
"""

import argparse
import statistics
import subprocess
from collections import defaultdict
from pathlib import Path

from matplotlib.figure import Figure
from parse_runs import PARSE

from nfc_cli import score

ORDER = ["baseline", "pattern", "both"]
MEASURES = {
    "F1": lambda system: system.f1,
    "Exact match": lambda system: system.exact_match,
    "3-gram F1": lambda system: system.breakdowns["pattern"][0]["f1"],
}


def parsed(model, gold):
    file = model / f"{gold.name}.parsed"
    if not file.exists():
        subprocess.run([*PARSE, "--model", model, "--input", "trees", "--jobs", "1", gold, "-o", file], check=True)
    return file


def scores_by_variant(runs, gold):
    systems = defaultdict(list)
    for config in sorted(runs.glob("*/config.json")):
        variant, seed = config.parent.name.rsplit("-", 1)
        files = parsed(runs / f"baseline-{seed}", gold), parsed(config.parent, gold)
        scores = score(gold, *files, ignore_labels=["NML"], by="pattern", ngram=(3,), strict=True)
        systems[variant].append(scores.systems[1])
    return {variant: systems[variant] for variant in dict.fromkeys([*ORDER, *systems]) if variant in systems}


def mean_and_spread(values):
    return f"{statistics.mean(values):.2f}" + (f" ± {statistics.stdev(values):.2f}" if len(values) > 1 else "")


def print_table(results):
    print("| Trees | Run |", " | ".join(MEASURES), "| p, by seed |")
    print("|---" * (len(MEASURES) + 3) + "|")
    for name, variants in results.items():
        for variant, systems in variants.items():
            cells = [mean_and_spread([measure(system) for system in systems]) for measure in MEASURES.values()]
            p_values = "" if variant == "baseline" else ", ".join(f"{system.p_value:.2g}" for system in systems)
            print("|", " | ".join([name if variant == "baseline" else "", variant, *cells, p_values]), "|")


def plot(results, file):
    figure = Figure(figsize=(3.2 * len(results), 2 * len(MEASURES)), layout="constrained")
    grid = figure.subplots(len(MEASURES), len(results), sharey=True, squeeze=False)
    for row, (label, measure) in zip(grid, MEASURES.items(), strict=True):
        for axes, (name, variants) in zip(row, results.items(), strict=True):
            for variant, systems in variants.items():
                axes.plot([measure(system) for system in systems], [variant] * len(systems), "o", alpha=0.7)
            axes.axvline(statistics.mean(map(measure, variants["baseline"])), color="grey", linestyle=":")
            axes.set_title(f"{name}: {label}", fontsize=10)
            axes.margins(0.12)
    grid[0][0].invert_yaxis()
    figure.savefig(file, dpi=90)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("runs", type=Path)
    parser.add_argument("gold", type=Path, nargs="+")
    parser.add_argument("--plot")
    options = parser.parse_args()
    results = {gold.name: scores_by_variant(options.runs, gold) for gold in options.gold}
    print_table(results)
    if options.plot:
        plot(results, options.plot)


if __name__ == "__main__":
    main()
