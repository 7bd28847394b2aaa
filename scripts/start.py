"""Sets GEDA up in this checkout and starts it on the demo. Further arguments go to `geda serve`."""

import sys
from contextlib import suppress

from environment import BIN, prepare, run

if __name__ == "__main__":
    prepare()
    with suppress(KeyboardInterrupt):
        run(BIN / "geda", "serve", "--demo", *sys.argv[1:])
