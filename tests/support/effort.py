"""Whether the slowest tests run at their full size, as in `tox -e thorough`."""

import os

THOROUGH = bool(os.environ.get("TOKENMIRROR_THOROUGH"))
