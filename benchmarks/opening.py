"""How soon a notebook's panels are live, and how far the page moves meanwhile, in Chromium and real JupyterLab.

Run with the `test` extra installed, on an idle machine: python benchmarks/opening.py
The clock starts at the kernel's first answer. Each opening has a new kernel and a new page.
"""

import statistics
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent / "tests" / "browser"))
from driver import TOKEN, Screen, launched, serving

ROUNDS = 5
OPENINGS = {
    "The tutorial": "01-tutorial.ipynb",
    "The tutorial, by a link to lesson 9": "01-tutorial.ipynb#cell-id=lesson-moscow",
    "The table": "02-play.ipynb",
    "The disputes": "03-disputes.ipynb",
    "The referee": "04-referee.ipynb",
}
MEASURE = """async () => {
    const until = async (condition) => {
        while (!condition()) await new Promise((resolve) => setTimeout(resolve, 10));
        return performance.now();
    };
    const panel = () => window.jupyterapp?.shell.currentWidget;
    await until(() => panel()?.sessionContext?.session?.kernel);
    await panel().sessionContext.session.kernel.info;
    const start = performance.now();
    let shift = 0;
    new PerformanceObserver((list) => list.getEntries().forEach((entry) => (shift += entry.value)))
        .observe({ type: "layout-shift" });
    const waiting = () => panel().content.widgets.filter((cell) => cell.hasClass("dy-cell-waiting"));
    const isInSight = ({ node }) => {
        const { top, bottom } = node.getBoundingClientRect();
        return bottom > 0 && top < innerHeight;
    };
    const inSight = await until(() => document.querySelector(".dy-cell-live") && !waiting().some(isInSight));
    const all = await until(() => !waiting().length);
    await panel().sessionContext.shutdown();
    return [(inSight - start) / 1000, (all - start) / 1000, shift];
}"""


def main() -> None:
    print("| Opening | Panels in sight, s | The slowest of those, s | All panels, s | Largest layout shift |")
    print("|---|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder, launched() as browser, serving(Path(folder)) as address:
        for number, (name, target) in enumerate(OPENINGS.items()):
            file, mark, fragment = target.partition("#")
            results = []
            for round_ in range(ROUNDS):
                page = Screen(browser, address).page
                page.goto(f"{address}/lab/workspaces/{number}-{round_}/tree/ru/{file}?token={TOKEN}{mark}{fragment}")
                results.append(page.evaluate(MEASURE))
                page.close()
            in_sight, everything, shifts = zip(*results, strict=True)
            seconds = (statistics.median(in_sight), max(in_sight), statistics.median(everything))
            print(f"| {name} | {' | '.join(f'{each:.1f}' for each in seconds)} | {max(shifts):.3f} |", flush=True)


if __name__ == "__main__":
    main()
