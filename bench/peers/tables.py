"""The results as Markdown."""

import math
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from .cases import CASES, NAMES, PEERS, Case
from .error import Reading, agreement, ratio, time_to
from .measure import THUMBNAIL_SAMPLES, Record
from .results import Results, best_curve, hardware

MARKS = {"interpolated": "", "extrapolated": "~", "at most": "≤ ", "at least": "≥ ", "unknown": "? "}
OLD = "†"
LEGEND = """\
Seconds leave out set-up, and are interpolated along each measured curve. `~` is extrapolated past its end; `≤` and `≥`
are bounds, where the first point already reaches the quality or the curve gives no estimate. "Sooner" is the best
peer's time over Sfumato's. Mitsuba lacks motion blur and the car's sheen, coat and glow, so it races Sfumato on scenes
without them. It has no denoiser for the CPU."""

Row = list[str]


def report(results: Results) -> str:
    parts = [f"# Sfumato and its peers\n\n{_versions(results)}, on {hardware()}, {results.run[:10]}.", LEGEND]
    sections = {
        "Final quality, raw": _race(results, "raw", lambda case: case.final),
        "Draft quality, raw": _race(results, "raw", lambda case: case.draft),
        "Final quality, denoised": _race(results, "denoised", lambda case: case.final),
        f"Whole process to a thumbnail of {THUMBNAIL_SAMPLES} samples": _thumbnails(results, "{seconds:.2f} s"),
        "Peak memory of that process": _thumbnails(results, "{megabytes:.0f} MB"),
        "Sfumato alone": _ours(results),
        "Converged pictures: Sfumato's mean light over the peer's (mean difference in blocks)": _agreement(results),
        "Settings that the trials changed from the first tried": _settings(results),
    }
    parts += [f"## {title}\n\n{table}" for title, table in sections.items() if table]
    if any(OLD in part for part in parts):
        parts.insert(1, f"**Figures marked {OLD} are, or use, measurements saved by an earlier run.**")
    return "\n\n".join(parts) + "\n"


def reading(record: Record, target: float) -> Reading:
    return time_to(target, best_curve(record, target))


def _table(header: Row, rows: Iterable[Row], align: str = "--:") -> str:
    """Leaves out rows and columns that hold nothing."""
    rows = [row for row in rows if any(row[1:])]
    kept = [column for column in range(len(header)) if any(row[column] for row in rows)]
    lines = [header, ["---"] + [align] * (len(header) - 1), *rows]
    return "\n".join(f"| {' | '.join(line[column] for column in kept)} |" for line in lines) if rows else ""


def _label(case: Case) -> str:
    return f"{case.name} (untuned)" if case.untuned else case.name


def _age(results: Results, *records: Record) -> str:
    return "" if all(map(results.is_fresh, records)) else OLD


def _versions(results: Results) -> str:
    found = {
        (name, record["version"])
        for scene in results.scenes.values()
        for name, sections in scene["renderers"].items()
        for record in sections.values()
    }
    return ", ".join(
        f"{title} {version}" for key, title in NAMES.items() for name, version in sorted(found) if name == key
    )


def _race(results: Results, section: str, target: Callable[[Case], float]) -> str:
    def rows(cases: Sequence[Case]) -> Iterable[Row]:
        least: dict[str, float] = {}
        marks = set()
        for case in cases:
            records = {name: record for name in NAMES if (record := results.get(case.name, name, section))}
            times = {name: reading(record, target(case)) for name, record in records.items()}
            cells = {
                name: f"{MARKS[t.kind]}{t.seconds:.3g} s{_age(results, records[name])}" for name, t in times.items()
            }
            sooner = ""
            if "sfumato" in times and len(times) > 1:
                value, kind = ratio(min(times[name] for name in times if name != "sfumato"), times["sfumato"])
                age = _age(results, *records.values())
                least[case.scene], sooner = (
                    min(value, least.get(case.scene, math.inf)),
                    f"{MARKS[kind]}{value:.1f}{age}",
                )
                marks |= {"~" * bool(MARKS[kind]), age}
            if cells:
                yield [case.name, f"{target(case):g} dB", *(cells.get(name, "") for name in NAMES), sooner]
        if len(least) > 1:
            mean = math.exp(np.mean(np.log(list(least.values()))))
            cell = f"{'~' * ('~' in marks)}{mean:.1f}{OLD * (OLD in marks)}"
            yield ["Geometric mean, of each scene's worst", *[""] * (len(NAMES) + 1), cell]

    tables = [
        _table([title, "Error", *NAMES.values(), "Sooner"], rows([case for case in CASES if case.untuned == untuned]))
        for title, untuned in (("Scene", False), ("Scene, not tuned on", True))
    ]
    return "\n\n".join(filter(None, tables))


def _by_renderer(results: Results, section: str, cell: Callable[[Case, str, Record], str], align: str = "--:") -> str:
    def text(case: Case, name: str) -> str:
        record = results.get(case.name, name, section)
        content = cell(case, name, record) if record else ""
        return content + _age(results, record) if record and content else ""

    rows = ([_label(case), *(text(case, name) for name in NAMES)] for case in CASES)
    return _table(["Scene", *NAMES.values()], rows, align)


def _thumbnails(results: Results, template: str) -> str:
    return _by_renderer(results, "thumbnail", lambda case, name, record: template.format(**record))


def _agreement(results: Results) -> str:
    def cell(case: Case, name: str, _: Record) -> str:
        if name not in PEERS or not results.get(case.name, "sfumato", "raw"):
            return ""
        light, apart = agreement(*(np.load(results.converged(case.name, each)) for each in ("sfumato", name)))
        return f"{light:.3f} ({apart:.3f})"

    return _by_renderer(results, "raw", cell)


def _settings(results: Results) -> str:
    def cell(case: Case, name: str, record: Record) -> str:
        first = record["trial_scores"][0][0]
        return (
            ", ".join(f"`{key}={value}`" for key, value in record["options"].items() if value != first[key]) or "none"
        )

    return _by_renderer(results, "settings", cell, align="---")


def _ours(results: Results) -> str:
    def row(case: Case) -> Row:
        raw = results.get(case.name, "sfumato", "raw")

        def slower(record: Record, target: float) -> str:
            if not raw:
                return ""
            value, kind = ratio(reading(record, target), reading(raw, target))
            return f"{MARKS[kind]}{value:.2f}{_age(results, raw)}"

        def cell(section: str, text: Callable[[Record], str]) -> str:
            record = results.get(case.name, "sfumato", section)
            return text(record) + _age(results, record) if record else ""

        return [
            _label(case),
            cell("threads", lambda r: f"{r['one'] / r['two']:.2f}"),
            cell("threads", lambda r: f"{2 * r['one'] / r['apart']:.2f}"),
            cell("avx2", lambda r: slower(r, case.final) if "curves" in r else f"default is {r['default']}"),
            cell("off", lambda r: f"{slower(r, case.draft)}, {slower(r, case.final)}"),
            cell("noise", lambda r: ", ".join(f"{each['true'] - each['asked']:+.1f} dB" for each in r["reached"])),
            cell("time", lambda r: f"{r['clock']:.2f} s of {r['asked']}"),
        ]

    header = ["Scene", "Two threads over one", "Two processes over one", "Time with AVX2 over the default"]
    header += ["Time with `off` over `auto`: draft, final", "True quality less `--noise`: draft, final"]
    return _table([*header, "Whole process under `--time`"], map(row, CASES))
