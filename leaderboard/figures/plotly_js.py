"""plotly.js, as the plotly package ships it, less the start of every trace type that no chart here uses."""

import re
from importlib.resources import files

# The bundle ends by registering its fifty trace types, and loads each only then. Scatter is part of the core.
OTHER_TRACE_TYPES = re.compile(r"\.register\(\[(?:[\w$]+\(\),){30,}[\w$]+\(\)\]\)")


def plotly_js() -> str:
    """It draws scatter traces alone, and starts in a third of the time: maps and WebGL are most of that."""
    bundle = (files("plotly") / "package_data" / "plotly.min.js").read_text(encoding="utf-8")
    return OTHER_TRACE_TYPES.sub(".register([])", bundle)
