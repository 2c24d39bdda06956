"""How wrong is a blend, is yours the same as an engine's, and what made these pixels?"""

from inkblit.accuracy.comparing import compare
from inkblit.accuracy.comparison import Comparison
from inkblit.accuracy.identifying.identify import identify
from inkblit.accuracy.identifying.matches import Match, Matches
from inkblit.accuracy.measuring import measure
from inkblit.accuracy.plots import difference_image, heat_map, histogram
from inkblit.accuracy.probing import probe
from inkblit.accuracy.report import Report
from inkblit.accuracy.vectors import export

__all__ = [
    "Comparison",
    "Match",
    "Matches",
    "Report",
    "compare",
    "difference_image",
    "export",
    "heat_map",
    "histogram",
    "identify",
    "measure",
    "probe",
]
