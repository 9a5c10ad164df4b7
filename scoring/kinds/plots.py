"""How the curves of a risk are drawn, in any kind that has risks."""

from collections.abc import Mapping, Sequence

from scoring.reports.display import percent
from scoring.reports.plots import Axis, Guide, Layer, Plot, density_plot, roc_plot
from scoring.reports.report import Curve

Curves = Mapping[str, Curve]


def risk_plots(entries: Sequence[Curves]) -> list[Plot]:
    of_risks = [curves for curves in entries if "calibration" in curves]
    if not of_risks:
        return [roc_plot(), density_plot()]
    density = density_plot(Axis("Predicted risk", is_share=True)) if len(of_risks) == len(entries) else density_plot()
    return [roc_plot(), _calibration(of_risks), _decision_curve(of_risks[0]["treat_all"]), density]


def _calibration(entries: Sequence[Curves]) -> Plot:
    def farthest(*keys: str) -> float:
        points = (curves[key] for curves in entries for key in keys)
        return max((value for curve in points for value in (*curve["x"], *curve["y"]) if value), default=1)

    # The first view ends a little past the top tenth, or the other nine would crowd into a corner.
    top = min(1.0, 1.08 * farthest("calibration", "calibration_groups"), 1.2 * farthest("calibration_groups"))
    return Plot(
        "calibration",
        "Calibration",
        "Observed against predicted risk, smoothed (lines) and by tenths (dots). On the diagonal is ideal.",
        Axis("Predicted risk", is_share=True, view=(0, top)),
        Axis("Observed risk", is_share=True, view=(0, top)),
        [Layer("calibration"), Layer("calibration_groups", "dots")],
        [Guide("Ideal", [0, 1], [0, 1])],
        is_square=True,
    )


def _decision_curve(treat_all: Curve) -> Plot:
    end, top = treat_all["x"][-1], treat_all["upper"][0] or treat_all["y"][0] or 1
    return Plot(
        "net_benefit",
        "Decision curve",
        f"The gain from acting on everyone at or above a threshold from 0 to {percent(end)}, in true positives per "
        "person. Higher is better.",
        Axis("Risk threshold", is_share=True, view=(0, end)),
        Axis("Net benefit", view=(-0.15 * top, 1.08 * top)),
        [Layer("net_benefit")],
        [
            Guide("Treat all", treat_all["x"], treat_all["y"], is_dashed=True, curve="treat_all"),
            Guide("Treat none", [0, 1], [0, 0]),
        ],
    )
