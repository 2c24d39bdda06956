"""The one switch for every shortcut. They give the same bits as the general route, and each has a row in `bench/`.

Set `INKBLIT_SHORTCUTS=0` to turn them off.
"""

import os

enabled = os.environ.get("INKBLIT_SHORTCUTS") != "0"
