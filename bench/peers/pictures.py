"""The error-against-time plots, and the converged pictures side by side."""

import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, NullFormatter
from PIL import Image, ImageDraw

from .cases import CASES, NAMES, Case
from .error import display
from .results import Results, best_curve

COLORS = dict(zip(NAMES, ("#000000", "#e69f00", "#009e73", "#0072b2", "#cc79a7"), strict=True))  # Okabe and Ito's
COLUMNS = 5
CAPTION = 14  # pixels


def draw_curves(results: Results, path: Path) -> None:
    scenes = list(dict.fromkeys(case.scene for case in CASES if results.get(case.name, "sfumato", "raw")))
    if not scenes:
        return
    columns, rows = min(len(scenes), COLUMNS), math.ceil(len(scenes) / COLUMNS)
    figure = Figure((max(2.3 * columns, 6), 2.1 * rows + 0.7), layout="constrained")
    plots = {scene: figure.add_subplot(rows, columns, index + 1, xscale="log") for index, scene in enumerate(scenes)}
    legend = {}
    for case in CASES:
        if plot := plots.get(case.scene):
            plot.set_title(case.scene + " (untuned)" * case.untuned, fontsize=10)
            plot.xaxis.set(major_formatter=FuncFormatter(lambda x, _: f"{x:g}"), minor_formatter=NullFormatter())
            for level in (case.draft, case.final):
                plot.axhline(level, color="#dddddd", linewidth=0.8, zorder=0)
            for name, title in NAMES.items():
                if record := results.get(case.name, name, "raw"):
                    points = np.array(best_curve(record, case.final))
                    (line,) = plot.plot(*points.T, ".--" if case.without else ".-", color=COLORS[name], linewidth=1.2)
                    if title not in legend or not case.without:
                        legend[title] = line
    figure.legend(legend.values(), legend.keys(), loc="outside upper center", ncols=len(legend), frameon=False)
    figure.supxlabel("Seconds. Dashed: without the effects that Mitsuba lacks", fontsize=10)
    figure.supylabel("Quality in dB, raw", fontsize=10)
    figure.savefig(path, dpi=100)
    Image.open(path).convert("RGB").quantize(64).save(path, optimize=True)


def draw_side_by_side(results: Results, cases: Sequence[Case], path: Path) -> None:
    tiles, top = [], 0
    for case in cases:
        names = [name for name in NAMES if results.get(case.name, name, "raw")]
        for column, name in enumerate(names):
            picture = Image.fromarray((255 * display(np.load(results.converged(case.name, name))) + 0.5).astype("u1"))
            tiles.append((f"{case.name}: {NAMES[name]}", picture, column * max(picture.width + 2, 140), top))
        top += tiles[-1][1].height + CAPTION if names else 0
    if not tiles:
        return
    sheet = Image.new("RGB", (max(left + max(picture.width, 140) for _, picture, left, _ in tiles), top), "white")
    for caption, picture, left, top in tiles:
        ImageDraw.Draw(sheet).text((left, top), caption, fill="black")
        sheet.paste(picture, (left, top + CAPTION))
    sheet.save(path)
