"""The benchmark's arithmetic, against answers worked out by hand."""

import numpy as np
import pytest

from bench.peers.error import Reading, agreement, decibels, display, linear, ratio, squared_error, time_to


def monte_carlo(*times):
    """Error that falls as one over time, from 30 dB at a second."""
    return [(seconds, 30 + 10 * np.log10(seconds)) for seconds in times]


def test_display_is_clipped_srgb():
    assert display(np.array([-1, 0.002, 0.18, 1, 7])) == pytest.approx([0, 0.02584, 0.46136, 1, 1], abs=1e-5)


def test_linear_undoes_display():
    radiance = np.random.default_rng(1).random(1000) ** 4
    assert linear(display(radiance)) == pytest.approx(radiance, abs=1e-7)


def test_an_error_of_a_hundredth_is_forty_decibels():
    truth, picture = (linear(np.full((4, 4, 3), shown)) for shown in (0.5, 0.51))
    assert decibels(squared_error(picture, [truth, truth])) == pytest.approx(40)


@pytest.mark.parametrize("bias", [0, 0.02])
def test_noise_of_the_references_cancels_and_bias_counts(bias):
    random = np.random.default_rng(2)
    picture, *references = (linear(random.normal(0.5 + offset, 0.02, (200, 200, 3))) for offset in (bias, 0, 0))
    expected = 0.02**2 + bias**2
    assert squared_error(picture, references) == pytest.approx(expected, rel=0.03)
    assert squared_error(picture, [references[0]] * 2) == pytest.approx(expected + 0.02**2, rel=0.03)


def test_agreement_sees_a_change_of_light_but_not_fine_noise():
    even = np.full((24, 24, 3), 0.18)
    speckled = even + 0.1 * (-1) ** np.arange(24)[:, None]
    assert agreement(even, speckled) == pytest.approx((1, 0))
    assert agreement(even, np.ones_like(even)) == pytest.approx((0.18, 1 - 0.46136), abs=1e-5)


@pytest.mark.parametrize(
    ("target", "seconds", "kind"),
    [(20, 1, "at most"), (33, 1.995, "interpolated"), (40, 10, "interpolated"), (50, 100, "extrapolated")],
)
def test_time_to_a_quality(target, seconds, kind):
    assert time_to(target, monte_carlo(1, 4, 16)) == (pytest.approx(seconds, rel=1e-3), kind)


def test_each_stretch_of_a_curve_has_its_own_slope():
    curve = [(1, 30), (4, 40), (16, 42)]
    assert [time_to(target, curve).seconds for target in (35, 41)] == pytest.approx([2, 8])


def test_extrapolation_follows_the_last_two_steps():
    assert time_to(48, [(0.5, 0), (1, 30), (4, 40), (16, 42)]).seconds == pytest.approx(64)


@pytest.mark.parametrize(
    ("curve", "seconds"),
    [([(2, 30)], 2), ([(1, 31), (4, 30)], 4), ([(4, 30), (3, 31)], 3), ([(1, 30), (4, 30.001)], 400)],
)
def test_a_curve_that_leads_nowhere_gives_a_bound(curve, seconds):
    assert time_to(40, curve) == (seconds, "at least")


@pytest.mark.parametrize(
    ("theirs", "ours", "kind"),
    [
        ("interpolated", "interpolated", "interpolated"),
        ("interpolated", "extrapolated", "extrapolated"),
        ("extrapolated", "at most", "at least"),
        ("at most", "at least", "at most"),
        ("at most", "at most", "unknown"),
    ],
)
def test_a_ratio_is_as_sure_as_its_parts(theirs, ours, kind):
    assert ratio(Reading(6, theirs), Reading(2, ours)) == (3, kind)
